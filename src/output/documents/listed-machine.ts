import type {Group, Machine} from '../../model/objects.js';
import {foreignApiGroup, type GroupName, groupName} from './plans.js';

/** Which Machine an item of a listing is about. */
export interface ListedMachine {
  /** Only for a Machine that is not Cluster API's. */
  readonly apiGroup?: string;
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
  readonly node: string | null;
  readonly cluster: string;
  readonly group: GroupName | null;
}

export function listedMachine(machine: Machine, group: Group | undefined): ListedMachine {
  const {type, namespace, name, uid, node = null, clusterName} = machine;
  return {
    ...foreignApiGroup(type),
    namespace,
    name,
    uid,
    node,
    cluster: clusterName,
    group: group ? groupName(group) : null,
  };
}
