import type {Forecast} from '../drain/types.js';
import {type Machine, uidsOf} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Suggestion} from '../model/suggestions.js';
import type {MarkOutcome} from './mark/steps/write-marks.js';
import {type MachineProgress, progressOf} from './progress.js';
import type {CountWrite, Removal} from './remove/types.js';
import {type MachineOperation, scaleWrite, type Write, type WritePlan, type WriteState} from './write-plan.js';

/** What a run has done and seen so far. Every result is made from this. */
export class Journal {
  private readonly entries = new Map<string, Write>();
  /** By the Machine's uid. */
  readonly marks = new Map<string, MarkOutcome>();
  readonly forecasts = new Map<string, Forecast>();
  readonly progress = new Map<string, MachineProgress>();
  /** For each approved removal that passed its second look: as it stood then. */
  readonly underWay = new Map<Removal, Removal>();
  /** The removals whose count has fallen, or may have. Their marks must stay. */
  readonly counts = new Map<Removal, 'fallen' | 'in-doubt'>();

  /** For `replace`: the new Machines that have become Ready, and the way back while a count is raised. */
  readonly successors: string[] = [];
  backOut: Suggestion | undefined;
  /** By uid, the Machines that were given a bookmark. */
  readonly bookmarks = new Map<string, Machine>();

  /** As it was last seen. */
  snapshot: Snapshot;

  constructor(
    {snapshot, writes, plans, named, gone}: WritePlan,
    private readonly onDone?: (write: Write) => void,
  ) {
    this.snapshot = snapshot;
    for (const write of writes) this.record(write);
    for (const {uid, drain} of plans.flatMap(({machines}) => machines)) if (drain) this.forecasts.set(uid, drain);
    for (const name of gone) this.progress.set(name, {name, uid: null, state: 'gone', phase: null, heldBy: null});
    this.observe(snapshot, named);
  }

  get writes(): Write[] {
    return [...this.entries.values()];
  }

  recordMark(operation: MachineOperation, machine: Machine, state: WriteState): void {
    this.record({operation, machine, state});
  }

  /** Undefined if that write was never planned. */
  stateOf(operation: MachineOperation, uid: string): WriteState | undefined {
    return this.entries.get(`${operation} ${uid}`)?.state;
  }

  recordOutcomes(operation: MachineOperation, outcomes: readonly MarkOutcome[]): void {
    for (const outcome of outcomes) this.recordMark(operation, outcome.machine, stateOf(outcome));
  }

  recordCount(write: CountWrite, state: WriteState): void {
    this.record(scaleWrite(write, state));
  }

  observe(snapshot: Snapshot, machines: readonly Machine[]): MachineProgress[] {
    this.snapshot = snapshot;
    return machines.map((machine) => {
      const progress = progressOf(snapshot, machine, this.forecasts.get(machine.uid));
      this.progress.set(machine.uid, progress);
      return progress;
    });
  }

  private record(write: Write): void {
    // A count goes by its group and its Machines, as one object can hold those of several groups, and batches repeat a count.
    const key =
      write.operation === 'scale'
        ? `scale ${write.group.uid} ${[...uidsOf(write.named)].sort()[0] ?? ''} ${write.count.to}`
        : `${write.operation} ${write.machine.uid}`;
    const isNews = write.state === 'done' && this.entries.get(key)?.state !== 'done';
    this.entries.set(key, write);
    if (isNews) this.onDone?.(write);
  }
}

export function stateOf({result, mayHaveLanded}: MarkOutcome): WriteState {
  if (result === 'marked' || result === 'unmarked') return 'done';
  if (result === 'failed' || result === 'not-attempted') return mayHaveLanded ? 'unknown' : 'not-done';
  return 'not-needed';
}
