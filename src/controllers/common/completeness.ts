import type {Inventory} from '../../model/inventory.js';
import {targetName} from '../../model/kinds.js';
import {MACHINE, type Group} from '../../model/objects.js';
import {counted} from '../../util/words.js';
import {pauseOf} from './pause.js';

/** A server's list is complete whatever a status says. A dump may have been filtered or cut. */
export function missingMachines(inventory: Inventory, group: Group, countPresent: () => number): string | undefined {
  if (inventory.isComplete(MACHINE)) return undefined;
  const present = countPresent();
  // A paused controller leaves its status as it was.
  if (present >= group.statusReplicas || (present > 0 && pauseOf(inventory, group))) return undefined;
  return `${targetName(group)} reports ${counted(group.statusReplicas, 'Machine')}, but the dump has ${present}`;
}
