import type {Finding} from '../../model/findings.js';
import type {Verdict, Write} from '../../operations/removal/removal-result.js';

/** Every write of a run, and how far it got. */
export class Journal {
  private readonly entries = new Map<string, Write>();

  constructor(private readonly onDone?: (write: Write) => void) {}

  get writes(): Write[] {
    return [...this.entries.values()];
  }

  /** `key` tells apart the counts of two groups that one topology holds. */
  record(write: Write, key: string = write.name): void {
    this.entries.set(`${write.operation} ${write.kind} ${key}`, write);
    if (write.state === 'done') this.onDone?.(write);
  }
}

/** Ends a run early, with its verdict. */
export class Stop extends Error {
  constructor(
    readonly verdict: Verdict,
    message: string,
    readonly refusals: readonly Finding[] = [],
  ) {
    super(message);
  }
}
