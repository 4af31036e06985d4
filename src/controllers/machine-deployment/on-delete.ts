import {inOrder} from '../common/workers/current-set.js';
import {total, type Pass} from './counts.js';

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
