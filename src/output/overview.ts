/** One row for each group. */

import {type FindingCode, needsAttention} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import {findingsThatBear} from '../plan/findings/bearing.js';
import type {Plan} from '../plan/plan.js';
import {countWhere} from '../util/collections.js';
import {listed} from '../util/words.js';
import {FINDING_TITLES} from './finding-titles.js';
import {alarms, nextToGo, releaseText, targetNameOf} from './plan-words.js';
import type {Paint} from './style.js';
import {type Column, table, type TableOptions} from './table.js';

export function overviewTable(plans: readonly Plan[], showsNamespace: boolean, options: TableOptions): string {
  const {isWide, hasHeaders, colours} = options;
  const paint = (plan: Plan): Paint | undefined => (alarms(plan).length > 0 ? colours.magenta : undefined);
  const isBrief = hasHeaders && !isWide;
  const namespace: Column<Plan> = {header: 'NAMESPACE', cell: ({group}) => group.namespace, isShown: showsNamespace};
  const name: Column<Plan> = {header: 'GROUP', cell: ({group}) => targetName(group)};
  const next: Column<Plan> = {header: 'NEXT TO GO', cell: nextToGo};
  const certainty: Column<Plan> = {header: 'CERTAINTY', cell: (plan) => plan.certainty};
  const ifScaled: Column<Plan> = {
    header: 'IF SCALED',
    cell: ({replicas}) => `${replicas.current} -> ${replicas.desired}`,
  };
  const codes = (plan: Plan): string[] =>
    (isWide ? [...new Set(plan.findings.map(({code}) => code))] : alarms(plan)).map((code) =>
      code === 'deletion-held' ? withStuckMachine(plan) : code,
    );
  const details: Column<Plan>[] = [
    {header: 'MACHINES', cell: ({machines}) => machines.length, isShown: isWide},
    {header: 'OWNER', cell: ({ownership}) => targetNameOf(ownership.owner), isShown: isWide},
    {header: 'RELEASE', cell: (plan) => releaseText(plan, '..'), isShown: isWide},
    {header: 'POLICY', cell: ({policy, isPolicyWhatIf}) => (isPolicyWhatIf ? `${policy ?? ''}(what-if)` : policy)},
    certainty,
    {header: 'MARKS', cell: ({machines}) => countWhere(machines, ({mark}) => mark !== null)},
  ];
  const cluster: Column<Plan> = {header: 'CLUSTER', cell: ({group}) => group.clusterName || null};
  const findings: Column<Plan> = {header: 'FINDINGS', cell: (plan) => codes(plan).join() || null, paint};
  if (isBrief)
    return table(
      [namespace, name, next, ifScaled, certainty, {header: 'NEEDS ATTENTION', cell: attentionText, paint}],
      plans,
      options,
    );
  if (hasHeaders) return table([namespace, name, next, ifScaled, cluster, ...details, findings], plans, options);
  // Scripts read these rows by position.
  const counts: Column<Plan> = {header: '', cell: ({replicas: {current, desired}}) => `${current}->${desired}`};
  return table([namespace, name, cluster, counts, ...details, next, findings], plans, options);
}

function attentionText(plan: Plan): string | null {
  const codes = new Set(
    findingsThatBear(plan)
      .filter(needsAttention)
      .map(({code}) => code),
  );
  if (codes.has('rollout-stuck')) codes.delete('rollout-in-progress');
  const words = (code: FindingCode): string =>
    code === 'deletion-held' ? `${listed(heldMachines(plan))} held up` : FINDING_TITLES[code];
  return [...codes].map(words).join('; ') || null;
}

function heldMachines({findings}: Plan): string[] {
  return findings
    .filter((one) => one.code === 'deletion-held' && needsAttention(one))
    .flatMap(({machines}) => machines);
}

/** Without spaces, so that the column stays one word. */
function withStuckMachine(plan: Plan): string {
  const [first, ...others] = heldMachines(plan);
  return first ? `deletion-held(${first}${others.length > 0 ? `+${others.length}` : ''})` : 'deletion-held';
}
