import {sumBy} from '../../util/collections.js';
import type {Limits} from '../common/workers/limits.js';
import type {WorkerRules} from '../common/workers/rules.js';

/** All that a MachineDeployment knows of a MachineSet. It never looks at Machines' marks. */
export interface Counts {
  /** `spec.replicas` as the pass starts. */
  spec: number;
  /** What the pass will write to `spec.replicas`. */
  target: number;
  /** `status.replicas` */
  have: number;
  available: number;
  /** Machines that match its selector and are not deleting. */
  live: number;
  /** The `max-replicas` and `desired-replicas` annotations. */
  maxReplicas: number | undefined;
  desiredReplicas: number | undefined;
}

export interface Pass extends Limits {
  readonly rules: WorkerRules;
  /** In creation order. */
  readonly all: readonly Counts[];
  readonly old: readonly Counts[];
  readonly current: Counts;
}

export function total(sets: readonly Counts[], field: 'spec' | 'target' | 'available'): number {
  return sumBy(sets, (set) => set[field]);
}

/** The current set shrinks only if it alone exceeds the desired count. Upstream: `reconcileNewMachineSet`. */
export function sizeCurrentSet({all, current, desired, surge, rules}: Pass): void {
  const used = sumBy(all, ({spec, have}) => (rules.surgeCountsMachines ? Math.max(spec, have) : spec));
  current.target = Math.min(desired, current.spec + Math.max(desired + surge - used, 0));
}
