import {topLevelGroups} from '../../controllers/groups.js';
import type {Inventory} from '../../model/inventory.js';
import {inCapiCluster, type Group} from '../../model/objects.js';
import type {MachineWord} from '../../model/selection.js';

/** The group that Machines which no longer exist were of. Controllers name a Machine after its group. */
export function formerGroup(
  inventory: Inventory,
  words: readonly MachineWord[],
  capiCluster: string | undefined,
): Group | undefined {
  const groups = topLevelGroups(inventory).filter(inCapiCluster(capiCluster));
  const namesakes = groups.filter((group) => words.every(({name}) => name.startsWith(`${group.name}-`)));
  return (
    namesakes.toSorted((a, b) => b.name.length - a.name.length)[0] ?? (groups.length === 1 ? groups[0] : undefined)
  );
}
