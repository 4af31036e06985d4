/** What `mark`, `unmark`, `remove` or `replace` is about to do. The preview, the journal, the runner and the TUI all read this. */

import {withFate} from '../model/fates.js';
import type {Finding} from '../model/findings.js';
import {isHeld} from '../model/hold-note.js';
import {isDeleting, type Machine, uidsOf} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Plan} from '../plan/plan.js';
import {isWrite, type MarkEdit, type MarkOperation} from './mark/annotations.js';
import {hasWrites} from './remove/removal.js';
import type {CountWrite, Removal} from './remove/types.js';
import {methodFor, type Replacement, surgeOf} from './replace/replacement.js';

export type Operation = 'mark' | 'unmark' | 'remove' | 'replace';

export const WAITS = ['gone', 'deleting', 'none'] as const;
export type Wait = (typeof WAITS)[number];

export interface Waiting {
  readonly wait: Wait;
  /** In milliseconds, for each wait. */
  readonly timeout: number | undefined;
}

export type MachineOperation = 'mark' | 'unmark' | 'note' | 'clear-note' | 'hold' | 'delete' | 'release';

/**
 * `unknown`: it was sent, and the API server neither confirmed nor refused it.
 * `not-needed`: someone else had done it meanwhile.
 */
export type WriteState = 'not-done' | 'done' | 'not-needed' | 'unknown';

export type Write = {readonly state: WriteState} & (
  {readonly operation: MachineOperation; readonly machine: Machine} | ({readonly operation: 'scale'} & CountWrite)
);

/** Sets or clears marks that each stand alone: one that fails does not stop or undo the others. */
export interface EditMarksStep {
  readonly type: 'edit-marks';
  readonly operation: MarkOperation;
  readonly edits: readonly MarkEdit[];
}

/** Marks all of a group's named Machines, or none: they are taken back if the run ends before the count falls. */
export interface MarkVictimsStep {
  readonly type: 'mark-victims';
  readonly removal: Removal;
}

/** Looks again, and lowers the count if the same Machines would still go. */
export interface LowerCountStep {
  readonly type: 'lower-count';
  readonly removal: Removal;
}

/** Puts the hold on a group's named Machines, looks again, and deletes them. Until then all of it can be taken back. */
export interface DeleteHeldStep {
  readonly type: 'delete-held';
  readonly removal: Removal;
}

/** Lowers the count once the controller has seen the deletions, and takes the hold off once it has seen the count. */
export interface ReleaseHeldStep extends Pick<Waiting, 'timeout'> {
  readonly type: 'release-held';
  readonly removal: Removal;
}

/** Follows the Machines of every group whose count has fallen, even if a step before it failed. */
export interface WatchStep extends Waiting {
  readonly type: 'watch';
  readonly removals: readonly Removal[];
}

/** Plans these Machines' removal afresh at their turn, carries it out and waits. */
export interface RemoveBatchStep extends Waiting {
  readonly type: 'remove-batch';
  readonly batch: Removal;
}

/** Gets new Machines in the place of one batch, by whichever way its Replacement says. */
export interface ReplaceBatchStep extends Waiting {
  readonly type: 'replace-batch';
  readonly replacement: Replacement;
  /** Empty if an earlier run has seen its batch go, and only the successors are left to wait for. */
  readonly machines: readonly Machine[];
  /** The first Machine of the batch after this one. */
  readonly next: Machine | undefined;
  /** How many Machines are done once this batch is, and in the end. */
  readonly tally: {readonly done: number; readonly total: number};
}

/** Clears the bookmarks of this run, and these of an earlier one, except on Machines that were replaced. */
export interface ClearNotesStep {
  readonly type: 'clear-notes';
  readonly bookmarks: readonly Machine[];
  readonly replaced: readonly Machine[];
}

export type Step =
  | EditMarksStep
  | MarkVictimsStep
  | LowerCountStep
  | DeleteHeldStep
  | ReleaseHeldStep
  | WatchStep
  | RemoveBatchStep
  | ReplaceBatchStep
  | ClearNotesStep;

export interface WritePlan {
  readonly operation: Operation;
  readonly snapshot: Snapshot;
  readonly named: readonly Machine[];
  /** The names that an earlier run has seen to. */
  readonly gone: readonly string[];
  /** Each group, as it would be afterwards. */
  readonly plans: readonly Plan[];
  readonly steps: readonly Step[];
  readonly writes: readonly Write[];
  /** With any of these, no step is taken. */
  readonly refusals: readonly Finding[];
  /** Why a write that normally deletes nothing needs the user's consent. */
  readonly risks: readonly Finding[];
  /** About the write itself. The Plans have their own. */
  readonly findings: readonly Finding[];
  /** What its checks needed, beyond the Plans, and could not read. */
  readonly unchecked?: readonly string[];
  /** Set if it goes by marks only because the server refused the dry run of a deletion. */
  readonly deletionRefusal?: string | undefined;
}

type Optional = 'gone' | 'risks' | 'findings';

export function writePlan(parts: Omit<WritePlan, 'writes' | Optional> & Partial<Pick<WritePlan, Optional>>): WritePlan {
  return {gone: [], risks: [], findings: [], ...parts, writes: parts.steps.flatMap(writesOf)};
}

export function pendingWrites({writes}: WritePlan): Write[] {
  return writes.filter(({state}) => state === 'not-done');
}

export function scaleWrite({group, named, field, count}: CountWrite, state: WriteState = 'not-done'): Write {
  return {operation: 'scale', group, named, field, count, state};
}

/** The steps that write, for one group. */
export function writeSteps(removal: Removal, {timeout}: Waiting): Step[] {
  if (!hasWrites(removal)) return [];
  return removal.whyByMarks
    ? [
        {type: 'mark-victims', removal},
        {type: 'lower-count', removal},
      ]
    : [
        {type: 'delete-held', removal},
        {type: 'release-held', removal, timeout},
      ];
}

function writesOf(step: Step): Write[] {
  const each = (operation: MachineOperation, machines: readonly Machine[], state: WriteState = 'not-done'): Write[] =>
    machines.map((machine) => ({operation, machine, state}));
  const toEdit = (edits: readonly MarkEdit[]): Machine[] => edits.filter(isWrite).map(({machine}) => machine);

  const [living, toRelease] = [
    (one: Machine): boolean => !isDeleting(one),
    (one: Machine): boolean => !isDeleting(one) || isHeld(one),
  ];
  const holding = (named: readonly Machine[]): Write[] => [
    ...each('hold', named.filter(living)),
    ...each('delete', named.filter(living)),
  ];
  const releasing = (named: readonly Machine[]): Write[] => each('release', named.filter(toRelease));
  const lowering = (removal: Removal): Write[] => (removal.scales ? [scaleWrite(removal)] : []);

  switch (step.type) {
    case 'edit-marks':
      return each(step.operation, toEdit(step.edits));
    case 'mark-victims':
      return each('mark', toEdit(step.removal.edits));
    case 'lower-count':
      return lowering(step.removal);
    case 'delete-held':
      return holding(step.removal.named);
    case 'release-held':
      return [...lowering(step.removal), ...releasing(step.removal.named)];
    case 'remove-batch':
      return writeSteps(step.batch, step).flatMap(writesOf);
    case 'replace-batch': {
      const {replacement, machines} = step;
      const [alive, isAnyHeld] = [machines.filter(living), machines.some(isHeld)];
      if (alive.length === 0 && !isAnyHeld) return [];
      if (methodFor(replacement, machines) === 'delete') return [...each('note', alive), ...each('delete', alive)];
      const {up, down} = surgeOf(replacement, machines);
      const isRaised = replacement.field?.replicas !== replacement.replicas && machines === replacement.batches[0];
      if (alive.length === 0) return [...(isRaised ? [scaleWrite(down)] : []), ...releasing(machines)];
      const first = isRaised ? 'not-needed' : 'not-done';
      const last = replacement.whyByMarks
        ? [...each('mark', alive), scaleWrite(down)]
        : [...holding(machines), scaleWrite(down), ...releasing(machines)];
      return [...each('note', alive, first), scaleWrite(up, first), ...last];
    }
    default:
      return [];
  }
}

/** How each group's Machines are replaced. Empty for any other operation. */
export function replacementsIn({steps}: WritePlan): Replacement[] {
  return [...new Set(steps.flatMap((step) => (step.type === 'replace-batch' ? step.replacement : [])))];
}

/** Each removal that the plan makes, by itself or to end a surge. */
export function waysIn({steps}: WritePlan): Pick<Removal, 'group' | 'named' | 'whyByMarks'>[] {
  return steps.flatMap((step) =>
    'removal' in step ? step.removal : 'batch' in step ? step.batch : 'replacement' in step ? step.replacement : [],
  );
}

/** What a user agrees to, as text to compare. If it differs when the writes are due, they must be asked again. */
export function fingerprint(plan: WritePlan): string {
  const target = (write: Write): unknown[] =>
    write.operation === 'scale' ? [write.field?.object.uid, write.field?.path, write.count] : [write.machine.uid];
  const outcome = ({replicas, ownership, machines}: Plan): unknown[] => [
    replicas,
    ownership.owner,
    withFate(machines, 'deleting', 'delete', 'maybe')
      .map(({uid, fate}) => uid + fate)
      .sort(),
  ];
  return JSON.stringify([
    [...uidsOf(plan.named)].sort(),
    pendingWrites(plan)
      .map((write) => JSON.stringify([write.operation, ...target(write)]))
      .sort(),
    plan.plans.map(outcome),
    [...plan.risks, ...plan.findings].map(({code}) => code).sort(),
  ]);
}
