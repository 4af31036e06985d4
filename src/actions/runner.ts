/** The one path from an operation to the cluster: rehearse, ask, take the steps, give the verdict. */
import type {Operation, Step} from '../operations/steps.js';
import {UserError} from '../util/errors.js';
import {Stop, type Outcome, type Run, type StepHandler} from './step.js';
import {editMarks} from './steps/edit-marks.js';
import {lowerCount} from './steps/lower-count.js';
import {markVictims} from './steps/mark-victims.js';
import {watch} from './steps/watch.js';

const HANDLERS: {readonly [Type in Step['type']]: StepHandler<Extract<Step, {type: Type}>>} = {
  'edit-marks': editMarks,
  'mark-victims': markVictims,
  'lower-count': lowerCount,
  watch,
};

const handlerOf = ({type}: Step): StepHandler<Step> => HANDLERS[type];

const UNWRITTEN = 'Nothing was written.';

/** `approve` is asked once the guards and the rehearsal have passed. A dry run ends before that. */
export async function runOperation(
  {refusals, steps}: Operation,
  run: Run,
  approve: () => Promise<boolean>,
): Promise<Outcome> {
  const {dryRun} = run.session;
  for (const step of steps) handlerOf(step).declare?.(step, run.journal);
  if (refusals.length > 0) return {verdict: 'refused', message: UNWRITTEN, refusals};
  try {
    for (const step of steps) await handlerOf(step).rehearse?.(step, run);
    if (dryRun !== 'none')
      return {verdict: 'dry-run', message: `The guards pass. Nothing was written (${dryRun} dry run).`};
    if (!(await approve())) return {verdict: 'declined', message: UNWRITTEN};
  } catch (error) {
    return outcomeOf(error, run);
  }

  const failure = await write(
    steps.filter(({type}) => type !== 'watch'),
    run,
  );
  const watching = steps.find(({type}) => type === 'watch');
  if (
    failure &&
    (failure.verdict === 'interrupted' ||
      failure.verdict === 'diverged' ||
      ![...run.journal.counts.values()].includes('fallen'))
  )
    return failure;
  if (failure) run.hooks.onSetback?.(failure);
  const seen =
    watching &&
    (await handlerOf(watching)
      .perform(watching, run)
      .catch((error: unknown) => outcomeOf(error, run)));
  if (!failure || !seen) return failure ?? seen ?? {verdict: 'written', message: ''};
  // What became of the Machines that are under way can be graver than the failure.
  const verdict = seen.verdict === 'diverged' || seen.verdict === 'interrupted' ? seen.verdict : failure.verdict;
  return {verdict, message: `${failure.message} ${seen.message}`, refusals: failure.refusals ?? []};
}

/** Returns the failure, if there is one, after undoing all that can safely be undone. */
async function write(steps: readonly Step[], run: Run): Promise<Outcome | undefined> {
  const begun: Step[] = [];
  try {
    for (const step of steps) {
      begun.unshift(step);
      await handlerOf(step).perform(step, run);
    }
    return undefined;
  } catch (error) {
    for (const step of begun) await handlerOf(step).undo?.(step, run);
    return outcomeOf(error, run);
  }
}

function outcomeOf(error: unknown, {session}: Run): Outcome {
  if (error instanceof Stop) return error;
  if (session.signal?.aborted) return {verdict: 'interrupted', message: 'Interrupted.'};
  if (error instanceof UserError) return {verdict: 'failed', message: `${error.message} ${error.nextStep}`.trim()};
  throw error;
}
