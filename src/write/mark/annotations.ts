import {groupOf, markKeysOf} from '../../controllers/groups.js';
import {HOLD_HOOKS, HOLD_KEYS, HOLD_NOTE, type HoldNote} from '../../model/hold-note.js';
import {MarkKeys} from '../../model/marks.js';
import {type Group, hasAnnotation, isDeleting, type Machine} from '../../model/objects.js';
import {NOTE, type ReplaceNote} from '../../model/replace-note.js';
import type {Snapshot} from '../../model/snapshot.js';
import {remember} from '../../util/collections.js';
import {formatTime} from '../../util/time.js';

/** It must not start with `kubectl`: Flux takes over the fields of such managers, and drops those that are not in Git. */
export const FIELD_MANAGER = 'capi-scaledown';

export type MarkOperation = 'mark' | 'unmark';

/** What is to be written to one Machine. Null removes an annotation. Empty if it is as wanted already. */
export interface MarkEdit {
  readonly machine: Machine;
  readonly keys: MarkKeys;
  readonly annotations: Readonly<Record<string, string | null>>;
  /** Only for a note or a hold: whether it is still to be written, should the Machine have changed. */
  readonly isStillDue?: (machine: Machine) => boolean;
}

export function markValue(now: number, reason: string | undefined): string {
  return reason ? `${formatTime(now)} ${reason}` : formatTime(now);
}

/** A null value unmarks. */
export function editFor(machine: Machine, keys: MarkKeys, value: string | null): MarkEdit {
  if (value === null)
    return {
      machine,
      keys,
      annotations: Object.fromEntries(
        [...keys.toRemove(machine), ...[NOTE, ...HOLD_KEYS].filter((key) => hasAnnotation(machine, key))].map((key) => [
          key,
          null,
        ]),
      ),
    };
  return {machine, keys, annotations: keys.existing(machine) || isDeleting(machine) ? {} : {[keys.toWrite]: value}};
}

export function isWrite({annotations}: MarkEdit): boolean {
  return Object.keys(annotations).length > 0;
}

/** The Machine as it will be after the edit. */
export function edited({machine, annotations}: MarkEdit, assumedMark: Machine['assumedMark'] = 'planned'): Machine {
  if (Object.keys(annotations).length === 0) return machine;
  const entries = Object.entries({...machine.annotations, ...annotations}).filter(
    (entry): entry is [string, string] => entry[1] !== null,
  );
  const writers = Object.keys(annotations).map((key) => [key, {manager: FIELD_MANAGER, time: undefined}] as const);
  return {
    ...machine,
    annotations: Object.fromEntries(entries),
    hasMarkLikeKey: true,
    assumedMark,
    markWriters: {
      ...machine.markWriters,
      annotations: {...machine.markWriters.annotations, ...Object.fromEntries(writers)},
    },
  };
}

export function noteEdit(
  machine: Machine,
  note: ReplaceNote | null,
  isStillDue: MarkEdit['isStillDue'] = () => true,
): MarkEdit {
  return {machine, keys: new MarkKeys([]), annotations: {[NOTE]: note && JSON.stringify(note)}, isStillDue};
}

/** Null takes the hold off. Unless told otherwise, a Machine that has begun to be deleted is left as it is. */
export function holdEdit(
  machine: Machine,
  note: HoldNote | null,
  isStillDue: MarkEdit['isStillDue'] = (one) => !isDeleting(one),
): MarkEdit {
  const hooks = Object.fromEntries(HOLD_HOOKS.map((hook) => [hook, note && FIELD_MANAGER]));
  return {
    machine,
    keys: new MarkKeys([]),
    annotations: {[HOLD_NOTE]: note && JSON.stringify(note), ...hooks},
    isStillDue,
  };
}

export function editsFor(
  snapshot: Snapshot,
  machines: readonly Machine[],
  {operation, reason}: MarkRequest,
): MarkEdit[] {
  const keys = new Map<Group | Machine, MarkKeys>();
  const value = operation === 'mark' ? markValue(snapshot.now, reason) : null;
  return machines.map((machine) => {
    const owner = groupOf(snapshot, machine) ?? machine;
    return editFor(
      machine,
      remember(keys, owner, () => markKeysOf(snapshot, owner)),
      value,
    );
  });
}

export interface MarkRequest {
  readonly operation: MarkOperation;
  readonly reason?: string | undefined;
}
