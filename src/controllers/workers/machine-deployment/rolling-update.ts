/** How far one pass of a RollingUpdate shrinks the old MachineSets. They are taken oldest first. */
import {sumBy} from '../../../util/collections.js';
import {total, type Counts, type Pass} from './counts.js';

export function shrinkForRollingUpdate(pass: Pass): void {
  if (total(pass.old, 'spec') === 0) return;
  if (pass.rules.arithmetic === 'planned') shrinkByPlan(pass);
  else shrinkDirectly(pass);
}

/** Up to v1.11. Upstream: `reconcileOldMachineSets`. */
function shrinkDirectly(pass: Pass): void {
  const {all, current, floor} = pass;
  const budget = total(all, 'target') - floor - (current.target - current.available);
  if (budget > 0 && dropUnavailable(pass, budget)) dropAvailable(pass);
}

/**
 * Machines that are not available cost no availability, so they go first.
 * False where the controller gives up with an error, which is routine while a Machine drains.
 * Upstream: `cleanupUnhealthyReplicas`.
 */
function dropUnavailable({old}: Pass, budget: number): boolean {
  let left = budget;
  for (const set of old) {
    if (left <= 0 || set.target === 0) continue;
    if (set.available > set.target) return false;
    const unavailable = Math.min(left, set.target - set.available);
    set.target -= unavailable;
    left -= unavailable;
  }
  return true;
}

/** As many as are available above the floor. Upstream: `scaleDownOldMachineSetsForRollingUpdate`. */
function dropAvailable({all, old, floor}: Pass): void {
  let excess = total(all, 'available') - floor;
  for (const set of old) {
    const cut = Math.max(Math.min(set.target, excess), 0);
    set.target -= cut;
    excess -= cut;
  }
}

/** What is left of a pass's allowance. */
interface Allowance {
  /** How far the counts may still fall. */
  cuts: number;
  /** How many Machines stay available if the cuts so far take available ones. */
  available: number;
}

/** From v1.12. Upstream: `reconcileOldMachineSetsRollingUpdate`. */
function shrinkByPlan(pass: Pass): void {
  const {all, current, floor} = pass;
  const stillLeaving = sumBy(all, ({have, spec, target}) => Math.max(have - Math.min(spec, target), 0));
  const allowance = {
    cuts: total(all, 'spec') - stillLeaving - floor - Math.max(current.spec - current.available, 0),
    available: total(all, 'available'),
  };
  sweep(pass, allowance, ({target, available}) => target - available);
  sweep(pass, allowance, ({target}) => target);
  breakDeadlock(pass);
}

/** A set may pick any of its Machines, so each cut is taken to cost available ones. Upstream: `scaleDownOldMSs`. */
function sweep({old, floor}: Pass, allowance: Allowance, removable: (set: Counts) => number): void {
  for (const set of old) {
    let cut = Math.min(allowance.cuts, removable(set));
    if (cut <= 0) continue;
    let leaving = Math.max(set.have - (set.target - cut), 0);
    if (set.available > 0 && leaving > 0) {
      const spare = allowance.available - floor;
      if (leaving > spare) {
        const kept = Math.min(set.have - Math.max(spare, 0), set.target);
        cut = set.target - kept;
        leaving = Math.max(set.have - kept, 0);
      }
      allowance.available -= Math.min(set.available, leaving);
    }
    set.target = Math.max(set.target - cut, 0);
    allowance.cuts -= cut;
  }
}

/** When nothing moves, an old set with an unavailable Machine loses one all the same. Upstream: `reconcileDeadlockBreaker`. */
function breakDeadlock({all, old, current}: Pass): void {
  const isStuck =
    all.every(({target, spec, have}) => target === spec && spec === have) && current.available === current.have;
  const blocker = isStuck ? old.find(({spec, available, have}) => spec > 0 && available !== have) : undefined;
  if (blocker) blocker.target -= 1;
}
