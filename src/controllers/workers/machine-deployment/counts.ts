import {sumBy} from '../../../util/collections.js';
import {inOrder} from '../current-set.js';
import type {Limits} from '../objects.js';
import type {WorkerRules} from '../rules.js';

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

/**
 * A scale-down does delete Machines under OnDelete, and takes them from old sets first.
 * Upstream: `reconcileOldMachineSetsOnDelete`.
 */
export function shrinkForOnDelete({old, current, desired, rules}: Pass): void {
  const isPlanned = rules.arithmetic === 'planned';
  const sets = inOrder(old, rules.onDeleteOrder).filter(({spec}) => spec > 0);
  let excess = current.target + total(old, 'spec') - desired;
  if (isPlanned) excess = Math.max(excess, 0);

  for (const set of sets) {
    set.target = isPlanned ? Math.min(set.spec, set.have) : set.live;
    excess -= set.spec - set.target;
  }
  for (const set of sets) {
    const cut = Math.min(set.target, excess);
    if (cut <= 0) continue;
    // The planner subtracts from the old count, and a later pass makes up the difference.
    set.target = (isPlanned ? set.spec : set.target) - cut;
    excess -= cut;
  }
}
