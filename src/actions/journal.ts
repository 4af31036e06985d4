import type {Forecast} from '../drain/types.js';
import type {Inventory} from '../model/inventory.js';
import {targetName} from '../model/kinds.js';
import type {Machine} from '../model/objects.js';
import type {MarkOperation} from '../operations/marks/edits.js';
import {progressOf} from '../operations/removal/progress.js';
import type {MachineProgress, Write} from '../operations/removal/removal-result.js';
import type {Removal} from '../operations/removal/removal.js';
import {markWrite, scaleWrite} from '../operations/removal/writes.js';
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

  constructor(private readonly onDone?: (write: Write) => void) {}

  get writes(): Write[] {
    return [...this.entries.values()];
  }

  recordMark(operation: MarkOperation, machine: Machine, state: Write['state']): void {
    this.record(`${operation} ${machine.name}`, markWrite(operation, machine, state));
  }

  recordOutcomes(operation: MarkOperation, outcomes: readonly MarkOutcome[]): void {
    for (const outcome of outcomes) this.recordMark(operation, outcome.machine, stateOf(outcome));
  }

  /** By group, as one object can hold the counts of several. */
  recordCount(removal: Removal, state: Write['state']): void {
    this.record(`scale ${targetName(removal.group)}`, scaleWrite(removal, state));
  }

  observe(inventory: Inventory, machines: readonly Machine[]): MachineProgress[] {
    return machines.map((machine) => {
      const progress = progressOf(inventory, machine, this.forecasts.get(machine.uid));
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
