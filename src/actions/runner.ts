/** The one path from an operation to the cluster: rehearse, ask, take the steps, give the verdict. */
import type {Operation, Step} from '../operations/steps.js';
import {UserError} from '../util/errors.js';
import {Recorder} from './record.js';
import {type Outcome, type Run, type StepHandler, Stop} from './step.js';
import {editMarks} from './steps/edit-marks.js';
import {lowerCount} from './steps/lower-count.js';
import {markVictims} from './steps/mark-victims.js';
import {removeBatch} from './steps/remove-batch.js';
import {clearNotes} from './steps/replace/notes.js';
import {replaceBatch} from './steps/replace/replace-batch.js';
import {watch} from './steps/watch.js';

const HANDLERS: {readonly [Type in Step['type']]: StepHandler<Extract<Step, {type: Type}>>} = {
  'edit-marks': editMarks,
  'mark-victims': markVictims,
  'lower-count': lowerCount,
  watch,
  'remove-batch': removeBatch,
  'replace-batch': replaceBatch,
  'clear-notes': clearNotes,
};

const handlerOf = ({type}: Step): StepHandler<Step> => HANDLERS[type];

const UNWRITTEN = 'Nothing was written.';

/** `approve` is asked once the guards and the rehearsal have passed. A dry run ends before that. */
export async function runOperation(
  {refusals, steps}: Operation,
  setting: Pick<Run, 'session' | 'journal' | 'hooks'>,
  approve: () => Promise<boolean>,
): Promise<Outcome> {
  const run: Run = {
    ...setting,
    recorder: new Recorder(setting.session, setting.hooks.onNotice),
    take: (inner) => take(inner, run),
  };
  const {dryRun} = run.session;
  for (const step of steps) handlerOf(step).declare?.(step, run.journal);
  if (refusals.length > 0) return {verdict: 'refused', message: UNWRITTEN, refusals};
  try {
    for (const step of steps) await handlerOf(step).rehearse?.(step, run);
    if (dryRun !== 'none')
      return {verdict: 'dry-run', message: `All safety checks pass. Nothing was written (${dryRun} dry run).`};
    if (!(await approve())) return {verdict: 'declined', message: UNWRITTEN};
  } catch (error) {
    return outcomeOf(error, run);
  }

  return take(steps, run);
}

async function take(steps: readonly Step[], run: Run): Promise<Outcome> {
  const {failure, last} = await write(
    steps.filter(({type}) => type !== 'watch'),
    run,
  );
  const watching = steps.find((step) => step.type === 'watch');
  if (
    failure &&
    (failure.verdict === 'interrupted' ||
      failure.verdict === 'diverged' ||
      !watching?.removals.some((one) => run.journal.counts.get(one) === 'fallen'))
  )
    return failure;
  if (failure) run.hooks.onSetback?.(failure);
  const seen =
    watching &&
    (await handlerOf(watching)
      .perform(watching, run)
      .catch((error: unknown) => outcomeOf(error, run)));
  if (!failure || !seen) return failure ?? seen ?? last ?? {verdict: 'written', message: ''};
  // What became of the Machines that are under way can be graver than the failure.
  const verdict = seen.verdict === 'diverged' || seen.verdict === 'interrupted' ? seen.verdict : failure.verdict;
  return {verdict, message: `${failure.message} ${seen.message}`, refusals: failure.refusals ?? []};
}

/** After a failure it undoes all that can safely be undone. `last` is the last outcome that a step gave. */
async function write(steps: readonly Step[], run: Run): Promise<{failure?: Outcome; last?: Outcome | undefined}> {
  const begun: Step[] = [];
  let last: Outcome | undefined;
  try {
    for (const step of steps) {
      begun.unshift(step);
      last = (await handlerOf(step).perform(step, run)) ?? last;
    }
    return {last};
  } catch (error) {
    for (const step of begun) await handlerOf(step).undo?.(step, run);
    return {failure: outcomeOf(error, run)};
  }
}

function outcomeOf(error: unknown, {session}: Run): Outcome {
  if (error instanceof Stop) return error;
  if (session.signal?.aborted) return {verdict: 'interrupted', message: 'Interrupted.'};
  if (error instanceof UserError) return {verdict: 'failed', message: `${error.message} ${error.nextStep}`.trim()};
  throw error;
}
