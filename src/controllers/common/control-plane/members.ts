import {LABEL} from '../../../model/keys.js';
import {isSameKind} from '../../../model/kinds.js';
import {type Group, hasLabel, isDeleting, type Machine, MACHINE, oldestFirst} from '../../../model/objects.js';
import {inCluster, machinesIn, type Read} from '../../../model/reads.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {missingMachines} from '../completeness.js';
import type {ScaleDown} from '../scale-down.js';

/** The Cluster's control plane Machines, whoever owns them, oldest first. Upstream: `collections.ControlPlaneMachines`. */
export function controlPlaneMachines(
  snapshot: Snapshot,
  {namespace, clusterName}: Pick<Group, 'namespace' | 'clusterName'>,
): Machine[] {
  return snapshot
    .labelled(MACHINE, namespace, {[LABEL.clusterName]: clusterName})
    .filter((machine) => hasLabel(machine, LABEL.controlPlane))
    .sort(oldestFirst);
}

export function controlPlaneReads({namespace, clusterName}: Group): Read[] {
  return [machinesIn({...inCluster(namespace, clusterName), selector: LABEL.controlPlane})];
}

/** Owners are matched by name, not uid. Upstream: `collections.OwnedMachines`. */
export function isOwnedBy({type, name}: Group, {owners}: Machine): boolean {
  return owners.some((owner) => isSameKind(owner, type) && owner.name === name);
}

export function missingFromControlPlane(snapshot: Snapshot, controlPlane: Group): string | undefined {
  if (!snapshot.clusterOf(controlPlane)) {
    return `its Cluster "${controlPlane.clusterName}" is not there, and with it the failure domains`;
  }
  return missingMachines(snapshot, controlPlane, () => controlPlaneMachines(snapshot, controlPlane));
}

/** The living Machines, if there are more of them than the count allows for. */
export function atRiskAmong(machines: readonly Machine[], {group, desired}: ScaleDown): Machine[] {
  const living = machines.filter((machine) => !isDeleting(machine));
  return living.length > desired && !isDeleting(group) ? living : [];
}
