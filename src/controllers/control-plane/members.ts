import {LABEL} from '../../model/keys.js';
import {isSameKind} from '../../model/kinds.js';
import {type Group, hasLabel, isDeleting, type Machine, MACHINE, oldestFirst} from '../../model/objects.js';
import {inCluster, machinesIn, type Read} from '../../model/reads.js';
import type {Snapshot} from '../../model/snapshot.js';
import {lacking, missingMachines} from '../completeness.js';
import type {ScaleDown} from '../prediction.js';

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
  const cluster = snapshot.clusterOf(controlPlane);
  if (!cluster) {
    return `its Cluster "${controlPlane.clusterName}" is not there, and with it the failure domains`;
  }
  if (snapshot.isComplete(MACHINE)) return undefined;
  const machines = controlPlaneMachines(snapshot, controlPlane);
  const isStripped = !cluster.carriesStatus && machines.some(({node}) => node !== undefined);
  const hasNoVersions = controlPlane.version !== undefined && machines.every(({version}) => version === undefined);
  return (
    missingMachines(snapshot, controlPlane, () => machines) ??
    lacking('the status', isStripped ? [`Cluster ${cluster.name}`] : [], 'its failure domains') ??
    lacking('the version', hasNoVersions ? machines : [], 'who is outdated')
  );
}

/** The living Machines, if there are more of them than the count allows for. */
export function atRiskAmong(machines: readonly Machine[], {group, desired}: ScaleDown): Machine[] {
  const living = machines.filter((machine) => !isDeleting(machine));
  return living.length > desired && !isDeleting(group) ? living : [];
}
