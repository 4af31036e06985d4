import {setTimeout as sleep} from 'node:timers/promises';
import pRetry from 'p-retry';
import {apiOfObject} from '../controllers/registry.js';
import {isTransient} from '../kube/api-errors.js';
import type {Group} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {Mirror} from '../read/cluster/mirror.js';
import type {Removal} from './remove/types.js';
import type {Session} from './session.js';
import {untilAborted, type WriteRun} from './step.js';

/** How long a write that is in doubt is given to show, once there is nothing else left to do about it. */
const PATIENCE_WITH_DOUBT = 5000;
const POLL_INTERVAL = 500;

/** The removal's Cluster as it is now. */
export async function reread(run: WriteRun, subject: Pick<Removal, 'group' | 'named'>): Promise<Snapshot> {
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
  return isTorn ? reread(run, subject) : snapshot;
}

/** Looks until a write that is in doubt has landed, or it is time to give up. Returns the last look. */
export async function lookUntil(
  run: WriteRun,
  removal: Pick<Removal, 'group' | 'named'>,
  hasLanded: (snapshot: Snapshot) => boolean,
  patience = PATIENCE_WITH_DOUBT,
): Promise<Snapshot> {
  const deadline = Date.now() + patience;
  let snapshot = await reread(run, removal);
  while (!hasLanded(snapshot) && Date.now() < deadline) {
    await sleep(POLL_INTERVAL, undefined, {signal: run.session.signal});
    snapshot = await reread(run, removal);
  }
  return snapshot;
}

/** Resolves once `isDone` holds for the group's Cluster, and rejects with whatever that throws. */
export async function followUntil(
  {reader}: Session,
  group: Group,
  signal: AbortSignal,
  isDone: (snapshot: Snapshot, problem: string | undefined) => boolean,
): Promise<void> {
  const opening = pRetry(() => Mirror.open(reader, group.namespace, group.clusterName, [apiOfObject(group)]), {
    retries: Infinity,
    minTimeout: 250,
    maxTimeout: 4000,
    signal,
    shouldRetry: ({error}) => isTransient(error),
  });
  const untilDone = (mirror: Mirror): Promise<void> =>
    new Promise((resolve, reject) => {
      const check = (): void => {
        const {snapshot, problem} = mirror.current;
        try {
          if (isDone(snapshot, problem) && !problem) resolve();
        } catch (error) {
          reject(error instanceof Error ? error : new Error(String(error)));
        }
      };
      mirror.subscribe(check);
      check();
    });
  try {
    await untilAborted(opening.then(untilDone), signal);
  } finally {
    opening.then((mirror) => mirror.close()).catch(() => undefined);
  }
}

/** False if the time ran out first. The signal also aborts when the work ends, so that nothing of it goes on. */
export async function withinTime(
  {signal}: Session,
  timeout: number | undefined,
  work: (signal: AbortSignal) => Promise<unknown>,
): Promise<boolean> {
  const [deadline, ending] = [timeout ? AbortSignal.timeout(timeout) : undefined, new AbortController()];
  try {
    await work(AbortSignal.any([signal ?? [], deadline ?? [], ending.signal].flat()));
    return true;
  } catch (error) {
    if (!deadline?.aborted || signal?.aborted) throw error;
    return false;
  } finally {
    ending.abort();
  }
}
