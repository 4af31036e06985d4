import {autoscalerBounds} from '../../controllers/annotations.js';
import type {ApiKind} from '../../model/kinds.js';
import {isGroup} from '../../model/objects.js';
import {leftAsItIs, type Owner} from '../owner.js';

export const HIVE_POOL: ApiKind = {apiGroup: 'hive.openshift.io', kind: 'MachinePool'};
export const POOL_LABEL = `${HIVE_POOL.apiGroup}/machine-pool`;

/** Hive sizes OpenShift's MachineSets from another cluster. Upstream: `syncMachineSets`. */
export const hiveOwner: Owner = {
  detect: (below) => {
    const {holder, field} = below;
    const pool = holder.labels[POOL_LABEL];
    if (pool === undefined || !isGroup(holder)) return undefined;
    if (autoscalerBounds(holder)) return leftAsItIs(below);
    return {
      owner: {kind: 'Hive', name: pool, writable: false},
      neverRun: 'Hive',
      description: `Hive sets the count from its MachinePool "${pool}", on the cluster that manages this one.`,
      bypass: 'Scaling the group directly deletes a Machine at once, and Hive puts the count back at its next sync.',
      field,
      holder: undefined,
      change: ({from, to}) =>
        `lower spec.replicas of Hive's MachinePool "${pool}" by ${from - to}. Hive divides that count among the MachineSets of all the pool's zones, so check first that ${holder.name} is the one to shrink.`,
    };
  },
};
