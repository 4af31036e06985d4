/** What the runner and the code for each type of step share. */
import type {Finding} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import type {Group} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Journal} from './journal.js';
import type {MachineProgress} from './progress.js';
import type {Recorder} from './record.js';
import type {Session} from './session.js';
import type {Step, Write, WritePlan} from './write-plan.js';

export type Verdict =
  | 'gone'
  | 'deleting'
  | 'written'
  | 'dry-run'
  | 'refused'
  | 'declined'
  | 'failed'
  | 'diverged'
  | 'timed-out'
  | 'interrupted';

export interface Outcome {
  readonly verdict: Verdict;
  readonly message: string;
  readonly refusals?: readonly Finding[];
}

export function hasSucceeded({verdict}: Outcome): boolean {
  return ['gone', 'deleting', 'written'].includes(verdict);
}

/** Ends a run early. */
export class Stop extends Error implements Outcome {
  constructor(
    readonly verdict: Verdict,
    message: string,
    readonly refusals: readonly Finding[] = [],
  ) {
    super(message);
  }
}

export function refuseIfAny(refusals: readonly Finding[], {group}: {readonly group: Group}): void {
  if (refusals.length > 0) throw new Stop('refused', `${targetName(group)} changed after the plan was made.`, refusals);
}

export interface RunHooks {
  /** Sees a plan that passed the guards and the server's dry run, and says whether to go ahead. */
  readonly review: (plan: WritePlan) => Promise<boolean>;
  /** Sees the plan of a dry run that passed the guards, for which nobody is asked. */
  readonly onDryRun?: (plan: WritePlan) => void;
  readonly onWrite?: (write: Write) => void;
  readonly onNotice?: (text: string) => void;
  /** A line on how far a replacement has got. */
  readonly onStatus?: (text: string) => void;
  readonly onMarks?: (done: number, total: number) => void;
  /** The writes are over. `changes` are those left to someone else. */
  readonly onWritten?: (changes: readonly string[]) => void;
  /** A step has failed, and the run goes on only to watch what is under way. */
  readonly onSetback?: (outcome: Outcome, snapshot: Snapshot) => void;
  /** `problem` says why the progress may be out of date. */
  readonly onProgress?: (machines: readonly MachineProgress[], problem: string | undefined) => void;
}

export interface WriteRun {
  readonly session: Session;
  readonly journal: Journal;
  readonly hooks: RunHooks;
  readonly recorder: Recorder;
  /** Takes steps that could be planned only at their turn. They were rehearsed and agreed to as part of the step that makes them. */
  readonly take: (steps: readonly Step[]) => Promise<Outcome>;
}

export interface StepHandler<S extends Step> {
  /** Sends its writes as dry runs, so that a missing permission or a webhook's denial shows before anything is changed. */
  rehearse?(step: S, run: WriteRun): Promise<void>;
  perform(step: S, run: WriteRun): Promise<Outcome | void>;
  /** Called if this step or a later write fails. It is not interrupted, and reports through the journal. */
  undo?(step: S, run: WriteRun): Promise<void>;
}

/** For the clean-up, which Ctrl-C is there to start. */
export function uninterrupted(run: WriteRun): WriteRun {
  return {...run, session: {...run.session, signal: undefined}};
}

export function rehearsing(session: Session): Session {
  return session.dryRun === 'none' ? {...session, dryRun: 'server'} : session;
}

export function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new Stop('interrupted', 'Interrupted.'));
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort, {once: true});
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
