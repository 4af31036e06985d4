import {type Group, isDeleting, type Machine} from '../../model/objects.js';
import {noteOn, type ReplaceNote} from '../../model/replace-note.js';
import type {Snapshot} from '../../model/snapshot.js';
import type {CountField} from '../../owners/count-field.js';
import {countFieldOf} from '../../owners/ownership.js';
import {planGroup} from '../../plan/plan-group.js';
import type {Plan} from '../../plan/plan.js';
import type {GuardTerms} from '../guards.js';
import type {CountWrite, RemovalRequest} from '../remove/types.js';

export interface ReplacementRequest extends Pick<
  RemovalRequest,
  keyof GuardTerms | 'reason' | 'maxDeletions' | 'batch' | 'deletionRefusal'
> {
  readonly noSurge: boolean;
}

/** What the user asked for, as every note of the run repeats it. */
export type NoteScope = Pick<ReplaceNote, 'names' | 'selector' | 'createdUpTo'>;

/** What it takes to replace the named Machines of one group. */
export interface Replacement {
  readonly request: ReplacementRequest;
  readonly scope: NoteScope;
  readonly group: Group;
  readonly named: readonly Machine[];
  /** `surge`: the successors come first. `delete`: they come afterwards. */
  readonly method: 'surge' | 'delete';
  /** As for the removal that ends a surge. */
  readonly whyByMarks: string | undefined;
  /** Its Machines run etcd or the control plane, so they go one at a time and under a guard for quorum. */
  readonly holdsQuorum: boolean;
  /** The count at which it began, and at which it has to end. */
  readonly replicas: number;
  readonly field: CountField | undefined;
  readonly batches: readonly (readonly Machine[])[];
  /** The note of an earlier run that was cut short in this group. */
  readonly resumed: ReplaceNote | undefined;
  readonly plan: Plan;
}

export function surgeOf(
  {group, field, replicas}: Pick<Replacement, 'group' | 'field' | 'replicas'>,
  named: readonly Machine[],
  raisedTo = replicas + named.length,
): {up: CountWrite; down: CountWrite} {
  return {
    up: {group, named, field, count: {from: replicas, to: raisedTo}},
    down: {group, named, field, count: {from: raisedTo, to: replicas}},
  };
}

/** The note that an earlier run left on this very batch. */
export function batchNoteOn(machines: readonly Machine[]): ReplaceNote | undefined {
  return machines.map(noteOn).find((note) => note?.role === 'batch');
}

/** The Machines that an earlier run has begun with, and which may go at any moment because of it. */
export function begunAmong(machines: readonly Machine[]): Machine[] {
  return machines.filter((machine) => batchNoteOn([machine]));
}

export function methodFor({method}: Replacement, machines: readonly Machine[]): Replacement['method'] {
  if (batchNoteOn(machines)?.raisedTo !== undefined && (method === 'surge' || machines.some(isDeleting)))
    return 'surge';
  return machines.every(isDeleting) ? 'delete' : method;
}

export function planAsItIs(
  snapshot: Snapshot,
  group: Group,
  replicas = countFieldOf(snapshot, group)?.replicas ?? group.replicas,
): Plan {
  return planGroup(snapshot, group, {replicas, subject: 'write'});
}
