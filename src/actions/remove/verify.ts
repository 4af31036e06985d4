import pRetry from 'p-retry';
import {Mirror} from '../../kube/watch/mirror.js';
import {Inventory} from '../../model/inventory.js';
import type {GroupRemoval, RemovalRequest} from '../../operations/removal/removal-plan.js';
import type {MachineProgress, Wait} from '../../operations/removal/removal-result.js';
import {progressOf, Verifier} from '../../operations/removal/second-look.js';
import {UserError} from '../../util/errors.js';
import {isInDoubt} from '../patch.js';
import type {Session} from '../session.js';
import {untilAborted} from './group-writer.js';
import {Stop} from './journal.js';

/** `problem` says why the progress may be out of date. */
export type OnProgress = (machines: readonly MachineProgress[], problem: string | undefined) => void;

/** Resolves once the named Machines have got that far. Stops as soon as anything else happens in their place. */
export async function verify(
  session: Session,
  removals: readonly GroupRemoval[],
  request: RemovalRequest,
  wait: Exclude<Wait, 'none'>,
  onProgress: OnProgress,
): Promise<void> {
  const {reader, namespace, signal} = session;
  const [clusterName, ...otherClusters] = new Set(removals.map(({group}) => group.clusterName));
  const open = (): Promise<Mirror> =>
    Mirror.open(reader, namespace, otherClusters.length > 0 ? undefined : clusterName);
  const opening = pRetry(open, {
    retries: Infinity,
    minTimeout: 250,
    maxTimeout: 4000,
    signal,
    shouldRetry: ({error}) => isInDoubt(error),
  });
  const verifiers = removals.map((removal) => new Verifier(removal, request));

  const isDone = (mirror: Mirror): boolean => {
    const {snapshot, problem} = mirror.current;
    const inventory = new Inventory(snapshot);
    const machines = removals.flatMap(({named}) => named.map((machine) => progressOf(inventory, machine)));
    onProgress(machines, problem);
    const divergence = verifiers.map((verifier) => verifier.divergence(inventory)).find(Boolean);
    if (divergence) throw new Stop('diverged', divergence);
    const hasArrived = ({state}: MachineProgress): boolean => state === 'gone' || state === wait;
    return !problem && machines.every(hasArrived) && verifiers.every(({hasFallen}) => hasFallen);
  };
  const follow = (mirror: Mirror): Promise<void> =>
    new Promise((resolve, reject) => {
      const check = (): void => {
        try {
          if (isDone(mirror)) resolve();
        } catch (error) {
          reject(error instanceof Error ? error : new UserError(String(error), ''));
        }
      };
      mirror.subscribe(check);
      check();
    });

  try {
    await untilAborted(opening.then(follow), signal);
  } finally {
    opening.then((mirror) => mirror.close()).catch(() => undefined);
  }
}
