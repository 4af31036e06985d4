import {machineArguments, pluginCommand} from '../../../advice/commands.js';
import {finding, notChecked} from '../../../advice/finding.js';
import type {Finding} from '../../../model/findings.js';
import type {KubeadmControlPlane} from '../../../model/objects.js';
import {uniqueBy} from '../../../util/collections.js';
import {listed, listedWith} from '../../../util/words.js';
import {blocks} from '../../kubeadm/health.js';
import type {KubeadmRules} from '../../kubeadm/rules.js';
import {absorbedFinding} from '../findings.js';
import type {ScaleDown} from '../scale-down.js';
import type {ControlPlaneStep, Doubt} from './sequence.js';

type ControlPlaneSubject = ScaleDown<KubeadmControlPlane>;

export function controlPlaneFindings(
  scaleDown: ControlPlaneSubject,
  step: ControlPlaneStep,
  rules: KubeadmRules,
): Finding[] {
  return [
    ...blocked(scaleDown, step, rules),
    ...absorbed(scaleDown, step),
    ...rollout(step),
    ...remediation(step),
    ...ties(step),
    ...doubts(step),
  ];
}

function blocked({inventory, group}: ControlPlaneSubject, step: ControlPlaneStep, rules: KubeadmRules): Finding[] {
  const {stepCount, firstPicks, blockedPicks, awaitingRemediation} = step;
  if (stepCount === 0) return [];
  if (rules.componentChecks === 'live-probe') {
    return [
      finding(
        'info',
        'not-checked',
        'This release probes the workload cluster before each deletion, which may hold it up.',
      ),
    ];
  }
  const obstacles = step.obstacles.filter((obstacle) => firstPicks.some((pick) => blocks(obstacle, pick)));
  const isRemediationEnough = obstacles.every(({machine}) => machine && machine === awaitingRemediation[0]);
  if (blockedPicks.length < firstPicks.length || isRemediationEnough) return [];

  const problems = obstacles.map(({machine, problem}) => (machine ? `${machine.name} ${problem}` : problem));
  const machines = obstacles.flatMap(({machine}) => machine ?? []);
  const isFreedByMark = rules.readsMark && step.obstacles.length === 1 && obstacles[0]?.sparesItself === true;
  const advice = isFreedByMark ? ' Deleting that Machine itself is allowed, if it is picked first.' : '';
  const fix = isFreedByMark ? pluginCommand(inventory, group.namespace, 'mark', ...machineArguments(machines)) : null;
  const message = `Preflight checks hold up the first deletion: ${listed(problems)}.${advice}`;
  return [finding('error', 'preflight-blocked', message, {machines, fix})];
}

function absorbed({group, desired}: ControlPlaneSubject, {deleting, sequence}: ControlPlaneStep): Finding[] {
  const wouldBeReplaced = sequence.length < group.replicas;
  return deleting.length > 0 && wouldBeReplaced && desired < group.replicas ? [absorbedFinding(deleting, true)] : [];
}

function rollout({outdated, sequence}: ControlPlaneStep): Finding[] {
  if (outdated.size === 0) return [];
  const suspects = sequence.filter(({member}) => outdated.has(member.machine)).map(({member}) => member);
  const isSure = suspects.every(({freshness}) => freshness.state === 'outdated');
  const isByConfig = suspects.some(
    ({freshness}) => freshness.state === 'outdated' && freshness.cause === 'kubeadm-config',
  );
  const who = isSure ? listedWith([...outdated], 'is', 'are') : `Some of ${listed([...outdated])} are`;
  const basis = isByConfig
    ? ' This rests on comparing kubeadm configurations, which a client cannot do exactly as the controller does.'
    : '';
  const message = `${who} outdated. The rollout replaces every outdated Machine that the scale-down leaves.${basis}`;
  return [finding('warning', 'rollout-in-progress', message, {machines: [...outdated]})];
}

function remediation({awaitingRemediation: machines}: ControlPlaneStep): Finding[] {
  const message = `${listed(machines)} failed a health check and will likely be deleted first, whatever is marked. That counts towards the scale-down, but waits if etcd would lose quorum.`;
  return machines.length > 0 ? [finding('warning', 'remediation-pending', message, {machines})] : [];
}

function ties({sequence, stepCount, possibilities: {always, sometimes}}: ControlPlaneStep): Finding[] {
  if (!sequence.slice(0, stepCount).some(({pickCount}) => pickCount > 1)) return [];
  const open = [...sometimes].filter((machine) => !always.has(machine));
  const message =
    open.length > 0
      ? `Failure domains tie, and chance decides among ${listed(open)}. Mark as many as should go to settle it.`
      : `Failure domains tie, so chance decides the order in which ${listed([...always])} go.`;
  return [finding('info', 'tie', message, {machines: open.length > 0 ? open : [...always]})];
}

const DOUBT_WORDS: Readonly<Record<Doubt, string>> = {
  'count-mismatch':
    "The controller's count of up-to-date Machines differs from the one worked out here, so both readings were followed.",
  'unrecorded-release': 'Before v1.4, which Machines are outdated can only be approximated.',
  'in-place-updates':
    'InPlaceUpdates is on: an extension may update an outdated Machine instead, and another then goes. Marked Machines are always deleted.',
  'search-limit': 'There are too many possible sequences to follow, so only the marks were taken into account.',
};

function doubts({sequence, doubts: found}: ControlPlaneStep): Finding[] {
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
    ...found.map((doubt) =>
      finding('info', doubt === 'in-place-updates' ? 'in-place-update' : 'not-checked', DOUBT_WORDS[doubt]),
    ),
  ];
}
