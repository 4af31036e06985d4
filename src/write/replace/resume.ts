/** Tells a second run from a first, by the notes that it finds. */

import {allMachines} from '../../controllers/groups.js';
import type {Machine} from '../../model/objects.js';
import type {RemovalRecord} from '../../model/records.js';
import {noteOn, type ReplaceNote} from '../../model/replace-note.js';
import type {Snapshot} from '../../model/snapshot.js';
import {argumentFor} from '../../model/suggestions.js';
import {isCalled, type MachineSelection, type MachineWord} from '../../model/targets.js';
import {parseSelection} from '../../plan/targets/parse.js';
import {namesOf} from '../../util/collections.js';
import {formatTime, parseTime} from '../../util/time.js';
import {batchNoteOn, type NoteScope} from './replacement.js';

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
  /** Those that were not named as Machines, and have the Node of one that was replaced a short while ago. */
  readonly doubtful: readonly Machine[];
  readonly bookmarks: readonly Machine[];
}

/** `recorded` are the Machines that Events show to have been replaced. */
export function resumeStateOf(
  snapshot: Snapshot,
  {words, selector}: MachineSelection,
  selected: Selected,
  recorded: RemovalRecord['machines'],
): ResumeState {
  const names = words.map(({name}) => name);
  const isOurs = (note: ReplaceNote): boolean =>
    (selector !== undefined && note.selector === selector) || note.names.some((name) => names.includes(name));
  const earlier = allMachines(snapshot).flatMap((machine) => {
    const note = noteOn(machine);
    return note && (isOurs(note) || selected.machines.includes(machine)) ? [{machine, note}] : [];
  });
  const cutOffOf = (isRelevant: (note: ReplaceNote) => boolean): number | undefined =>
    earlier.flatMap(({note}) => (isRelevant(note) ? (parseTime(note.createdUpTo ?? note.time) ?? []) : []))[0];
  const isYounger = ({createdAt = 0}: Machine, than = Infinity): boolean => createdAt > than;
  const cutOff = cutOffOf((note) => (selector === undefined ? isOurs(note) : note.selector === selector));

  // On bare metal a successor has the old Machine's Node, host and address.
  const aliased = words.flatMap((word) =>
    selected.machines
      .filter((one) => one.name !== word.name && isCalled(snapshot, one, word))
      .map((machine) => ({word, machine})),
  );
  const taken = aliased.filter(({word, machine}) =>
    isYounger(
      machine,
      cutOffOf(({names}) => names.includes(word.name)),
    ),
  );
  const successors = new Set([
    ...selected.bySelectorAlone.filter((machine) => isYounger(machine, cutOff)),
    ...taken.map(({machine}) => machine),
  ]);
  const machines = selected.machines.filter((machine) => !successors.has(machine));
  const done = new Set([
    ...earlier.flatMap(({note}) => note.names),
    ...recorded.flatMap(({name, node}) => [name, node ?? name]),
  ]);
  const newest = cutOff ?? machines.reduce((latest, {createdAt = 0}) => Math.max(latest, createdAt), 0);
  return {
    scope: {names, selector, createdUpTo: formatTime(newest)},
    machines,
    gone: namesOf([...selected.unmatched.filter(({name}) => done.has(name)), ...taken.map(({word}) => word)]),
    doubtful: aliased
      .map(({machine}) => machine)
      .filter((machine) => !successors.has(machine) && !batchNoteOn([machine]))
      .filter((machine) => recorded.some(({name, node}) => node === machine.node && name !== machine.name)),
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
