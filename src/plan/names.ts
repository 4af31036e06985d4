import {groupTypes, machineTypes} from '../controllers/registry.js';
import {isOfClusterApi, targetName, type ObjectType} from '../model/kinds.js';
import {CLUSTER, MACHINE, type Group} from '../model/objects.js';
import type {ReplicaOwner} from '../owners/owner.js';
import type {GroupName} from './types.js';

export function groupName({type, namespace, name}: Group): GroupName {
  return {kind: type.kind, ...foreignApiGroup(type), namespace, name};
}

/** `targetName` for an object as the JSON gives it, by the name of its kind. */
export function targetNameOf({kind, name, resource}: Pick<ReplicaOwner, 'kind' | 'name' | 'resource'>): string {
  if (resource) return `${resource}/${name}`;
  return targetName({type: [...groupTypes(), CLUSTER, MACHINE].find((type) => type.kind === kind) ?? {kind}, name});
}

/** The JSON takes Cluster API for granted. */
export function foreignApiGroup(type: ObjectType): {apiGroup?: string} {
  return machineTypes().some(({apiGroup}) => apiGroup === type.apiGroup) && !isOfClusterApi(type)
    ? {apiGroup: type.apiGroup}
    : {};
}
