import {controllingReference, type Machine, MACHINE} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {missingMachines} from '../common/completeness.js';
import {machinesMatching} from '../common/workers/membership.js';
import type {MachineSet} from '../common/workers/objects.js';

export function missingFromSet(snapshot: Snapshot, set: MachineSet): string | undefined {
  // Generous on purpose: a Machine that has just lost its labels is still in its set's status.
  return missingMachines(snapshot, set, () => {
    const owned = snapshot.memoMachines(set, findControlled);
    if (owned.length >= set.statusReplicas) return owned;
    return [...owned, ...machinesMatching(snapshot, set).filter((machine) => !controllingReference(machine))];
  });
}

function findControlled(snapshot: Snapshot, set: MachineSet): Machine[] {
  return snapshot.controlledBy(MACHINE, set);
}
