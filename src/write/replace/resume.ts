/** Tells a second run from a first, by the notes that it finds. */

import {allMachines} from '../../controllers/groups.js';
import type {Machine} from '../../model/objects.js';
import {noteOn, type ReplaceNote} from '../../model/replace-note.js';
import type {MachineSelection, MachineWord} from '../../model/targets.js';
import type {Snapshot} from '../../model/snapshot.js';
import {argumentFor} from '../../model/suggestions.js';
import {parseSelection} from '../../plan/targets/parse.js';
import {formatTime, parseTime} from '../../util/time.js';
import type {NoteScope} from './replacement.js';

export interface Selected {
  readonly machines: readonly Machine[];
  readonly bySelectorAlone: readonly Machine[];
  readonly unmatched: readonly MachineWord[];
}

export interface ResumeState {
  readonly scope: NoteScope;
  readonly machines: readonly Machine[];
  readonly gone: readonly string[];
  /** Words that name no Machine, and that no earlier run is known to have replaced. */
  readonly unknown: readonly MachineWord[];
  readonly bookmarks: readonly Machine[];
}

/** `recorded` are the names and Nodes of the Machines that Events show to have been replaced. */
export function resumeStateOf(
  snapshot: Snapshot,
  {words, selector}: MachineSelection,
  selected: Selected,
  recorded: readonly string[],
): ResumeState {
  const names = words.map(({name}) => name);
  const isOurs = (note: ReplaceNote): boolean =>
    (selector !== undefined && note.selector === selector) || note.names.some((name) => names.includes(name));
  const earlier = allMachines(snapshot).flatMap((machine) => {
    const note = noteOn(machine);
    return note && (isOurs(note) || selected.machines.includes(machine)) ? [{machine, note}] : [];
  });
  const cutOff = earlier
    .map(({note}) => (note.selector === selector ? parseTime(note.createdUpTo ?? '') : undefined))
    .find((time) => time !== undefined);
  const successors = new Set(selected.bySelectorAlone.filter(({createdAt = 0}) => createdAt > (cutOff ?? Infinity)));
  const machines = selected.machines.filter((machine) => !successors.has(machine));
  const done = new Set([...earlier.flatMap(({note}) => note.names), ...recorded]);
  const newest = cutOff ?? machines.reduce((latest, {createdAt = 0}) => Math.max(latest, createdAt), 0);
  return {
    scope: {names, ...(selector === undefined ? {} : {selector, createdUpTo: formatTime(newest)})},
    machines,
    gone: selected.unmatched.filter(({name}) => done.has(name)).map(({name}) => name),
    unknown: selected.unmatched.filter(({name}) => !done.has(name)),
    bookmarks: earlier.filter(({note}) => note.role === 'bookmark').map(({machine}) => machine),
  };
}

/** For Machines that are already known, as in the TUI. */
export function resumeStateOfNamed(snapshot: Snapshot, machines: readonly Machine[]): ResumeState {
  return resumeStateOf(
    snapshot,
    parseSelection(machines.map(argumentFor)),
    {machines, bySelectorAlone: [], unmatched: []},
    [],
  );
}
