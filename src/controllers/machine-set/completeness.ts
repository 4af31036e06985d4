import type {Inventory} from '../../model/inventory.js';
import {controllingReference, MACHINE, type Machine} from '../../model/objects.js';
import {missingMachines} from '../common/completeness.js';
import {machinesMatching} from '../common/workers/membership.js';
import type {MachineSet} from '../common/workers/objects.js';

export function missingFromSet(inventory: Inventory, set: MachineSet): string | undefined {
  // Generous on purpose: a Machine that has just lost its labels is still in its set's status.
  return missingMachines(inventory, set, () => {
    const owned = inventory.memoMachines(set, findControlled);
    if (owned.length >= set.statusReplicas) return owned;
    return [...owned, ...machinesMatching(inventory, set).filter((machine) => !controllingReference(machine))];
  });
}

function findControlled(inventory: Inventory, set: MachineSet): Machine[] {
  return inventory.controlledBy(MACHINE, set);
}
