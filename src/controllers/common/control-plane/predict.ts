import type {Fate, Reason} from '../../../model/fates.js';
import {isDeleting, type KubeadmControlPlane, type Machine} from '../../../model/objects.js';
import {listed} from '../../../util/words.js';
import {membership} from '../../kubeadm/membership.js';
import type {Freshness} from '../../kubeadm/outdated.js';
import type {KubeadmRules} from '../../kubeadm/rules.js';
import {allOf, groupDeletingFinding, pausedFinding, stalledFinding} from '../findings.js';
import {describeMark, effectiveMark} from '../mark-details.js';
import {pauseOf} from '../pause.js';
import {PLAIN_PREDICTION, victimsIn, type Entry, type Prediction} from '../prediction.js';
import type {ScaleDown} from '../scale-down.js';
import {controlPlaneFindings} from './findings.js';
import {runControlPlane, type ControlPlaneStep, type Stall, type Turn} from './sequence.js';

export function predictControlPlane(scaleDown: ScaleDown<KubeadmControlPlane>, rules: KubeadmRules): Prediction {
  const {inventory, group: controlPlane, release, desired} = scaleDown;
  const cluster = inventory.get('Cluster', controlPlane.namespace, controlPlane.clusterName);
  if (!cluster) throw new Error('a control plane is only planned together with its Cluster');
  const step = runControlPlane({inventory, controlPlane, cluster, rules, featureGates: release.featureGates}, desired);

  const markOf = (machine: Machine): Entry['mark'] => effectiveMark(machine, rules);
  const hasDomains = cluster.controlPlaneDomains.length > 0;
  const deleting = step.deleting.map((machine): Entry => ({
    machine,
    mark: markOf(machine),
    fate: 'deleting',
    reason: 'deleting',
    explanation: 'already being deleted',
  }));
  const living = step.sequence.map((turn): Entry => {
    const {machine} = turn.member;
    const mark = markOf(machine);
    if (isDeleting(controlPlane))
      return {
        machine,
        mark,
        fate: 'delete',
        reason: 'group-deleting',
        explanation: 'its control plane is being deleted',
      };
    const fate = fateOf(machine, step);
    const [reason, explanation] = explain(turn, fate, hasDomains, mark && describeMark(mark, inventory.snapshot.now));
    return {machine, mark, fate, reason, explanation};
  });

  const base = {...PLAIN_PREDICTION, markRules: rules};
  const victims = victimsIn(living);
  const isPaused = pauseOf(inventory, controlPlane) !== undefined;
  if (isDeleting(controlPlane) && !isPaused) {
    return {...base, entries: [...deleting, ...living], findings: [groupDeletingFinding(controlPlane, victims.sure)]};
  }
  const findings = controlPlaneFindings(scaleDown, step, rules);
  if (isPaused || step.stall) {
    const cause =
      step.stall && !isPaused
        ? stalledFinding(controlPlane, stallWords(step.stall, step), victims)
        : pausedFinding(scaleDown, controlPlane, victims);
    const kept = living.map((entry): Entry => {
      const [standing] = entry.explanation.split('; ');
      return {
        ...entry,
        fate: 'keep',
        explanation: `${standing ?? ''}; ${isPaused ? 'paused' : 'the controller is stalled'}`,
      };
    });
    return {
      ...base,
      entries: [...deleting, ...kept],
      goOnResuming: new Set(allOf(victims)),
      findings: [cause, ...findings],
    };
  }

  const steps = step.possibilities.steps.map((candidates) => [...candidates]);
  const hasUnknown = step.sequence.some(({member}) => member.freshness.state === 'unknown');
  return {
    ...base,
    entries: [...deleting, ...living],
    steps,
    isTie: steps.some((candidates) => candidates.length > 1),
    isApproximate: hasUnknown || step.doubts.length > 0 || step.awaitingRemediation.length > 0,
    findings,
  };
}

/** The living Machines, if there are more of them than the count allows for. */
export function pendingControlPlane(
  {inventory, group, desired}: ScaleDown<KubeadmControlPlane>,
  rules: KubeadmRules,
): Machine[] {
  const living = membership(inventory, group, rules).members.filter((machine) => !isDeleting(machine));
  return living.length > desired && !isDeleting(group) ? living : [];
}

function fateOf(machine: Machine, {possibilities, outdated}: ControlPlaneStep): Fate {
  if (possibilities.always.has(machine)) return 'delete';
  if (possibilities.sometimes.has(machine)) return 'maybe';
  return outdated.has(machine) ? 'later' : 'keep';
}

function describeFreshness(freshness: Freshness): string {
  if (freshness.state !== 'outdated') return freshness.state === 'unknown' ? 'perhaps outdated' : 'up to date';
  const detail = freshness.detail?.replaceAll(/^\* /gm, '').replaceAll('\n', ', ');
  const cause = {
    'rollout-time': 'created before the rollout time',
    certificates: 'its certificates expire soon',
    reported: detail ?? 'says its UpToDate condition',
    version: `runs ${detail ?? ''}`,
    infrastructure: `made from ${detail ?? ''}`,
    'template-metadata': "lacks the template's labels or annotations",
    'kubeadm-config': 'its kubeadm configuration differs',
  }[freshness.cause];
  return `outdated (${cause})`;
}

function explain({member, tier}: Turn, fate: Fate, hasDomains: boolean, marked: string | null): [Reason, string] {
  if (tier === 'remediation') return ['remediation', 'failed its health check, and is likely to be remediated first'];
  const {freshness, domain} = member;
  const state = describeFreshness(freshness);
  const isStray = hasDomains && domain === undefined;
  const byTier: Record<typeof tier, [Reason, string]> = {
    chosen: ['already-chosen', 'already chosen by the controller'],
    'marked-outdated': ['marked-outdated', `${marked ?? ''}, and ${state}`],
    marked: ['marked', marked ?? ''],
    'outdated-unhealthy': ['outdated-unhealthy', `${state} with a failed component`],
    outdated: ['outdated', state],
    any: [isStray ? 'no-failure-domain' : hasDomains ? 'failure-domain' : 'oldest', state],
  };
  const [reason, standing] = byTier[tier];
  const place = isStray
    ? 'in no valid failure domain'
    : hasDomains
      ? `oldest in ${domain ?? ''} at its turn`
      : 'the oldest goes first';
  const remark = {
    deleting: undefined,
    delete: tier === 'marked' || tier === 'marked-outdated' ? undefined : place,
    maybe: freshness.state === 'unknown' ? undefined : 'goes in some of the possible sequences',
    later: 'the rollout will replace it',
    keep: 'others go first',
  }[fate];
  return [reason, remark ? `${standing}; ${remark}` : standing];
}

function stallWords(stall: Stall, {strangers}: ControlPlaneStep): string {
  return {
    'no-owner': 'it has no owner reference to a Cluster',
    'no-infrastructure': "its Cluster's infrastructure is not ready",
    'no-endpoint': 'its Cluster has no control plane endpoint',
    'mixed-ownership': `something else controls ${listed(strangers)}`,
  }[stall];
}
