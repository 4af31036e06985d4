import pRetry from 'p-retry';
import {apiOfObject} from '../../controllers/registry.js';
import {isTransient} from '../../kube/api-errors.js';
import {Mirror} from '../../kube/watch/mirror.js';
import {Inventory} from '../../model/inventory.js';
import type {LiveSnapshot} from '../../model/snapshot.js';
import type {MachineProgress, Wait} from '../../operations/removal/removal-result.js';
import {writeCount, type Removal} from '../../operations/removal/removal.js';
import {Verifier} from '../../operations/removal/verifier.js';
import {changeToMake} from '../../operations/removal/writes.js';
import type {WatchStep} from '../../operations/steps.js';
import {listed, listedWith} from '../../util/words.js';
import {Stop, untilAborted, type Run, type StepHandler} from '../step.js';

export const watch: StepHandler<WatchStep> = {
  perform: async ({removals: approved, wait, timeout}, run) => {
    const {session, journal, hooks} = run;
    // One that needed no write was under way before this run began.
    const removals = approved.flatMap((one) => journal.underWay.get(one) ?? (writeCount(one) === 0 ? one : []));
    const leftToOthers = removals.filter(({request}) => request.noScale);
    hooks.onWritten?.(leftToOthers.flatMap((removal) => changeToMake(removal) ?? []));
    const machines = (): MachineProgress[] => {
      const elsewhere = new Set(approved.flatMap(({named}) => named.map(({uid}) => uid)));
      for (const {uid} of removals.flatMap(({named}) => named)) elsewhere.delete(uid);
      return [...journal.progress].filter(([uid]) => !elsewhere.has(uid)).map(([, progress]) => progress);
    };
    if (wait === 'none')
      return {verdict: 'written', message: `Not waiting to see that ${listedWith(machines(), 'goes', 'go')}.`};

    const deadline = timeout ? AbortSignal.timeout(timeout) : undefined;
    try {
      await follow(removals, wait, run, AbortSignal.any([session.signal ?? [], deadline ?? []].flat()));
    } catch (error) {
      if (!deadline?.aborted || session.signal?.aborted) throw error;
      return {verdict: 'timed-out', message: `Timed out: ${describeWait(machines(), leftToOthers.length > 0)}.`};
    }
    const outcome = wait === 'gone' ? 'gone, and no other Machine went' : 'being deleted, and no other Machine is';
    return {verdict: wait, message: `${listedWith(machines(), 'is', 'are')} ${outcome}.`};
  },
};

/** Resolves once the named Machines have got that far. Stops as soon as anything else happens in their place. */
async function follow(
  removals: readonly Removal[],
  wait: Exclude<Wait, 'none'>,
  {session, journal, hooks}: Run,
  signal: AbortSignal,
): Promise<void> {
  const [clusterName, ...otherClusters] = new Set(removals.map(({group}) => group.clusterName));
  const open = (): Promise<Mirror> =>
    Mirror.open(session.reader, session.namespace, otherClusters.length > 0 ? undefined : clusterName, [
      ...new Set(removals.map(({group}) => apiOfObject(group))),
    ]);
  const opening = pRetry(open, {
    retries: Infinity,
    minTimeout: 250,
    maxTimeout: 4000,
    signal,
    shouldRetry: ({error}) => isTransient(error),
  });
  const verifiers = removals.map((removal) => new Verifier(removal));

  const isDone = ({snapshot, problem}: LiveSnapshot): boolean => {
    const inventory = new Inventory(snapshot);
    const machines = journal.observe(
      inventory,
      removals.flatMap(({named}) => named),
    );
    hooks.onProgress?.(machines, problem);
    const divergence = verifiers.map((verifier) => verifier.divergence(inventory)).find(Boolean);
    if (divergence) throw new Stop('diverged', divergence);
    const hasArrived = ({state}: MachineProgress): boolean => state === 'gone' || state === wait;
    return !problem && machines.every(hasArrived) && verifiers.every(({isCountSettled}) => isCountSettled);
  };
  const untilDone = (mirror: Mirror): Promise<void> =>
    new Promise((resolve, reject) => {
      const check = (): void => {
        try {
          if (isDone(mirror.current)) resolve();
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

function describeWait(machines: readonly MachineProgress[], noScale: boolean): string {
  const problems = machines.flatMap(({name, state, heldBy, detail}) => {
    if (state === 'gone') return [];
    if (state === 'waiting') return [`${name} has not been picked yet`];
    return [`${name} is ${heldBy ? `held up by ${heldBy}` : 'still being deleted'}${detail ? ` (${detail})` : ''}`];
  });
  return (
    listed(problems) || (noScale ? 'the count has not been lowered' : 'the new count was not seen to reach the group')
  );
}
