import {sumBy} from '../../util/collections.js';
import {total, type Counts, type Pass} from './counts.js';

export function shrinkForRollingUpdate(pass: Pass): void {
  if (total(pass.old, 'spec') === 0) return;
  ({direct: shrinkDirectly, planned: shrinkByPlan})[pass.rules.arithmetic](pass);
}

function shrinkDirectly({all, old, current, floor}: Pass): void {
  let budget = total(all, 'target') - floor - (current.target - current.available);
  if (budget <= 0) return;

  for (const set of old) {
    if (budget <= 0 || set.target === 0) continue;
    // The controller gives up with an error here, which is routine while a Machine drains.
    if (set.available > set.target) return;
    const unavailable = Math.min(budget, set.target - set.available);
    set.target -= unavailable;
    budget -= unavailable;
  }

  let excess = total(all, 'available') - floor;
  for (const set of old) {
    const cut = Math.max(Math.min(set.target, excess), 0);
    set.target -= cut;
    excess -= cut;
  }
}

function shrinkByPlan({all, old, current, floor}: Pass): void {
  const stillLeaving = sumBy(all, ({have, spec, target}) => Math.max(have - Math.min(spec, target), 0));
  let budget = total(all, 'spec') - stillLeaving - floor - Math.max(current.spec - current.available, 0);
  let pool = total(all, 'available');

  const sweep = (removable: (set: Counts) => number): void => {
    for (const set of old) {
      let cut = Math.min(budget, removable(set));
      if (cut <= 0) continue;
      let leaving = Math.max(set.have - (set.target - cut), 0);
      if (set.available > 0 && leaving > 0) {
        if (leaving > pool - floor) {
          const kept = Math.min(set.have - Math.max(pool - floor, 0), set.target);
          cut = set.target - kept;
          leaving = Math.max(set.have - kept, 0);
        }
        pool -= Math.min(set.available, leaving);
      }
      set.target = Math.max(set.target - cut, 0);
      budget -= cut;
    }
  };
  sweep(({target, available}) => target - available);
  sweep(({target}) => target);

  const isStuck =
    all.every(({target, spec, have}) => target === spec && spec === have) && current.available === current.have;
  const blocker = isStuck ? old.find(({spec, available, have}) => spec > 0 && available !== have) : undefined;
  if (blocker) blocker.target -= 1;
}
