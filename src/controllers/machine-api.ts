import type {ObjectType} from '../model/kinds.js';
import type {Machine} from '../model/objects.js';

export interface Hold {
  readonly stage: 'pause' | 'hook' | 'drain' | 'volumes';
  readonly description: string;
}

/** An API that has a kind of Machine. Several controllers can share one. */
export interface MachineApi {
  readonly type: ObjectType<Machine>;
  /** Its groups and Machines belong to Cluster objects, and carry their names in a label. */
  readonly hasClusters: boolean;
  /** What delays this Machine's removal, or would. It never changes which Machine is picked. */
  readonly holdOf: (machine: Machine, isRoutineHook: (key: string) => boolean) => Hold | undefined;
}
