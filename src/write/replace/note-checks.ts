/** A note is evidence about one run, not an order. It is followed only if the group is as that run could have left it. */

import {allMachines, machinesOf} from '../../controllers/groups.js';
import {type Finding, finding} from '../../model/findings.js';
import {targetName} from '../../model/kinds.js';
import {hasAnnotation, isDeleting, type Machine} from '../../model/objects.js';
import {NOTE, noteOn, type ReplaceNote} from '../../model/replace-note.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggest, suggestInEach} from '../../model/suggestions.js';
import type {CountField} from '../../owners/count-field.js';
import {parseTime} from '../../util/time.js';
import {listed, listedWith} from '../../util/words.js';
import {FIELD_MANAGER} from '../mark/annotations.js';
import {holdConflicts} from '../remove/hold.js';
import {begunAmong, type Replacement} from './replacement.js';

/** A surge's first successor is made at once. */
const SUCCESSOR_COMES_WITHIN = 60 * 60_000;

type Noted = Pick<Replacement, 'group' | 'named' | 'resumed' | 'field'>;

export function noteConflicts(snapshot: Snapshot, noted: Noted): Finding[] {
  const {group, named, resumed} = noted;
  const members = machinesOf(snapshot, group).filter((machine) => hasAnnotation(machine, NOTE) && !isDeleting(machine));
  const refusal = (message: string, machines: readonly Machine[]): Finding[] => [
    finding('error', 'changed', message, {machines, suggestion: suggest('marks', [], {namespace: group.namespace})}),
  ];

  const unreadable = members.filter((machine) => !noteOn(machine));
  if (unreadable.length > 0)
    return refusal(
      `${listedWith(unreadable, 'has', 'have')} a note of replace that this release cannot read. Upgrade the plugin, or clear it with unmark.`,
      unreadable,
    );
  const others = begunAmong(members).filter((machine) => !named.some(({uid}) => uid === machine.uid));
  if (others.length > 0)
    return refusal(
      `Another replace has begun with ${listed(others)}. Wait for it, or name ${others.length > 1 ? 'those' : 'that one'} too. If it was given up, clear its note with unmark.`,
      others,
    );

  const difference = resumed && differenceFrom(resumed, snapshot, noted);
  if (!difference) return holdConflicts(snapshot, group, begunAmong(named));
  const bearers = allMachines(snapshot).filter((machine) => noteOn(machine)?.group === resumed.group);
  const raise =
    resumed.role === 'batch' && resumed.raisedTo !== undefined ? `, raised to ${resumed.raisedTo} for a surge` : '';
  const message = `A replace of ${resumed.time} noted a count of ${resumed.replicas} for ${targetName(group)}${raise}, but ${difference}. Clear the note, set the count that you want, and start again.`;
  return [finding('error', 'changed', message, {machines: bearers, suggestion: suggestInEach('unmark', bearers)})];
}

/** Completes "..., but ...". */
function differenceFrom(note: ReplaceNote, snapshot: Snapshot, {group, named, field}: Noted): string | undefined {
  const {role, replicas, raisedTo, generation} = note;
  if (note.group !== group.uid) return 'that was another group of this name';
  if (!field || field.replicas === replicas) return undefined;
  if (role === 'bookmark' || field.replicas !== raisedTo) return `someone has since set it to ${field.replicas}`;
  if (begunAmong(named).some(isDeleting)) return undefined;

  // The count is the raised one. If someone else put it there, lowering it would undo their change.
  if (generation !== undefined) {
    if (!mayBeOwnWrite(field)) return `it was ${listed(field.provenance.managers)} that last set it to ${raisedTo}`;
    return (group.generation ?? 0) > generation + 1 ? 'the group has been scaled or edited since' : undefined;
  }
  const since = machinesOf(snapshot, group)
    .map(({createdAt = 0}) => createdAt - (parseTime(note.time) ?? 0))
    .filter((delay) => delay >= 0);
  const areSuccessors = since.length <= raisedTo - replicas && since.every((delay) => delay < SUCCESSOR_COMES_WITHIN);
  return areSuccessors ? undefined : 'the Machines that were made since then do not come from that surge';
}

/** False if the server records that someone else set the count last. */
export function mayBeOwnWrite({provenance: {managers}}: CountField): boolean {
  return managers.length === 0 || managers.some(({name}) => name === FIELD_MANAGER);
}
