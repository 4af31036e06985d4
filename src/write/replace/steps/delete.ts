import {setTimeout as sleep} from 'node:timers/promises';
import {targetName} from '../../../model/kinds.js';
import {isDeleting, type Machine} from '../../../model/objects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {progressOf} from '../../progress.js';
import {deletionRefusals} from '../guards.js';
import {noteFor, othersThan} from '../successors.js';
import {UserError} from '../../../util/errors.js';
import {listed} from '../../../util/words.js';
import type {ReplaceBatchStep} from '../../write-plan.js';
import {deleteMachine, isInDoubt, isWorthResending, pauseAskedFor} from '../../guarded-write.js';
import {type WriteRun, Stop} from '../../step.js';
import {reread} from '../../observe.js';
import {LEAST_PAUSE, MAX_ATTEMPTS} from '../../remove/steps/lower-count.js';
import {awaitSuccessors, batchNow, refuseIfAny} from './batch.js';
import {leaveBookmark, writeNotes} from './notes.js';

/** Deletes the batch, and waits until it is gone and its successors are Ready. The count is never touched. */
export async function deleteBatch(step: ReplaceBatchStep, snapshot: Snapshot, run: WriteRun): Promise<Machine[]> {
  const {replacement, machines, wait} = step;
  const {group, present, now} = batchNow(snapshot, step);
  const living = present.filter((machine) => !isDeleting(machine));
  const earlier = machines === replacement.batches[0] ? replacement.resumed : undefined;
  const note = earlier ? {...earlier, raisedTo: undefined} : noteFor(snapshot, replacement, machines, undefined);
  const others = othersThan(snapshot, group, machines);
  if (living.length > 0) {
    if ((now.field?.replicas ?? note.replicas) !== note.replicas)
      throw new Stop('refused', `The count of ${targetName(group)} changed after the plan was made.`);
    refuseIfAny(deletionRefusals(snapshot, now, living), now);
    await writeNotes(living, note, run);
    await leaveBookmark(step, others, note, run);
    for (const machine of living) await deleteGuarded(step, machine, run);
  }
  await run.recorder.record({
    operation: 'replace',
    group,
    machines,
    reason: replacement.request.reason,
    replicas: {from: note.replicas, to: note.replicas},
  });
  if (wait !== 'gone') return [];
  return awaitSuccessors(step, note, run, (seen) => {
    const going = machines
      .map((machine) => progressOf(seen, machine, run.journal.forecasts.get(machine.uid)))
      .filter(({state}) => state !== 'gone');
    const [first] = going;
    const hold = first?.heldBy
      ? `, ${first.overdue ? 'held up by' : 'which waits for'} ${first.heldBy}${first.detail ? ` (${first.detail})` : ''}`
      : '';
    return first && `the deletion of ${listed(going)}${hold}`;
  });
}

/** Every attempt follows a look of its own, at which the guards must still pass. Only a look shows that it has landed. */
async function deleteGuarded(step: ReplaceBatchStep, old: Machine, run: WriteRun): Promise<void> {
  const {session, journal} = run;
  let failure: UserError | undefined;
  for (let attempt = 0; ; attempt++) {
    const snapshot = await reread(run, {group: step.replacement.group, named: [old]});
    const machine = snapshot.find(old);
    if (!machine || isDeleting(machine)) return journal.recordMark('delete', old, attempt > 0 ? 'done' : 'not-needed');
    if (attempt >= MAX_ATTEMPTS || (failure && !isWorthResending(failure)))
      throw (
        failure ??
        new UserError(`The deletion of ${old.name} was accepted, but does not show.`, 'Check any gateway in between.')
      );
    const {now} = batchNow(snapshot, step);
    refuseIfAny(deletionRefusals(snapshot, now, [machine]), now);
    session.signal?.throwIfAborted();
    journal.recordMark('delete', old, 'unknown');
    failure = await deleteMachine(session, machine).then(
      () => undefined,
      (error: unknown) => (error instanceof UserError ? error : Promise.reject(error as Error)),
    );
    if (failure && attempt === 0 && !isInDoubt(failure)) journal.recordMark('delete', old, 'not-done');
    if (failure) await sleep(Math.max(pauseAskedFor(failure), LEAST_PAUSE), undefined, {signal: session.signal});
  }
}
