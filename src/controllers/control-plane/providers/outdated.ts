/** Which members are outdated. Their bootstrap configurations are not compared here, so this leans on what the controller reports. */
import {conditionOf} from '../../../model/objects.js';
import type {Machine} from '../../../model/objects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {pauseOf} from '../../annotations.js';
import type {Assessment} from '../assessment.js';
import {type Freshness, madeFromOtherTemplate, reportedFreshness, runsOtherVersion, UP_TO_DATE} from '../freshness.js';
import type {ProviderControlPlane} from './objects.js';

/** How many of this many members the control plane's own status calls outdated. It names none of them. */
export function reportedOutdatedCount(
  controlPlane: ProviderControlPlane,
  memberCount: number,
): Assessment['outdatedCount'] {
  const {lagsBehindSpec, statusReplicas, upToDateReplicas} = controlPlane;
  if (lagsBehindSpec) return undefined;
  const outdated = statusReplicas - (upToDateReplicas ?? statusReplicas);
  if (outdated > 0 && statusReplicas === memberCount) return {min: outdated, max: outdated};
  const isRollingOut =
    // k3s's v1beta2 is older than Cluster API's, and keeps its conditions in the place of the new style.
    (['oldStyle', 'newStyle'] as const).some(
      (style) => conditionOf(controlPlane, style, 'MachinesSpecUpToDate')?.status === 'False',
    ) || conditionOf(controlPlane, 'newStyle', 'RollingOut')?.status === 'True';
  if (isRollingOut) return {min: 1, max: memberCount};
  // The count may be of a member that is being deleted.
  return {min: 0, max: Math.max(outdated, 0)};
}

/** Upstream: `MachinesNeedingRollout` of each provider. */
export function providerFreshness(
  snapshot: Snapshot,
  controlPlane: ProviderControlPlane,
  machine: Machine,
  reportsUpToDate: boolean,
): Freshness {
  const reported =
    reportsUpToDate && reportedFreshness({...controlPlane, hasObservedSpec: !controlPlane.lagsBehindSpec}, machine);
  if (reported) return reported;
  if (!isSameVersion(machine.version, controlPlane.version)) return runsOtherVersion(controlPlane, machine);
  const {rolloutAfter = Infinity} = controlPlane;
  if (rolloutAfter <= snapshot.now && (machine.createdAt ?? 0) < rolloutAfter)
    return {state: 'outdated', why: 'created before the rollout time', followsClock: true};
  const {namespace, infrastructureRef} = machine;
  const infrastructure = infrastructureRef && snapshot.get(infrastructureRef, namespace, infrastructureRef.name);
  const byTemplate = madeFromOtherTemplate(infrastructure, controlPlane.infrastructureTemplate);
  return byTemplate ?? (mayHaveOutdated(snapshot, controlPlane) ? {state: 'unknown', gaps: []} : UP_TO_DATE);
}

export function mayHaveOutdated(snapshot: Snapshot, controlPlane: ProviderControlPlane): boolean {
  return (
    pauseOf(snapshot, controlPlane) !== undefined ||
    reportedOutdatedCount(controlPlane, controlPlane.statusReplicas)?.max !== 0
  );
}

/** Either may be the Kubernetes version alone, without a suffix such as `+rke2r1`. */
export function isSameVersion(ofMachine = '', wanted = ''): boolean {
  const [has, wants] = [ofMachine, wanted].map((version) => version.replace(/^v/, ''));
  return has === wants || has === wants?.split('+')[0] || has?.split('+')[0] === wants;
}
