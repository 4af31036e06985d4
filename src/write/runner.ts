/** The one path from a WritePlan to the cluster: rehearse, ask, take the steps, give the verdict. */
import {type DryRun, inSequence, suggest, type Suggestion} from '../model/suggestions.js';
import {UserError} from '../util/errors.js';
import {caveatOf} from './drain-check.js';
import {Journal} from './journal.js';
import {editMarks} from './mark/steps/edit-marks.js';
import {Recorder} from './record.js';
import {deleteHeld} from './remove/steps/delete-held.js';
import {lowerCount} from './remove/steps/lower-count.js';
import {markVictims} from './remove/steps/mark-victims.js';
import {releaseHeld} from './remove/steps/release-held.js';
import {removeBatch} from './remove/steps/remove-batch.js';
import {watch} from './remove/steps/watch.js';
import {clearNotes} from './replace/steps/notes.js';
import {replaceBatch} from './replace/steps/replace-batch.js';
import type {Session} from './session.js';
import {type Outcome, type RunHooks, type StepHandler, Stop, type WriteRun} from './step.js';
import type {Step, WritePlan} from './write-plan.js';

const HANDLERS: {readonly [Type in Step['type']]: StepHandler<Extract<Step, {type: Type}>>} = {
  'edit-marks': editMarks,
  'mark-victims': markVictims,
  'lower-count': lowerCount,
  'delete-held': deleteHeld,
  'release-held': releaseHeld,
  watch,
  'remove-batch': removeBatch,
  'replace-batch': replaceBatch,
  'clear-notes': clearNotes,
};

const handlerOf = ({type}: Step): StepHandler<Step> => HANDLERS[type];

const UNWRITTEN = 'Nothing was written.';

export interface WriteResult extends Required<Outcome> {
  readonly plan: WritePlan;
  readonly journal: Journal;
  readonly dryRun: DryRun;
  /** Undefined if the Machines are of several. */
  readonly namespace: string | undefined;
  /** The command that carries on, or after a divergence the one that shows where things stand. */
  readonly next?: Suggestion | undefined;
}

export async function runWrite(plan: WritePlan, session: Session, hooks: RunHooks): Promise<WriteResult> {
  const journal = new Journal(plan, hooks.onWrite);
  const run: WriteRun = {
    session,
    journal,
    hooks,
    recorder: new Recorder(session, hooks.onNotice),
    take: (steps) => take(steps, run),
  };
  const {verdict, message, refusals = []} = await carryThrough(plan, run);
  const [only, another] = new Set(plan.named.map(({namespace}) => namespace));
  const namespace = session.namespace ?? (another ? undefined : only);
  const next =
    verdict === 'diverged' ? inSequence(plan.plans.map(({group}) => suggest('explain', [group]))) : undefined;
  return {verdict, message, refusals, plan, journal, dryRun: session.dryRun, namespace, next};
}

/** It stopped before its end, and the same command can carry on. */
export function wasCutShort({verdict}: Outcome): boolean {
  return ['failed', 'timed-out', 'interrupted'].includes(verdict);
}

/** The user is asked once the guards and the rehearsal have passed. A dry run ends before that. */
async function carryThrough(plan: WritePlan, run: WriteRun): Promise<Outcome> {
  const [{refusals, steps}, {dryRun}] = [plan, run.session];
  if (refusals.length > 0) return {verdict: 'refused', message: UNWRITTEN, refusals};
  if (dryRun !== 'none') run.hooks.onDryRun?.(plan);
  try {
    for (const step of steps) await handlerOf(step).rehearse?.(step, run);
    const caveat = caveatOf(plan);
    const lead = caveat ? `The safety checks that could run pass.${caveat}` : 'All safety checks pass.';
    if (dryRun !== 'none') return {verdict: 'dry-run', message: `${lead} Nothing was written (${dryRun} dry run).`};
    if (!(await run.hooks.review(plan))) return {verdict: 'declined', message: UNWRITTEN};
  } catch (error) {
    return outcomeOf(error, run);
  }

  return take(steps, run);
}

async function take(steps: readonly Step[], run: WriteRun): Promise<Outcome> {
  const {failure, last} = await write(
    steps.filter(({type}) => type !== 'watch'),
    run,
  );
  const watching = steps.find((step) => step.type === 'watch');
  if (
    failure &&
    (failure.verdict === 'interrupted' ||
      failure.verdict === 'diverged' ||
      !watching?.removals.some((one) => run.journal.counts.has(one) && run.journal.underWay.has(one)))
  )
    return failure;
  if (failure) run.hooks.onSetback?.(failure, run.journal.snapshot);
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
async function write(steps: readonly Step[], run: WriteRun): Promise<{failure?: Outcome; last?: Outcome | undefined}> {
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

function outcomeOf(error: unknown, {session}: WriteRun): Outcome {
  if (error instanceof Stop) return error;
  if (session.signal?.aborted) return {verdict: 'interrupted', message: 'Interrupted.'};
  if (error instanceof UserError) return {verdict: 'failed', message: `${error.message} ${error.nextStep}`.trim()};
  throw error;
}
