import {topLevelGroups} from '../../controllers/groups.js';
import type {Group} from '../../model/objects.js';
import type {MachineWord} from '../../model/selection.js';
import type {Snapshot} from '../../model/snapshot.js';

/** The group that Machines which no longer exist were of. Controllers name a Machine after its group. */
export function formerGroup(snapshot: Snapshot, words: readonly MachineWord[]): Group | undefined {
  const groups = topLevelGroups(snapshot).filter(snapshot.isInScope);
  const namesakes = groups.filter((group) => words.every(({name}) => name.startsWith(`${group.name}-`)));
  return (
    namesakes.toSorted((a, b) => b.name.length - a.name.length)[0] ?? (groups.length === 1 ? groups[0] : undefined)
  );
}
