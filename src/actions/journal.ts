import type {Forecast} from '../drain/types.js';
import type {Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {progressOf} from '../operations/removal/progress.js';
import type {MachineProgress, Write} from '../operations/removal/removal-result.js';
import type {Removal} from '../operations/removal/removal.js';
import {type CountWrite, markWrite, scaleWrite} from '../operations/removal/writes.js';
import type {MarkOutcome} from './write-mark.js';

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
  backOut: string | undefined;
  /** By uid, the Machines that were given a bookmark. */
  readonly bookmarks = new Map<string, Machine>();

  constructor(private readonly onDone?: (write: Write) => void) {}

  get writes(): Write[] {
    return [...this.entries.values()];
  }

  recordMark(operation: Exclude<Write['operation'], 'scale'>, machine: Machine, state: Write['state']): void {
    this.record(`${operation} ${machine.uid}`, markWrite(operation, machine, state));
  }

  recordOutcomes(operation: Exclude<Write['operation'], 'scale'>, outcomes: readonly MarkOutcome[]): void {
    for (const outcome of outcomes) this.recordMark(operation, outcome.machine, stateOf(outcome));
  }

  /** By group and Machines, as one object can hold the counts of several groups, and batches repeat a count. */
  recordCount(removal: CountWrite, state: Write['state']): void {
    this.record(
      `scale ${removal.group.uid} ${removal.named.map(({uid}) => uid).sort()[0] ?? ''} ${removal.count.to}`,
      scaleWrite(removal, state),
    );
  }

  observe(snapshot: Snapshot, machines: readonly Machine[]): MachineProgress[] {
    return machines.map((machine) => {
      const progress = progressOf(snapshot, machine, this.forecasts.get(machine.uid));
      this.progress.set(machine.uid, progress);
      return progress;
    });
  }

  private record(key: string, write: Write): void {
    const isNews = write.state === 'done' && this.entries.get(key)?.state !== 'done';
    this.entries.set(key, write);
    if (isNews) this.onDone?.(write);
  }
}

export function stateOf({result, mayHaveLanded}: MarkOutcome): Write['state'] {
  if (result === 'marked' || result === 'unmarked') return 'done';
  if (result === 'failed' || result === 'not-attempted') return mayHaveLanded ? 'unknown' : 'not-done';
  return 'not-needed';
}
