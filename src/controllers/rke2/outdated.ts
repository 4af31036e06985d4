/** Which members are outdated. Their RKE2 configurations are not compared here, so this leans on what the controller reports. */
import {conditionOf} from '../../model/conditions.js';
import type {Inventory} from '../../model/inventory.js';
import type {Machine} from '../../model/objects.js';
import type {Assessment} from '../common/control-plane/assessment.js';
import {
  madeFromOtherTemplate,
  reportedFreshness,
  runsOtherVersion,
  UP_TO_DATE,
  type Freshness,
} from '../common/control-plane/freshness.js';
import {pauseOf} from '../common/pause.js';
import type {Rke2ControlPlane} from './objects.js';
import type {Rke2Rules} from './rules.js';

/** How many of this many members the control plane's own status calls outdated. It names none of them. */
export function reportedOutdatedCount(
  controlPlane: Rke2ControlPlane,
  memberCount: number,
): Assessment['outdatedCount'] {
  const {lagsBehindSpec, statusReplicas, upToDateReplicas} = controlPlane;
  if (lagsBehindSpec) return undefined;
  const outdated = statusReplicas - (upToDateReplicas ?? statusReplicas);
  if (outdated > 0 && statusReplicas === memberCount) return {min: outdated, max: outdated};
  const isRollingOut =
    conditionOf(controlPlane, 'oldStyle', 'MachinesSpecUpToDate')?.status === 'False' ||
    conditionOf(controlPlane, 'newStyle', 'RollingOut')?.status === 'True';
  if (isRollingOut) return {min: 1, max: memberCount};
  // The count may be of a member that is being deleted.
  return {min: 0, max: Math.max(outdated, 0)};
}

/** Upstream: `UpToDate`, and before v0.22 `matchesRCPConfiguration`. */
export function rke2Freshness(
  inventory: Inventory,
  controlPlane: Rke2ControlPlane,
  machine: Machine,
  rules: Rke2Rules,
): Freshness {
  const reported =
    rules.reportsUpToDate &&
    reportedFreshness({...controlPlane, hasObservedSpec: !controlPlane.lagsBehindSpec}, machine);
  if (reported) return reported;
  if (!isSameVersion(machine.version, controlPlane.version)) return runsOtherVersion(controlPlane, machine);
  const {namespace, infrastructureRef} = machine;
  const infrastructure = infrastructureRef && inventory.get(infrastructureRef, namespace, infrastructureRef.name);
  const byTemplate = madeFromOtherTemplate(infrastructure, controlPlane.infrastructureTemplate);
  return byTemplate ?? (mayHaveOutdated(inventory, controlPlane) ? {state: 'unknown', gaps: []} : UP_TO_DATE);
}

export function mayHaveOutdated(inventory: Inventory, controlPlane: Rke2ControlPlane): boolean {
  return (
    pauseOf(inventory, controlPlane) !== undefined ||
    reportedOutdatedCount(controlPlane, controlPlane.statusReplicas)?.max !== 0
  );
}

/** A Machine may carry the Kubernetes version alone, without `+rke2r1`. Upstream: `matchesKubernetesOrRKE2Version`. */
function isSameVersion(ofMachine = '', wanted = ''): boolean {
  const [has, wants] = [ofMachine, wanted].map((version) => version.replace(/^v/, ''));
  return has === wants || has === wants?.split('+')[0];
}
