import {kubectlCommand, qualifiedName} from '../advice/commands.js';
import {deploymentOfSet} from '../controllers/common/workers/membership.js';
import {groupName, topologyEntryName, type Group} from '../controllers/groups.js';
import type {Inventory} from '../model/inventory.js';
import {ANNOTATION, LABEL} from '../model/keys.js';
import {CORE_GROUP} from '../model/kinds.js';
import {controllingReference, hasLabel, type Cluster, type GroupObject, type TopologyEntry} from '../model/objects.js';

/** The field that holds the count which the others follow. */
export interface CountField {
  readonly object: GroupObject | Cluster;
  /** A JSON pointer to the object or topology entry whose `replicas` it is. */
  readonly parent: string;
  /** Set for an entry of a list, whose index can shift. */
  readonly entryName?: string;
  readonly replicas: number;
}

export interface Ownership {
  readonly owner: ReplicaOwner;
  readonly via: 'itself' | 'deployment' | 'topology' | 'controller' | 'gitops' | 'external' | 'unread';
  readonly field?: CountField;
}

const GITOPS_MANAGERS = [
  [/^(kustomize|helm)-controller$/, 'Flux'],
  [/argocd/, 'ArgoCD'],
] as const;

export function ownershipOf(inventory: Inventory, group: Group): Ownership {
  const {kind, name} = groupName(group);
  if (group.kind === 'OtherControlPlane') return {owner: {kind, name, writable: false}, via: 'itself'};

  const deployment = group.kind === 'MachineSet' ? deploymentOfSet(inventory, group) : undefined;
  if (deployment) {
    const above = ownershipOf(inventory, deployment);
    return {owner: above.owner, via: above.via === 'itself' ? 'deployment' : above.via};
  }
  const controller = controllingReference(group);
  if (controller && !(controller.kind === 'Cluster' && controller.group === CORE_GROUP)) {
    const isDeployment = controller.kind === 'MachineDeployment' && controller.group === CORE_GROUP;
    return {
      owner: {kind: controller.kind, name: controller.name, writable: isDeployment},
      via: isDeployment ? 'deployment' : 'controller',
    };
  }
  const externalManager = group.kind === 'MachinePool' ? group.annotations[ANNOTATION.replicasManagedBy] : undefined;
  if (externalManager !== undefined && externalManager !== 'false') {
    return {owner: {kind: 'External', name: externalManager, writable: false}, via: 'external'};
  }

  const own = owned({object: group, parent: '/spec', replicas: group.replicas}, group.replicaManagers, 'itself');
  if (!hasLabel(group, LABEL.topologyOwned)) return own;
  const cluster = inventory.get('Cluster', group.namespace, group.clusterName);
  if (!cluster) return {owner: {kind: 'Cluster', name: group.clusterName, writable: false}, via: 'unread'};
  const {entry, ...place} = topologyEntry(cluster, group);
  // An entry without a count leaves the field to whoever manages it now.
  if (entry?.replicas === undefined) return own;
  return owned({object: cluster, ...place, replicas: entry.replicas}, entry.replicaManagers, 'topology');
}

function owned(field: CountField, managers: readonly string[] | undefined, via: 'itself' | 'topology'): Ownership {
  for (const [pattern, kind] of GITOPS_MANAGERS) {
    const name = managers?.find((manager) => pattern.test(manager));
    if (name !== undefined) return {owner: {kind, name, writable: false}, via: 'gitops', field};
  }
  return {owner: {kind: field.object.kind, name: field.object.name, writable: true}, via, field};
}

function topologyEntry(
  {topology}: Cluster,
  group: GroupObject,
): Pick<CountField, 'parent' | 'entryName'> & {entry: TopologyEntry | undefined} {
  if (group.kind === 'KubeadmControlPlane')
    return {parent: '/spec/topology/controlPlane', entry: topology?.controlPlane};
  const list = group.kind === 'MachinePool' ? 'machinePools' : 'machineDeployments';
  const entryName = topologyEntryName(group);
  const index = topology?.[list].findIndex(({name}) => name === entryName) ?? -1;
  return {parent: `/spec/topology/workers/${list}/${index}`, entryName, entry: topology?.[list][index]};
}

export interface PatchOperation {
  readonly op: 'test' | 'replace';
  readonly path: string;
  readonly value: string | number;
}

/** A JSON patch that fails unless the entry and its count are still what was read. */
export function countPatch({parent, entryName, replicas}: CountField, desired: number): PatchOperation[] {
  return [
    ...(entryName === undefined ? [] : [{op: 'test', path: `${parent}/name`, value: entryName} as const]),
    {op: 'test', path: `${parent}/replicas`, value: replicas},
    {op: 'replace', path: `${parent}/replicas`, value: desired},
  ];
}

export function scaleCommand(inventory: Inventory, {owner, field}: Ownership, desired: number): string | null {
  if (!field || !owner.writable || field.replicas === desired) return null;
  const {object} = field;
  const words =
    object.kind === 'Cluster'
      ? ['patch', qualifiedName(object), '--type=json', '-p', JSON.stringify(countPatch(field, desired))]
      : ['scale', qualifiedName(object), `--current-replicas=${field.replicas}`, `--replicas=${desired}`];
  return kubectlCommand(inventory, object.namespace, ...words);
}

export interface ReplicaOwner {
  readonly kind: string;
  readonly name: string;
  /** The count can be lowered there and will stay lowered. */
  readonly writable: boolean;
}
