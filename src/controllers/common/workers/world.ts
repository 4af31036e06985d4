import type {Machine} from '../../../model/objects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import type {ScaleDown} from '../scale-down.js';
import type {WorkerRules} from './rules.js';
import {examine, type Traits} from './traits.js';

/** What every worker rule may look at. */
export interface WorkerWorld {
  readonly snapshot: Snapshot;
  readonly rules: WorkerRules;
  readonly featureGates: Readonly<Record<string, boolean>>;
  /** Plans as if nothing were paused or stalled, to tell what happens on resuming. */
  readonly isResumed: boolean;
  readonly traitsOf: (machine: Machine) => Traits;
}

export function workerWorld({snapshot, release}: ScaleDown, rules: WorkerRules, isResumed: boolean): WorkerWorld {
  // Kept with the Snapshot, because the TUI plans a whole group again for each key.
  const known = snapshot.memo(rules, () => new WeakMap<Machine, Traits>());
  const traitsOf = (machine: Machine): Traits => {
    let traits = known.get(machine);
    if (!traits) known.set(machine, (traits = examine(machine, rules)));
    return traits;
  };
  return {snapshot, rules, featureGates: release.featureGates, isResumed, traitsOf};
}
