import {setTimeout as sleep} from 'node:timers/promises';
import pRetry from 'p-retry';
import {ApiError, hasStatus} from '../../kube/api-errors.js';
import {Inventory} from '../../model/inventory.js';
import {editFor, isWrite} from '../../operations/marks/edits.js';
import type {GroupRemoval, RemovalRequest} from '../../operations/removal/removal-plan.js';
import type {Write} from '../../operations/removal/removal-result.js';
import {countNow, mayTakeBack, recheck} from '../../operations/removal/second-look.js';
import {hasMovedOn, markWrite, scaleWrite} from '../../operations/removal/writes.js';
import {countPatch} from '../../owners/count-field.js';
import {UserError} from '../../util/errors.js';
import {writeMarks} from '../mark.js';
import {isInDoubt, patch} from '../patch.js';
import type {Session} from '../session.js';
import {ReplacedMachine, type MarkOutcome} from '../write-mark.js';
import {Stop, type Journal} from './journal.js';

/** The controller reads Machines and counts from separate caches. This is a margin, not a guarantee. */
const CACHE_MARGIN = 1000;
const MAX_SCALE_ATTEMPTS = 3;
const PERSIST = {retries: 2, minTimeout: 250};

/** Marks one group's Machines, looks again, and lowers its count. */
export class GroupWriter {
  private marks: readonly MarkOutcome[] = [];
  /** A scale write got no answer. From then on the marks must stay. */
  private mayHaveScaled = false;

  constructor(
    private readonly session: Session,
    private readonly approved: GroupRemoval,
    private readonly request: RemovalRequest,
    private readonly journal: Journal,
  ) {}

  /** Has the server check every write, so that a missing permission or a webhook's denial shows before anything is marked. */
  async rehearse(): Promise<void> {
    const session = {...this.session, dryRun: 'server'} as const;
    throwFirstFailure(await writeMarks(session, 'mark', this.approved.edits));
    if (!this.approved.scales) return;
    await scale(session, this.approved).catch(async (error: unknown) => {
      const inventory = hasStatus(error, 422) ? await this.read() : undefined;
      const hasChanged = inventory && countNow(inventory, this.approved) !== this.approved.count.from;
      throw hasChanged
        ? new Stop('refused', 'The count changed while the removal was being planned.')
        : asRejection(error);
    });
  }

  /** Returns the removal as it stood when the count fell. */
  async carryOut(): Promise<GroupRemoval> {
    try {
      this.marks = await writeMarks(this.session, 'mark', this.approved.edits.filter(isWrite));
      for (const outcome of this.marks) this.journal.record(markWrite('mark', outcome.machine, stateOf(outcome)));
      throwFirstFailure(this.marks);
      await sleep(CACHE_MARGIN, undefined, {signal: this.session.signal});
      return await this.lowerCount();
    } catch (error) {
      await this.takeBackMarks();
      throw error;
    }
  }

  private async lowerCount(): Promise<GroupRemoval> {
    let removal = recheck(await this.read(), this.approved, this.request);
    for (let attempt = 1; ; attempt++) {
      if (removal.refusals.length > 0)
        throw new Stop('refused', 'The group changed after the plan was made.', removal.refusals);
      if (!removal.scales) return this.scaled(removal, 'not-needed');
      if (attempt > MAX_SCALE_ATTEMPTS) throw new Stop('refused', 'The count keeps changing.');
      this.session.signal?.throwIfAborted();
      try {
        await this.sendScale(removal);
        return this.scaled(removal, 'done');
      } catch (error) {
        // A failed test is a 422 with no detail, and so can a webhook's denial be. Only a read tells them apart.
        if (!(error instanceof UserError) || this.session.signal?.aborted) throw error;
        const inventory = await this.read();
        if (this.mayHaveScaled && countNow(inventory, removal) === removal.count.to)
          return this.scaled(removal, 'done');
        const fresh = recheck(inventory, this.approved, this.request);
        if (!hasStatus(error, 409, 422) || !hasMovedOn(inventory, removal, fresh)) throw asRejection(error);
        removal = fresh;
      }
    }
  }

  /** The write is conditional and absolute, so sending it again cannot lower the count twice. */
  private async sendScale(removal: GroupRemoval): Promise<void> {
    await pRetry(() => scale(this.session, removal), {
      ...PERSIST,
      onFailedAttempt: ({error}) => {
        this.mayHaveScaled ||= isInDoubt(error);
        if (this.mayHaveScaled) this.scaled(removal, 'unknown');
      },
      shouldRetry: ({error}) => isInDoubt(error) && !this.session.signal?.aborted,
    });
  }

  private scaled(removal: GroupRemoval, state: Write['state']): GroupRemoval {
    if (this.approved.scales || removal.scales)
      this.journal.record(scaleWrite(removal.scales ? removal : this.approved, state), removal.group.name);
    return removal;
  }

  /** Only marks that this run set and whose value is still ours. If that cannot be established, they stay. */
  private async takeBackMarks(): Promise<void> {
    const ours = this.marks.filter((outcome) => stateOf(outcome) === 'done' || stateOf(outcome) === 'unknown');
    if (ours.length === 0 || this.mayHaveScaled) return;
    try {
      const inventory = await this.read(false);
      const unmarks = ours.flatMap(({edit}) => {
        const machine = inventory.find(edit.machine);
        const keys = Object.keys(edit.annotations).filter((key) => machine?.annotations[key] === edit.annotations[key]);
        const annotations = Object.fromEntries(keys.map((key) => [key, null]));
        return machine && keys.length > 0 ? [{...editFor(machine, edit.keys, null), annotations}] : [];
      });
      const isSafe = mayTakeBack(inventory, this.approved, unmarks, this.request);
      for (const {machine} of unmarks) this.journal.record(markWrite('unmark', machine, 'not-done'));
      const outcomes = isSafe ? await writeMarks({...this.session, signal: undefined}, 'unmark', unmarks) : [];
      for (const outcome of outcomes) this.journal.record(markWrite('unmark', outcome.machine, stateOf(outcome)));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }

  private async read(isInterruptible = true): Promise<Inventory> {
    const {reader, signal} = this.session;
    const {group} = this.approved;
    const read = (): Promise<Inventory> => reader.readAgain(group).then((snapshot) => new Inventory(snapshot));
    const reading = pRetry(read, {...PERSIST, shouldRetry: ({error}) => isInDoubt(error)});
    return isInterruptible ? untilAborted(reading, signal) : reading;
  }
}

export function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new Stop('interrupted', 'Interrupted.'));
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort, {once: true});
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

function scale(session: Session, {field, count}: GroupRemoval): Promise<unknown> {
  if (!field) throw new Error('there is no count to write');
  const {object} = field;
  const value = [{op: 'test', path: '/metadata/uid', value: object.uid}, ...countPatch(field, count.to)];
  return patch(session, object, {type: 'json', value, subresource: field.subresource});
}

function asRejection(error: unknown): unknown {
  if (!(error instanceof ApiError) || ![400, 403, 422].includes(error.status)) return error;
  return new UserError(
    `The server rejected the new count: ${error.serverMessage}.`,
    'Settle that with whoever runs the webhook or policy.',
  );
}

function stateOf({result, mayHaveLanded}: MarkOutcome): Write['state'] {
  if (result === 'marked' || result === 'unmarked') return 'done';
  if (result === 'failed' || result === 'not-attempted') return mayHaveLanded ? 'unknown' : 'not-done';
  return 'not-needed';
}

function throwFirstFailure(outcomes: readonly MarkOutcome[]): void {
  const error = outcomes.find((outcome) => outcome.error)?.error;
  if (error) throw error instanceof ReplacedMachine ? new Stop('refused', error.message) : error;
}
