import {argumentFor} from '../model/suggestions.js';
import {markResultLines} from '../output/mark-views.js';
import {accountOf, progressLine} from '../output/removal-views.js';
import {nextStepOf, offer, type UserFlags} from '../output/suggestions.js';
import {parseSelection} from '../plan/targets/parse.js';
import {UserError} from '../util/errors.js';
import {counted} from '../util/words.js';
import {changeMarks} from '../write/mark/run.js';
import {removeMachines} from '../write/remove/run.js';
import {replaceMachines} from '../write/replace/run.js';
import type {WriteResult} from '../write/runner.js';
import type {Session} from '../write/session.js';
import type {RunHooks} from '../write/step.js';
import {fingerprint, type WritePlan} from '../write/write-plan.js';
import type {Backend} from './backend.js';
import {termsOf, type WriteRequest} from './confirmation.js';

export type Report =
  | {readonly outcome: 'done' | 'failed'; readonly summary: string; readonly details: readonly string[]}
  /** A fresh read gave another plan than the one that was confirmed, so nothing was written. */
  | ({readonly outcome: 'changed'} & Pick<WriteRequest, 'deletionRefusal'>);

export interface Watch {
  readonly onWritten: () => void;
  readonly onStatus: (text: string) => void;
}

/** Runs the command's own action, which reads afresh, and lets it write only what was confirmed. */
export async function carryOut(
  request: WriteRequest,
  confirmed: WritePlan,
  session: Session,
  backend: Backend,
  {onWritten, onStatus}: Watch,
): Promise<Report> {
  const {operation, reason, noSurge} = request;
  const flags = {...backend.flags, reason, 'no-surge': noSurge};
  const selection = parseSelection(request.machines.map(argumentFor));
  const terms = {
    ...termsOf(request, backend),
    selection,
    drainFeed: backend.drainFeed,
  };
  const hooks: RunHooks = {
    review: (plan) => Promise.resolve(fingerprint(plan) === fingerprint(confirmed)),
    onStatus,
    onNotice: onStatus,
    onProgress: (progress) =>
      onStatus(
        progress
          .filter(({state}) => state !== 'gone')
          .map(progressLine)
          .join('; '),
      ),
  };
  try {
    if (operation === 'remove')
      return removalReport(await removeMachines(session, terms, {...hooks, onWritten}), flags);
    // It writes until its last batch, so no other write is let in before it ends.
    if (operation === 'replace') return removalReport(await replaceMachines(session, terms, hooks), flags);
    return markReport(await changeMarks(session, {operation, selection, reason}, hooks), flags);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return {outcome: 'failed', summary: error.message, details: [nextStepOf(error, flags)]};
  }
}

function markReport(result: WriteResult, flags: UserFlags): Report {
  const {verdict, dryRun, journal, plan} = result;
  if (verdict === 'declined') return {outcome: 'changed'};
  const lines = markResultLines(result, flags);
  if (verdict !== 'written' && verdict !== 'dry-run') {
    const next = offer(result.next, journal, flags);
    return {
      outcome: 'failed',
      summary: `Could not ${plan.operation} every Machine.`,
      details: [...lines, ...(next ? [`To finish: ${next}`] : [])],
    };
  }
  const all = `${counted(lines.length, 'Machine')} ${plan.operation}ed${dryRun === 'none' ? '' : ` (${dryRun} dry run)`}`;
  return {outcome: 'done', summary: lines.length === 1 ? lines.join() : all, details: []};
}

function removalReport(result: WriteResult, flags: UserFlags): Report {
  const {verdict, message, refusals, journal, plan} = result;
  if (verdict === 'declined') return {outcome: 'changed', deletionRefusal: plan.deletionRefusal};
  if (verdict === 'gone' || verdict === 'dry-run') return {outcome: 'done', summary: message, details: []};
  const [next, backOut] = [result.next, journal.backOut].map((one) => offer(one, journal, flags));
  const details = [
    ...refusals.map((refusal) => refusal.message),
    ...accountOf(result),
    ...(next ? [`Next: ${next}`] : []),
    ...(backOut ? [`To back out: ${backOut}`] : []),
  ];
  const ending = `The ${plan.operation === 'replace' ? 'replacement' : 'removal'} was ${verdict === 'failed' ? 'cut short' : verdict}`;
  return {
    outcome: 'failed',
    summary: `${verdict === 'diverged' ? 'The outcome differs from the plan' : ending}: ${message}`,
    details,
  };
}
