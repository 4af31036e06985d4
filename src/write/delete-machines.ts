import pMap from 'p-map';
import pRetry from 'p-retry';
import {hasStatus, isTransient} from '../kube/api-errors.js';
import {isDeleting, type Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {UserError} from '../util/errors.js';
import {listed} from '../util/words.js';
import {Attempts, deleteMachine, ForbiddenWrite, isInDoubt} from './guarded-write.js';
import {reread} from './observe.js';
import type {Removal, RemovalRequest} from './remove/types.js';
import type {Session} from './session.js';
import {rehearsing, type WriteRun} from './step.js';
import {pendingWrites, type WritePlan} from './write-plan.js';

const CONCURRENT_DELETIONS = 5;

/** Every attempt follows a look of its own, at which `guard` may stop the run. Only a look shows that a deletion has landed. */
export async function deleteMachines(
  run: WriteRun,
  subject: Pick<Removal, 'group' | 'named'>,
  guard: (snapshot: Snapshot, living: readonly Machine[]) => void,
): Promise<void> {
  const {session, journal} = run;
  const [attempts, mayHaveLanded] = [new Attempts(), new Set<string>()];
  const send = async (machine: Machine): Promise<unknown> => {
    session.signal?.throwIfAborted();
    journal.recordMark('delete', machine, 'unknown');
    const failure = await deleteMachine(session, machine).catch((error: unknown) => error);
    if (!failure || isInDoubt(failure)) mayHaveLanded.add(machine.uid);
    if (!mayHaveLanded.has(machine.uid)) journal.recordMark('delete', machine, 'not-done');
    return failure;
  };

  for (;;) {
    const snapshot = await reread(run, subject);
    const living = subject.named.flatMap((old) => {
      const machine = snapshot.find(old);
      if (machine && !isDeleting(machine)) return [machine];
      journal.recordMark('delete', old, mayHaveLanded.has(old.uid) ? 'done' : 'not-needed');
      return [];
    });
    if (living.length === 0) return;
    if (attempts.last && attempts.areHopeless(hasStatus(attempts.last, 404, 409))) throw attempts.last;
    guard(snapshot, living);

    const failure = (await pMap(living, send, {concurrency: CONCURRENT_DELETIONS})).find(Boolean);
    attempts.add(
      failure ??
        new UserError(
          `The deletion of ${listed(living)} was accepted, but does not show.`,
          'Check any gateway in between.',
        ),
    );
    if (failure) await attempts.pause(session.signal);
  }
}

/** Plans a hold if the server would let its Machines be deleted, and otherwise plans again, by marks. */
export async function planWithDeletionTried<Request extends Pick<RemovalRequest, 'deletionRefusal'>>(
  session: Session,
  request: Request,
  plan: (request: Request) => Promise<WritePlan>,
): Promise<WritePlan> {
  const first = await plan(request);
  const writes = first.refusals.length > 0 ? [] : pendingWrites(first);
  const toHold = writes.flatMap((write) => (write.operation === 'hold' ? write.machine : []));
  const refusals = await pMap(toHold, (one) => whyNotDeleted(session, one), {concurrency: CONCURRENT_DELETIONS});
  const deletionRefusal = refusals.find(Boolean);
  return deletionRefusal ? {...(await plan({...request, deletionRefusal})), deletionRefusal} : first;
}

async function whyNotDeleted(session: Session, machine: Machine): Promise<string | undefined> {
  try {
    await pRetry(() => deleteMachine(rehearsing(session), machine), {
      retries: 2,
      minTimeout: 250,
      shouldRetry: ({error}) => isTransient(error),
    });
    return undefined;
  } catch (error) {
    if (error instanceof ForbiddenWrite) return 'you may not delete Machines';
    if (hasStatus(error, 400, 403, 405, 422) && error.isFromApiServer)
      return `the server refuses to delete ${machine.name} (${error.serverMessage})`;
    // A Machine that is gone is for the next look to judge.
    if (hasStatus(error, 404, 409)) return undefined;
    throw error;
  }
}
