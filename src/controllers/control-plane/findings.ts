import {type Finding, finding, notChecked} from '../../model/findings.js';
import {suggest} from '../../model/suggestions.js';
import {groupBy, uniqueBy} from '../../util/collections.js';
import {listed, listedWith} from '../../util/words.js';
import {absorbedFinding} from '../findings.js';
import type {ScaleDown} from '../prediction.js';
import {blocks, whyGoesFirst} from './assessment.js';
import type {ControlPlaneRun} from './sequence.js';

export function controlPlaneFindings(scaleDown: ScaleDown, run: ControlPlaneRun): Finding[] {
  return [
    ...blocked(run),
    ...absorbed(scaleDown, run),
    ...rollout(run),
    ...remediation(run),
    ...ties(run),
    ...doubts(run),
  ];
}

function blocked(run: ControlPlaneRun): Finding[] {
  const {stepCount, firstPicks, blockedPicks, awaitingRemediation} = run;
  if (stepCount === 0) return [];
  if (run.probesWorkload) {
    return [
      finding(
        'info',
        'not-checked',
        "The controller checks the workload cluster's health before each deletion, and may wait because of that.",
      ),
    ];
  }
  const obstacles = run.obstacles.filter((obstacle) => firstPicks.some((pick) => blocks(obstacle, pick)));
  const isRemediationEnough = obstacles.every(({machine}) => machine && machine === awaitingRemediation[0]);
  if (blockedPicks.length < firstPicks.length || isRemediationEnough) return [];

  const problems = obstacles.map(({machine, problem}) => (machine ? `${machine.name} ${problem}` : problem));
  const machines = obstacles.flatMap(({machine}) => machine ?? []);
  const isFreedByMark =
    run.rules.markKeys.length > 0 && run.obstacles.length === 1 && obstacles[0]?.sparesItself === true;
  const advice = isFreedByMark
    ? ' Repair it, or if it should go, have it deleted first: the checks allow that once it is marked.'
    : '';
  const suggestion = machines.length > 0 ? suggest('describe', machines) : undefined;
  const message = `The controller's health checks (its preflight checks) hold up the first deletion: ${listed(problems)}.${advice}`;
  return [finding('error', 'preflight-blocked', message, {machines, suggestion})];
}

function absorbed({group, desired}: ScaleDown, {deleting, sequence}: ControlPlaneRun): Finding[] {
  const wouldBeReplaced = sequence.length < group.replicas;
  return deleting.length > 0 && wouldBeReplaced && desired < group.replicas ? [absorbedFinding(deleting, true)] : [];
}

function rollout({outdated, sequence}: ControlPlaneRun): Finding[] {
  if (outdated.size === 0) return [];
  const suspects = sequence.filter(({member}) => outdated.has(member.machine)).map(({member}) => member);
  const isSure = suspects.every(({freshness}) => freshness.state === 'outdated');
  const [caveat] = suspects.flatMap(({freshness}) => (freshness.state === 'outdated' && freshness.caveat) || []);
  const who = isSure ? listedWith([...outdated], 'is', 'are') : `Some of ${listed([...outdated])} are`;
  const basis = caveat ? ` ${caveat}` : '';
  const message = `${who} outdated. The rollout replaces every outdated Machine that the scale-down leaves.${basis}`;
  return [finding('warning', 'rollout-in-progress', message, {machines: [...outdated]})];
}

function remediation({awaitingRemediation: machines}: ControlPlaneRun): Finding[] {
  return [...groupBy(machines, whyGoesFirst)].map(([why, alike]) => {
    const message = `${listed(alike)} ${why} and will likely be deleted first, whatever is marked. That counts towards the scale-down, but waits if etcd would lose quorum.`;
    return finding('warning', 'remediation-pending', message, {machines: alike});
  });
}

function ties({sequence, stepCount, possibilities: {always, sometimes}}: ControlPlaneRun): Finding[] {
  if (!sequence.slice(0, stepCount).some(({pickCount}) => pickCount > 1)) return [];
  const open = [...sometimes].filter((machine) => !always.has(machine));
  const message =
    open.length > 0
      ? `The failure domains are equally full, so chance decides among ${listed(open)}. Mark as many as should go to settle it.`
      : `The failure domains are equally full, so chance decides the order in which ${listed([...always])} go.`;
  return [finding('info', 'tie', message, {machines: open.length > 0 ? open : [...always]})];
}

const IN_PLACE =
  'The feature gate InPlaceUpdates is on, so an extension may update an outdated Machine instead, and another then goes. Marked Machines are always deleted.';

function doubts({sequence, mayUpdateInPlace, doubts: found}: ControlPlaneRun): Finding[] {
  const unknown = sequence.flatMap(({member: {machine, freshness}}) =>
    freshness.state === 'unknown' ? [{machine, gaps: freshness.gaps}] : [],
  );
  const machines = unknown.map(({machine}) => machine);
  const gaps = uniqueBy(
    unknown.flatMap((one) => one.gaps),
    ({cause}) => cause,
  );
  const unclear = `Whether ${listedWith(machines, 'is', 'are')} outdated depends on a comparison that only the controller can make.`;
  return [
    ...gaps.map((gap) => notChecked('which Machines are outdated', gap, {machines})),
    ...(machines.length > 0 && gaps.length === 0 ? [finding('info', 'not-checked', unclear, {machines})] : []),
    ...found.map((doubt) => finding('info', 'not-checked', doubt)),
    ...(mayUpdateInPlace ? [finding('info', 'in-place-update', IN_PLACE)] : []),
  ];
}
