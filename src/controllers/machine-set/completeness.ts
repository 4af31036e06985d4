import {targetName} from '../../model/kinds.js';
import {controllingReference, type Machine, MACHINE} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {lacking, missingMachines} from '../common/completeness.js';
import {machinesMatching} from '../common/workers/membership.js';
import {MACHINE_SET, type MachineSet} from '../common/workers/objects.js';

export function missingFromSet(snapshot: Snapshot, set: MachineSet): string | undefined {
  const hasSelector = Object.keys(set.selector.labels).length > 0 || set.selector.hasUnsupportedExpression;
  if (!hasSelector && !snapshot.isComplete(MACHINE_SET))
    return lacking('the selector', [targetName(set)], 'which Machines are its own');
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
