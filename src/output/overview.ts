import {targetName} from '../model/kinds.js';
import type {Plan} from '../plan/plan.js';
import {countWhere} from '../util/collections.js';
import {alarms, nextToGo, releaseText, targetNameOf} from './plan-words.js';
import {table, type TableOptions} from './table.js';

export function overviewTable(plans: readonly Plan[], showsNamespace: boolean, options: TableOptions): string {
  const {isWide, hasHeaders, colours} = options;
  const codes = (plan: Plan): string[] =>
    (isWide ? [...new Set(plan.findings.map(({code}) => code))] : alarms(plan)).map((code) =>
      code === 'deletion-held' ? withStuckMachine(plan) : code,
    );
  return table(
    [
      {header: 'NAMESPACE', cell: ({group}) => group.namespace, isShown: showsNamespace},
      {header: 'GROUP', cell: ({group}) => targetName(group)},
      {header: 'CLUSTER', cell: ({group}) => group.clusterName || null},
      // Scripts read the rows without headers by position, so there both counts stay in one column.
      {header: 'REPLICAS', cell: ({replicas: {current, desired}}) => (hasHeaders ? current : `${current}->${desired}`)},
      {header: 'MACHINES', cell: ({machines}) => machines.length, isShown: isWide},
      {header: 'OWNER', cell: ({ownership}) => targetNameOf(ownership.owner), isShown: isWide},
      {header: 'RELEASE', cell: (plan) => releaseText(plan, '..'), isShown: isWide},
      {header: 'POLICY', cell: ({policy, isPolicyWhatIf}) => (isPolicyWhatIf ? `${policy ?? ''}(what-if)` : policy)},
      {header: 'CERTAINTY', cell: ({certainty}) => certainty},
      {header: 'MARKS', cell: ({machines}) => countWhere(machines, ({mark}) => mark !== null)},
      {header: 'IF SCALED TO', cell: ({replicas}) => replicas.desired, isShown: hasHeaders},
      {header: 'NEXT TO GO', cell: nextToGo},
      {
        header: 'FINDINGS',
        cell: (plan) => codes(plan).join() || null,
        paint: (plan) => (alarms(plan).length > 0 ? colours.magenta : undefined),
      },
    ],
    plans,
    options,
  );
}

/** Without spaces, so that the column stays one word. */
function withStuckMachine({findings}: Plan): string {
  const [first, ...others] = findings
    .filter(({code, severity}) => code === 'deletion-held' && severity !== 'info')
    .flatMap(({machines}) => machines);
  return first ? `deletion-held(${first}${others.length > 0 ? `+${others.length}` : ''})` : 'deletion-held';
}
