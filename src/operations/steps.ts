/** An operation as a list of steps. `actions/runner.ts` carries them out. */
import type {Finding} from '../model/findings.js';
import type {Machine} from '../model/objects.js';
import {sumBy} from '../util/collections.js';
import type {MarkEdit, MarkOperation} from './marks/edits.js';
import type {MarkPlan} from './marks/mark-plan.js';
import type {RemovalPlan} from './removal/removal-plan.js';
import type {Wait} from './removal/removal-result.js';
import {type Removal, type RemovalRequest, writeCount} from './removal/removal.js';
import type {Replacement, ReplacementPlan} from './replacement/replacement.js';

export interface Waiting {
  readonly wait: Wait;
  /** In milliseconds, for each wait. */
  readonly timeout: number | undefined;
}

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

/** Follows the Machines of every group whose count has fallen, even if a step before it failed. */
export interface WatchStep extends Waiting {
  readonly type: 'watch';
  readonly removals: readonly Removal[];
}

/** Plans these Machines' removal afresh at their turn, carries it out and waits. */
export interface RemoveBatchStep extends Waiting {
  readonly type: 'remove-batch';
  readonly batch: Removal;
  readonly request: RemovalRequest;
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

export interface ClearNotesStep {
  readonly type: 'clear-notes';
  readonly plan: ReplacementPlan;
}

export type Step =
  EditMarksStep | MarkVictimsStep | LowerCountStep | WatchStep | RemoveBatchStep | ReplaceBatchStep | ClearNotesStep;

export interface Operation {
  /** With any of these, no step is taken. */
  readonly refusals: readonly Finding[];
  readonly steps: readonly Step[];
}

export function markingOperation({operation, edits, refusals}: MarkPlan): Operation {
  return {refusals, steps: [{type: 'edit-marks', operation, edits}]};
}

export function removalOperation({groups, refusals}: RemovalPlan, {wait, timeout}: Waiting): Operation {
  const batches = groups.flatMap((removal) =>
    (removal.batches ?? []).map((batch) => ({batch: {...removal, ...batch}, request: removal.request})),
  );
  // Only the last batch need not be seen to go.
  if (batches.length > 1)
    return {
      refusals,
      steps: batches.map((batch, index) => ({
        type: 'remove-batch',
        ...batch,
        timeout,
        wait: index < batches.length - 1 ? 'gone' : wait,
      })),
    };
  const writes = groups
    .filter((removal) => writeCount(removal) > 0)
    .flatMap((removal): Step[] => [
      {type: 'mark-victims', removal},
      {type: 'lower-count', removal},
    ]);
  return {refusals, steps: [...writes, {type: 'watch', removals: groups, wait, timeout}]};
}

export function replacementOperation(plan: ReplacementPlan, {wait, timeout}: Waiting): Operation {
  const turns = plan.groups.flatMap((replacement) => replacement.batches.map((machines) => ({replacement, machines})));
  const total = plan.gone.length + sumBy(turns, ({machines}) => machines.length);
  let done = plan.gone.length;
  const steps = turns.map((turn, index): Step => ({
    type: 'replace-batch',
    ...turn,
    next: turns.slice(index + 1).find(({machines}) => machines.length > 0)?.machines[0],
    tally: {done: (done += turn.machines.length), total},
    timeout,
    wait: index < turns.length - 1 ? 'gone' : wait,
  }));
  return {refusals: plan.refusals, steps: [...steps, {type: 'clear-notes', plan}]};
}
