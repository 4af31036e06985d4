/** What `remove` puts on a Machine so that it outlasts the write of the count. It is stored data: docs/remove.md has the format. */

import * as v from 'valibot';
import {type StringMap, without} from '../util/json.js';
import {readStored} from '../util/schema.js';
import {ANNOTATION} from './keys.js';
import {hasAnnotation, type Machine} from './objects.js';

export const HOLD_NOTE = 'capi-scaledown/hold';
/** The first keeps the Pods running, but is skipped for a Machine without a Node. The second is always honoured. */
export const HOLD_HOOKS = [ANNOTATION.preDrainHook, ANNOTATION.preTerminateHook].map(
  (hook) => `${hook}/capi-scaledown`,
);
export const HOLD_KEYS = [HOLD_NOTE, ...HOLD_HOOKS];

const holdNoteSchema = v.object({
  version: v.literal(1),
  time: v.string(),
  /** The uid of the group whose count is to fall. */
  group: v.string(),
  from: v.number(),
  to: v.number(),
  reason: v.optional(v.string()),
});

export type HoldNote = v.InferOutput<typeof holdNoteSchema>;

/** Undefined if there is none, or none that this release can read. */
export function holdNoteOn({annotations}: Machine): HoldNote | undefined {
  return readStored(holdNoteSchema, annotations[HOLD_NOTE]);
}

/** Also if only a part of the hold is left. */
export function isHeld(machine: Machine): boolean {
  return HOLD_KEYS.some((key) => hasAnnotation(machine, key));
}

export function withoutHold(machine: Machine): Machine {
  return {...machine, annotations: without(machine.annotations, ...HOLD_KEYS) as StringMap};
}

export function describeHold(machine: Machine): string {
  const note = holdNoteOn(machine);
  return `the hold of an unfinished removal${note ? ` (count ${note.from} to ${note.to})` : ''}`;
}
