import {changeMarks} from '../actions/mark.js';
import {removeMachines} from '../actions/remove.js';
import {replaceMachines, type ReplaceRequest} from '../actions/replace.js';
import type {Session} from '../actions/session.js';
import type {RunHooks} from '../actions/step.js';
import {machineArguments} from '../advice/commands.js';
import {essenceOfMarks, essenceOfRemoval, essenceOfReplacement} from '../operations/consent.js';
import type {RemovalResult} from '../operations/removal/removal-result.js';
import type {RemovalRequest} from '../operations/removal/removal.js';
import {resultLine} from '../output/mark-views.js';
import {accountOf, progressLine} from '../output/removal-views.js';
import {parseSelection} from '../plan/targets/parse-selection.js';
import {UserError} from '../util/errors.js';
import {counted} from '../util/words.js';
import {type Backend, removalRequest} from './backend.js';
import type {Proposal} from './proposal.js';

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
    const {operation} = proposal;
    if (operation === 'mark' || operation === 'unmark') return await mark(proposal, operation, session);
    return reportOf(await (operation === 'remove' ? remove : replace)(proposal, session, backend, watch));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return {outcome: 'failed', summary: error.message, details: [error.nextStep]};
  }
}

async function mark(
  {machines, essence, reason}: Proposal,
  operation: 'mark' | 'unmark',
  session: Session,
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

function termsOf({machines, reason}: Proposal, backend: Backend): Omit<ReplaceRequest, 'noSurge'> & RemovalRequest {
  const {drainFeed: feed, drainCheck} = backend;
  return {
    ...removalRequest({...backend, reason}),
    selection: parseSelection(machineArguments(machines)),
    drain: feed && drainCheck === 'refuse' ? {feed, check: 'refuse'} : undefined,
    wait: 'gone',
    timeout: undefined,
  };
}

function statusHooks(onStatus: Watch['onStatus']): RunHooks {
  return {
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
}

function remove(
  proposal: Proposal,
  session: Session,
  backend: Backend,
  {onWritten, onStatus}: Watch,
): Promise<RemovalResult> {
  return removeMachines(session, termsOf(proposal, backend), {
    ...statusHooks(onStatus),
    review: (plan) => Promise.resolve(essenceOfRemoval(plan) === proposal.essence),
    onWritten,
  });
}

/** It writes until its last batch, so no other write is let in before it ends. */
function replace(proposal: Proposal, session: Session, backend: Backend, {onStatus}: Watch): Promise<RemovalResult> {
  return replaceMachines(
    session,
    {...termsOf(proposal, backend), noSurge: proposal.noSurge},
    {
      ...statusHooks(onStatus),
      review: (plan) => Promise.resolve(essenceOfReplacement(plan) === proposal.essence),
    },
  );
}

function reportOf(result: RemovalResult): Report {
  const {verdict, message, refusals, next, backOut, operation} = result;
  if (verdict === 'declined') return {outcome: 'changed'};
  if (verdict === 'gone' || verdict === 'dry-run') return {outcome: 'done', summary: message, details: []};
  const details = [
    ...refusals.map((refusal) => refusal.message),
    ...accountOf(result),
    ...(next ? [`Next: ${next}`] : []),
    ...(backOut ? [`To back out: ${backOut}`] : []),
  ];
  return {
    outcome: 'failed',
    summary: `${verdict === 'diverged' ? 'The outcome differs from the plan' : `The ${operation ? 'replacement' : 'removal'} was ${verdict === 'failed' ? 'cut short' : verdict}`}: ${message}`,
    details,
  };
}
