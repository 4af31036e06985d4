import type {Inventory} from '../model/inventory.js';
import {LABEL} from '../model/keys.js';
import {
  hasLabel,
  type Cluster,
  type GroupObject,
  type Identity,
  type Machine,
  type MachinePool,
} from '../model/objects.js';
import type {GroupName} from '../plan/types.js';
import {groupBy, remember} from '../util/collections.js';
import {byName, compareText} from '../util/order.js';
import {deploymentOfSet, machinesOfSet, setsOfDeployment} from './common/workers/membership.js';
import {controlPlaneMachines, isMemberOf} from './kubeadm/membership.js';

/** A control plane other than kubeadm's. All that is known of it is its Cluster's reference. */
export interface OtherControlPlane extends Identity {
  readonly kind: 'OtherControlPlane';
  readonly providerKind: string;
  readonly clusterName: string;
  readonly replicas: number;
}

export type Group = GroupObject | OtherControlPlane;

export function groupName(group: Group): GroupName {
  const {namespace, name} = group;
  return {kind: group.kind === 'OtherControlPlane' ? group.providerKind : group.kind, namespace, name};
}

/** Everything that can be a target, the MachineSets of MachineDeployments included. */
export function allGroups(inventory: Inventory): Group[] {
  const groups: Group[] = [
    ...inventory.all('KubeadmControlPlane').sort(byName),
    ...inventory.all('Cluster').flatMap((cluster) => otherControlPlaneOf(inventory, cluster) ?? []),
    ...inventory.all('MachineDeployment').sort(byName),
    ...inventory.all('MachineSet').sort(byName),
    ...inventory.all('MachinePool').sort(byName),
  ];
  return groups.sort((a, b) => compareText(a.namespace, b.namespace) || compareText(a.clusterName, b.clusterName));
}

export function topLevelGroups(inventory: Inventory): Group[] {
  return allGroups(inventory).filter((group) => group.kind !== 'MachineSet' || !deploymentOfSet(inventory, group));
}

function hasKubeadmControlPlane({controlPlaneRef}: Cluster): boolean {
  return controlPlaneRef?.kind === 'KubeadmControlPlane';
}

function otherControlPlaneOf(inventory: Inventory, cluster: Cluster): OtherControlPlane | undefined {
  const {controlPlaneRef, namespace} = cluster;
  if (!controlPlaneRef || hasKubeadmControlPlane(cluster)) return undefined;
  return {
    kind: 'OtherControlPlane',
    providerKind: controlPlaneRef.kind,
    namespace,
    name: controlPlaneRef.name,
    clusterName: cluster.name,
    replicas: controlPlaneMachines(inventory, namespace, cluster.name).length,
  };
}

/** The Machines that the group's controller counts in at least one release. */
export function machinesOf(inventory: Inventory, group: Group): readonly Machine[] {
  switch (group.kind) {
    case 'MachineSet':
      return machinesOfSet(inventory, group);
    case 'MachineDeployment':
      return setsOfDeployment(inventory, group).flatMap((set) => machinesOfSet(inventory, set));
    case 'MachinePool':
      return machinesOfPool(inventory, group);
    case 'KubeadmControlPlane':
      return controlPlaneMachines(inventory, group.namespace, group.clusterName).filter((one) =>
        isMemberOf(group, one),
      );
    case 'OtherControlPlane':
      return controlPlaneMachines(inventory, group.namespace, group.clusterName);
  }
}

function machinesOfPool(inventory: Inventory, pool: MachinePool): Machine[] {
  const labelled = inventory.labelled('Machine', pool.namespace, {[LABEL.poolName]: pool.name});
  return [...new Set([...inventory.controlledBy('Machine', pool), ...labelled])].sort(byName);
}

export type GroupFinder = (machine: Machine) => Group | undefined;

/** Finds a Machine's top-level group, among those of its Cluster. */
export function groupFinder(inventory: Inventory): GroupFinder {
  const clusterOf = ({namespace, clusterName}: Group | Machine): string => `${namespace}/${clusterName}`;
  const groups = groupBy(topLevelGroups(inventory), clusterOf);
  const members = new Map<string, Map<string, Group>>();
  const index = (cluster: string): Map<string, Group> =>
    new Map(
      (groups.get(cluster) ?? []).flatMap((group) =>
        machinesOf(inventory, group).map(({name}) => [name, group] as const),
      ),
    );
  return (machine) => {
    // Controllers select by the label, which need not agree with the spec.
    const cluster = clusterOf({...machine, clusterName: machine.labels[LABEL.clusterName] ?? machine.clusterName});
    return remember(members, cluster, () => index(cluster)).get(machine.name);
  };
}

/** The name of the group's entry in its Cluster's topology. */
export function topologyEntryName(group: Group): string | undefined {
  if (group.kind === 'OtherControlPlane' || !hasLabel(group, LABEL.topologyOwned)) return undefined;
  if (group.kind === 'MachineDeployment') return group.labels[LABEL.topologyDeployment];
  return group.kind === 'MachinePool' ? group.labels[LABEL.topologyPool] : undefined;
}
