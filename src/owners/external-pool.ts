import {MACHINE_POOL} from '../controllers/machine-pool/objects.js';
import {ANNOTATION} from '../model/keys.js';
import {isA} from '../model/objects.js';
import type {Owner} from './owner.js';

/** A MachinePool can leave its size to the cloud's own autoscaler. */
export const externalPoolOwner: Owner = {
  detect: ({holder}) => {
    const name = isA(holder, MACHINE_POOL) ? holder.annotations[ANNOTATION.replicasManagedBy] : undefined;
    if (name === undefined || name === 'false') return undefined;
    return {
      owner: {kind: 'External', name, writable: false},
      description: `Something outside Cluster API${name ? ` (${name})` : ''} sizes this pool.`,
      field: undefined,
      holder: undefined,
    };
  },
};
