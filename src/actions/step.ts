/** What the runner and the code for each type of step share. */
import type {Finding} from '../model/findings.js';
import type {MachineProgress, Verdict, Write} from '../operations/removal/removal-result.js';
import type {Step} from '../operations/steps.js';
import type {Journal} from './journal.js';
import type {Recorder} from './record.js';
import type {Session} from './session.js';

export interface Outcome {
  readonly verdict: Verdict;
  readonly message: string;
  readonly refusals?: readonly Finding[];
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

export interface RunHooks {
  readonly onWrite?: (write: Write) => void;
  readonly onNotice?: (text: string) => void;
  /** A line on how far a replacement has got. */
  readonly onStatus?: (text: string) => void;
  readonly onMarks?: (done: number, total: number) => void;
  /** The writes are over. `changes` are those left to someone else. */
  readonly onWritten?: (changes: readonly string[]) => void;
  /** A step has failed, and the run goes on only to watch what is under way. */
  readonly onSetback?: (outcome: Outcome) => void;
  /** `problem` says why the progress may be out of date. */
  readonly onProgress?: (machines: readonly MachineProgress[], problem: string | undefined) => void;
}

export interface Run {
  readonly session: Session;
  readonly journal: Journal;
  readonly hooks: RunHooks;
  readonly recorder: Recorder;
  /** Takes steps that could be planned only at their turn. They were rehearsed and agreed to as part of the step that makes them. */
  readonly take: (steps: readonly Step[]) => Promise<Outcome>;
}

export interface StepHandler<S extends Step> {
  /** Enters its writes in the journal, as not done. */
  declare?(step: S, journal: Journal): void;
  /** Sends its writes as dry runs, so that a missing permission or a webhook's denial shows before anything is changed. */
  rehearse?(step: S, run: Run): Promise<void>;
  perform(step: S, run: Run): Promise<Outcome | void>;
  /** Called if this step or a later write fails. It is not interrupted, and reports through the journal. */
  undo?(step: S, run: Run): Promise<void>;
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
