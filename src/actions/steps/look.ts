import {setTimeout as sleep} from 'node:timers/promises';
import pRetry from 'p-retry';
import {isTransient} from '../../kube/api-errors.js';
import type {Snapshot} from '../../model/snapshot.js';
import type {Removal} from '../../operations/removal/removal.js';
import {type Run, untilAborted} from '../step.js';

/** How long a write that is in doubt is given to show, once there is nothing else left to do about it. */
const PATIENCE_WITH_DOUBT = 5000;
const POLL_INTERVAL = 500;

/** The removal's Cluster as it is now. */
export async function lookAgain(run: Run, subject: Pick<Removal, 'group' | 'named'>): Promise<Snapshot> {
  const {session, journal} = run;
  const reading = pRetry(() => session.reader.readAgain(subject.group), {
    retries: 2,
    minTimeout: 250,
    shouldRetry: ({error}) => isTransient(error),
  });
  const snapshot = await untilAborted(reading, session.signal);
  const waiting = subject.named.filter(({uid}) => journal.progress.get(uid)?.state === 'waiting');
  journal.observe(snapshot, subject.named);
  // The Machines are read last, so the count that took one of them may be newer than the count in this look.
  const isTorn = waiting.some(({uid}) => journal.progress.get(uid)?.state !== 'waiting');
  return isTorn ? lookAgain(run, subject) : snapshot;
}

/** Looks until a write that is in doubt has landed, or it is time to give up. Returns the last look. */
export async function lookUntil(
  run: Run,
  removal: Pick<Removal, 'group' | 'named'>,
  hasLanded: (snapshot: Snapshot) => boolean,
): Promise<Snapshot> {
  const deadline = Date.now() + PATIENCE_WITH_DOUBT;
  let snapshot = await lookAgain(run, removal);
  while (!hasLanded(snapshot) && Date.now() < deadline) {
    await sleep(POLL_INTERVAL, undefined, {signal: run.session.signal});
    snapshot = await lookAgain(run, removal);
  }
  return snapshot;
}
