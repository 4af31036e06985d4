import {conditionOf} from '../../model/conditions.js';
import type {Inventory} from '../../model/inventory.js';
import {isDeleting, type Machine} from '../../model/objects.js';
import {holdOf} from '../../plan/findings/holds.js';
import type {MachineProgress} from './removal-result.js';

const DELETION_STAGES: Readonly<Record<string, string>> = {
  WaitingForInfrastructureDeletion: 'the infrastructure provider',
  WaitingForBootstrapDeletion: 'the bootstrap provider',
  DeletingNode: 'the removal of its Node',
};

export function progressOf(inventory: Inventory, old: Machine): MachineProgress {
  const {name, uid} = old;
  const machine = inventory.find(old);
  if (!machine) return {name, uid, state: 'gone', phase: null, heldBy: null};
  const phase = machine.phase ?? null;
  if (!isDeleting(machine)) return {name, uid, state: 'waiting', phase, heldBy: null};
  const stage = conditionOf(machine, 'newStyle', 'Deleting')?.reason ?? '';
  const isProviderAtWork = conditionOf(machine, 'oldStyle', 'InfrastructureReady')?.reason === 'Deleting';
  const byProvider = Object.hasOwn(DELETION_STAGES, stage)
    ? DELETION_STAGES[stage]
    : isProviderAtWork
      ? DELETION_STAGES.WaitingForInfrastructureDeletion
      : undefined;
  return {name, uid, state: 'deleting', phase, heldBy: holdOf(machine)?.description ?? byProvider ?? null};
}
