import {setTimeout as sleep} from 'node:timers/promises';
import {hasStatus} from '../../../kube/api-errors.js';
import {targetName} from '../../../model/kinds.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {Attempts, isInDoubt} from '../../guarded-write.js';
import type {Journal} from '../../journal.js';
import {isWrite} from '../../mark/annotations.js';
import {lookUntil, reread} from '../../observe.js';
import {asRejection, rehearseCount, sendCount, versionTest} from '../../send-count.js';
import {type StepHandler, Stop, type WriteRun} from '../../step.js';
import type {LowerCountStep} from '../../write-plan.js';
import {countNow, recheck} from '../second-look.js';
import type {GuardedRemoval, Removal} from '../types.js';

/** The controller reads Machines and counts from separate caches. This is a margin, not a guarantee. */
const CACHE_MARGIN = 1000;

export const lowerCount: StepHandler<LowerCountStep> = {
  rehearse: async ({removal}, run) => {
    if (removal.scales) await rehearseCount(run, removal, !removal.edits.some(isWrite));
  },
  perform: async ({removal}, run) => {
    await sleep(CACHE_MARGIN, undefined, {signal: run.session.signal});
    await lowerIfSafe(removal, run, recheck);
  },
};

/** Every attempt follows a look of its own. The write is conditional and absolute, so it cannot lower the count twice. */
export async function lowerIfSafe(approved: Removal, run: WriteRun, judgeLook: typeof recheck): Promise<void> {
  const {session, journal} = run;
  const hasLanded = (snapshot: Snapshot): boolean =>
    journal.counts.has(approved) && countNow(snapshot, approved) === approved.count.to;
  const attempts = new Attempts();

  for (let sent: Removal | undefined; ; await attempts.pause(session.signal)) {
    const snapshot = await reread(run, approved);
    if (hasLanded(snapshot)) return landedLate(judgeLook, snapshot, approved, journal);
    const fresh = judgeLook(snapshot, approved);
    const obstacle = whyNotSend(fresh, sent, attempts);
    if (obstacle) {
      const latest = attempts.isAnyInDoubt ? await lookUntil(run, approved, hasLanded) : snapshot;
      if (hasLanded(latest)) return landedLate(judgeLook, latest, approved, journal);
      throw obstacle;
    }
    if (!fresh.scales) return notNeeded(approved, fresh, journal);

    session.signal?.throwIfAborted();
    try {
      await sendCount(session, (sent = fresh));
      return hasFallen(approved, fresh, journal);
    } catch (error) {
      if (isInDoubt(error)) {
        journal.counts.set(approved, 'in-doubt');
        journal.recordCount(fresh, 'unknown');
      }
      attempts.add(error);
    }
  }
}

function whyNotSend(fresh: GuardedRemoval, sent: Removal | undefined, attempts: Attempts): Error | undefined {
  if (fresh.refusals.length > 0)
    return new Stop('refused', `${targetName(fresh.group)} changed after the plan was made.`, fresh.refusals);
  if (!sent || !fresh.scales) return undefined;
  // A failed test is a 422 with no detail, and so can a webhook's denial be. Only the look tells them apart.
  const wasOvertaken = hasStatus(attempts.last, 409, 422) && versionOf(sent) !== versionOf(fresh);
  if (!attempts.areHopeless(wasOvertaken)) return undefined;
  return wasOvertaken ? new Stop('refused', `${targetName(fresh.group)} keeps changing.`) : asRejection(attempts.last);
}

function versionOf({field}: Removal): unknown {
  return field && versionTest(field).value;
}

function hasFallen(approved: Removal, sent: Removal, journal: Journal): void {
  journal.counts.set(approved, 'fallen');
  journal.underWay.set(approved, sent);
  journal.recordCount(sent, 'done');
}

/** Someone else has lowered the count, or is going to. */
function notNeeded(approved: Removal, fresh: Removal, journal: Journal): void {
  journal.underWay.set(approved, fresh);
  if (!approved.scales) return;
  journal.counts.set(approved, 'fallen');
  journal.recordCount(approved, 'not-needed');
}

/** The look before that write may have been long out of date when it landed. */
function landedLate(judgeLook: typeof recheck, snapshot: Snapshot, approved: Removal, journal: Journal): void {
  hasFallen(approved, approved, journal);
  if (!snapshot.find(approved.group)) return;
  const surprises = judgeLook(snapshot, approved).refusals.filter(
    ({code}) => code === 'wrong-machines' || code === 'changed',
  );
  if (surprises.length === 0) return;
  const message = `The new count of ${targetName(approved.group)} landed without an answer, and the group has changed meanwhile.`;
  throw new Stop('diverged', message, surprises);
}
