import {changeMarks} from '../actions/mark.js';
import {removeMachines} from '../actions/remove.js';
import type {Session} from '../actions/session.js';
import {machineArguments} from '../advice/commands.js';
import {essenceOfMarks, essenceOfRemoval} from '../operations/consent.js';
import {resultLine} from '../output/mark-views.js';
import {accountOf, progressLine} from '../output/removal-views.js';
import {parseSelection} from '../plan/targets/parse-selection.js';
import {UserError} from '../util/errors.js';
import {counted} from '../util/words.js';
import type {Backend} from './backend.js';
import {removalRequest, type Proposal} from './proposal.js';

export type Report =
  | {readonly outcome: 'done' | 'failed'; readonly summary: string; readonly details: readonly string[]}
  /** A fresh read gave another plan than the one that was confirmed, so nothing was written. */
  | {readonly outcome: 'changed'};

export interface Watch {
  readonly onWritten: () => void;
  readonly onStatus: (text: string) => void;
}

/** Runs the command's own action, which reads afresh, and lets it write only what was confirmed. */
export async function carryOut(proposal: Proposal, session: Session, backend: Backend, watch: Watch): Promise<Report> {
  try {
    return await (proposal.operation === 'remove'
      ? remove(proposal, session, backend, watch)
      : mark(proposal, proposal.operation, session, backend));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return {outcome: 'failed', summary: error.message, details: [error.nextStep]};
  }
}

async function mark(
  {machines, essence}: Proposal,
  operation: 'mark' | 'unmark',
  session: Session,
  {reason}: Backend,
): Promise<Report> {
  const selection = parseSelection(machineArguments(machines));
  const result = await changeMarks(
    session,
    {operation, selection, reason},
    {review: (plan) => Promise.resolve(essenceOfMarks(plan) === essence)},
  );
  if (result.verdict === 'declined') return {outcome: 'changed'};
  const lines = result.machines.map((machine) => resultLine(machine, result));
  if (result.verdict !== 'done')
    return {
      outcome: 'failed',
      summary: `Could not ${operation} every Machine.`,
      details: [...lines, ...(result.next ? [`To finish: ${result.next}`] : [])],
    };
  const dryRun = session.dryRun === 'none' ? '' : ` (${session.dryRun} dry run)`;
  return {
    outcome: 'done',
    summary: lines.length === 1 ? lines.join() : `${counted(lines.length, 'Machine')} ${operation}ed${dryRun}`,
    details: [],
  };
}

async function remove(
  {machines, essence}: Proposal,
  session: Session,
  backend: Backend,
  {onWritten, onStatus}: Watch,
): Promise<Report> {
  const selection = parseSelection(machineArguments(machines));
  const result = await removeMachines(
    session,
    {
      ...removalRequest(backend),
      selection,
      drain:
        backend.drainFeed && backend.drainCheck === 'refuse' ? {feed: backend.drainFeed, check: 'refuse'} : undefined,
      wait: 'gone',
      timeout: undefined,
    },
    {
      review: (plan) => Promise.resolve(essenceOfRemoval(plan) === essence),
      onWritten,
      onProgress: (progress) =>
        onStatus(
          progress
            .filter(({state}) => state !== 'gone')
            .map(progressLine)
            .join('; '),
        ),
    },
  );
  const {verdict, message, refusals, next} = result;
  if (verdict === 'declined') return {outcome: 'changed'};
  if (verdict === 'gone' || verdict === 'dry-run') return {outcome: 'done', summary: message, details: []};
  const details = [
    ...refusals.map((refusal) => refusal.message),
    ...accountOf(result),
    ...(next ? [`Next: ${next}`] : []),
  ];
  return {
    outcome: 'failed',
    summary: `${verdict === 'diverged' ? 'The outcome differs from the plan' : `The removal was ${verdict === 'failed' ? 'cut short' : verdict}`}: ${message}`,
    details,
  };
}
