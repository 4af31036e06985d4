import pRetry from 'p-retry';
import {apiOfObject} from '../../controllers/registry.js';
import {isTransient} from '../../kube/api-errors.js';
import {Mirror} from '../../kube/watch/mirror.js';
import type {Group} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import type {Session} from '../session.js';
import {untilAborted} from '../step.js';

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
