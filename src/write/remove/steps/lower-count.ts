import {setTimeout as sleep} from 'node:timers/promises';
import {hasStatus} from '../../../kube/api-errors.js';
import {targetName} from '../../../model/kinds.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {isWrite} from '../../mark/annotations.js';
import type {GuardedRemoval, Removal} from '../removal.js';
import {countNow, recheck} from '../second-look.js';
import {UserError} from '../../../util/errors.js';
import type {LowerCountStep} from '../../write-plan.js';
import type {Journal} from '../../journal.js';
import {isInDoubt, isWorthResending, pauseAskedFor} from '../../guarded-write.js';
import {type WriteRun, type StepHandler, Stop} from '../../step.js';
import {reread, lookUntil} from '../../observe.js';
import {asRejection, rehearseCount, sendCount} from '../../send-count.js';

/** The controller reads Machines and counts from separate caches. This is a margin, not a guarantee. */
const CACHE_MARGIN = 1000;
export const MAX_ATTEMPTS = 3;
export const MAX_PINNED_ATTEMPTS = 10;
export const LEAST_PAUSE = 250;

interface FailedAttempt {
  readonly sent: Removal;
  readonly error: UserError;
}

export const lowerCount: StepHandler<LowerCountStep> = {
  rehearse: async ({removal}, run) => {
    if (removal.scales) await rehearseCount(run, removal, !removal.edits.some(isWrite));
  },

  // Every attempt follows a look of its own. The write is conditional and absolute, so it cannot lower the count twice.
  perform: async ({removal: approved}, run) => {
    const {session, journal} = run;
    const hasLanded = (snapshot: Snapshot): boolean =>
      journal.counts.has(approved) && countNow(snapshot, approved) === approved.count.to;
    let last: FailedAttempt | undefined;
    for (let attempt = 1; ; attempt++) {
      await sleep(last ? Math.max(pauseAskedFor(last.error), LEAST_PAUSE) : CACHE_MARGIN, undefined, {
        signal: session.signal,
      });
      const snapshot = await reread(run, approved);
      if (hasLanded(snapshot)) return landedLate(snapshot, approved, journal);
      const fresh = recheck(snapshot, approved);
      const obstacle = whyNotSend(fresh, last, attempt);
      if (obstacle) {
        const latest = journal.counts.has(approved) ? await lookUntil(run, approved, hasLanded) : snapshot;
        if (hasLanded(latest)) return landedLate(latest, approved, journal);
        throw obstacle;
      }
      if (!fresh.scales) return notNeeded(approved, fresh, journal);
      last = await attemptWrite(approved, fresh, run);
      if (!last) return;
    }
  },
};

function whyNotSend(fresh: GuardedRemoval, last: FailedAttempt | undefined, attempt: number): Error | undefined {
  if (fresh.refusals.length > 0)
    return new Stop('refused', `${targetName(fresh.group)} changed after the plan was made.`, fresh.refusals);
  if (!last || !fresh.scales) return undefined;
  // A failed test is a 422 with no detail, and so can a webhook's denial be. Only the look tells them apart.
  const wasOvertaken = hasStatus(last.error, 409, 422) && hasMovedOn(last.sent, fresh);
  // A status that changes overtakes a write which is tied to the object's version.
  if (attempt > (wasOvertaken && fresh.request.replacing ? MAX_PINNED_ATTEMPTS : MAX_ATTEMPTS))
    return wasOvertaken ? new Stop('refused', 'The count keeps changing.') : asRejection(last.error);
  return wasOvertaken || isWorthResending(last.error) ? undefined : asRejection(last.error);
}

async function attemptWrite(
  approved: Removal,
  sent: Removal,
  {session, journal}: WriteRun,
): Promise<FailedAttempt | undefined> {
  session.signal?.throwIfAborted();
  try {
    await sendCount(session, sent, sent.request.replacing);
  } catch (error) {
    if (isInDoubt(error)) {
      journal.counts.set(approved, 'in-doubt');
      journal.recordCount(sent, 'unknown');
    }
    if (!(error instanceof UserError)) throw error;
    return {sent, error};
  }
  journal.counts.set(approved, 'fallen');
  journal.underWay.set(approved, sent);
  journal.recordCount(sent, 'done');
  return undefined;
}

/** Someone else has lowered the count, or is going to. */
function notNeeded(approved: Removal, fresh: Removal, journal: Journal): void {
  journal.underWay.set(approved, fresh);
  if (!approved.scales) return;
  journal.counts.set(approved, 'fallen');
  journal.recordCount(approved, 'not-needed');
}

/** The look before that write may have been long out of date when it landed. */
function landedLate(snapshot: Snapshot, approved: Removal, journal: Journal): void {
  journal.counts.set(approved, 'fallen');
  journal.underWay.set(approved, approved);
  journal.recordCount(approved, 'done');
  if (!snapshot.find(approved.group)) return;
  const surprises = recheck(snapshot, approved).refusals.filter(
    ({code}) => code === 'wrong-machines' || code === 'changed',
  );
  if (surprises.length === 0) return;
  const message = `The new count of ${targetName(approved.group)} landed without an answer, and the group has changed meanwhile.`;
  throw new Stop('diverged', message, surprises);
}

/** Whether anything that the scale write tests is no longer what it was. */
function hasMovedOn(sent: Removal, fresh: Removal): boolean {
  const isOtherVersion =
    sent.request.replacing && fresh.field?.object.resourceVersion !== sent.field?.object.resourceVersion;
  return (
    isOtherVersion === true ||
    fresh.count.from !== sent.count.from ||
    String(fresh.field?.path) !== String(sent.field?.path)
  );
}
