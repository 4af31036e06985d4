/** What `replace` leaves on Machines so that a second run can carry on. It is stored data, in this format as JSON. */

import * as v from 'valibot';
import {readStored} from '../util/schema.js';
import type {Machine} from './objects.js';

export const NOTE = 'capi-scaledown/replace';

const noteSchema = v.object({
  version: v.literal(1),
  /** `batch`: this Machine is being replaced now. `bookmark`: it only carries the note for Machines that are going. */
  role: v.picklist(['batch', 'bookmark']),
  time: v.string(),
  /** The uid of the group that the next five are about. */
  group: v.string(),
  /** The count to return to, and for a surge the one that it is raised to. */
  replicas: v.number(),
  raisedTo: v.optional(v.number()),
  /** The group's `metadata.generation` before the surge. Each later change of its spec adds one.
   * Version 0.1.0 left it out. Its notes are followed if no more Machines were made since than the surge adds, and those within an hour. */
  generation: v.optional(v.number()),
  /** The other Machines that were not Ready beforehand, and so are not waited for. */
  unready: v.array(v.string()),
  readyReplicas: v.number(),
  /** What the user asked for. A selector or a Node's name may match the successors too, and those are younger than `createdUpTo`. */
  names: v.array(v.string()),
  selector: v.optional(v.string()),
  createdUpTo: v.optional(v.string()),
});

export type ReplaceNote = v.InferOutput<typeof noteSchema>;

/** Undefined if there is none, or none that this release can read. */
export function noteOn({annotations}: Machine): ReplaceNote | undefined {
  return readStored(noteSchema, annotations[NOTE]);
}
