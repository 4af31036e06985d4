import {autoscalerBounds} from '../controllers/common/autoscaler.js';
import {isGroup} from '../model/objects.js';
import {leftAsItIs, type Owner} from './owner.js';

/** Hive sizes OpenShift's MachineSets from another cluster. Upstream: `syncMachineSets`. */
export const hiveOwner: Owner = {
  detect: (below) => {
    const {holder, field} = below;
    const pool = holder.labels['hive.openshift.io/machine-pool'];
    if (pool === undefined || !isGroup(holder)) return undefined;
    if (autoscalerBounds(holder)) return leftAsItIs(below);
    return {
      owner: {kind: 'Hive', name: pool, writable: false},
      description: `Hive sets the count from its MachinePool "${pool}", on the cluster that manages this one.`,
      bypass: 'A direct write deletes a Machine at once, and Hive puts the count back at its next sync.',
      field,
      holder: undefined,
      change: ({from, to}) =>
        `lower spec.replicas of Hive's MachinePool "${pool}" by ${from - to}. Hive divides that count among the MachineSets of all the pool's zones, so check first that ${holder.name} is the one to shrink.`,
    };
  },
};
