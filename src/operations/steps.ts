/** An operation as a list of steps. `actions/runner.ts` carries them out. */
import type {Finding} from '../model/findings.js';
import type {MarkEdit, MarkOperation} from './marks/edits.js';
import type {MarkPlan} from './marks/mark-plan.js';
import type {RemovalPlan} from './removal/removal-plan.js';
import type {Wait} from './removal/removal-result.js';
import {writeCount, type Removal} from './removal/removal.js';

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
export interface WatchStep {
  readonly type: 'watch';
  readonly removals: readonly Removal[];
  readonly wait: Wait;
  /** In milliseconds. */
  readonly timeout: number | undefined;
}

export type Step = EditMarksStep | MarkVictimsStep | LowerCountStep | WatchStep;

export interface Operation {
  /** With any of these, no step is taken. */
  readonly refusals: readonly Finding[];
  readonly steps: readonly Step[];
}

export function markingOperation({operation, edits, refusals}: MarkPlan): Operation {
  return {refusals, steps: [{type: 'edit-marks', operation, edits}]};
}

export function removalOperation(
  {groups, refusals}: RemovalPlan,
  {wait, timeout}: Pick<WatchStep, 'wait' | 'timeout'>,
): Operation {
  const writes = groups
    .filter((removal) => writeCount(removal) > 0)
    .flatMap((removal): Step[] => [
      {type: 'mark-victims', removal},
      {type: 'lower-count', removal},
    ]);
  return {refusals, steps: [...writes, {type: 'watch', removals: groups, wait, timeout}]};
}
