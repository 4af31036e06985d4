import {setTimeout as sleep} from 'node:timers/promises';
import {markKeysOf} from '../../../controllers/groups.js';
import {hasStatus} from '../../../kube/api-errors.js';
import {targetName} from '../../../model/kinds.js';
import {isMarked} from '../../../model/marks.js';
import {type Group, isDeleting, type Machine} from '../../../model/objects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {countWhere} from '../../../util/collections.js';
import {UserError} from '../../../util/errors.js';
import {listed} from '../../../util/words.js';
import {isInDoubt, isWorthResending, pauseAskedFor} from '../../guarded-write.js';
import {reread} from '../../observe.js';
import type {CountWrite} from '../../remove/removal.js';
import {LEAST_PAUSE, MAX_ATTEMPTS, MAX_PINNED_ATTEMPTS} from '../../remove/steps/lower-count.js';
import {removeAtTurn} from '../../remove/steps/remove-batch.js';
import {asRejection, sendCount} from '../../send-count.js';
import {Stop, type WriteRun} from '../../step.js';
import type {ReplaceBatchStep} from '../../write-plan.js';
import {noteConflicts, surgeRefusals} from '../guards.js';
import {surgeOf} from '../replacement.js';
import {noteFor, othersThan, suggestBackingOut} from '../successors.js';
import {awaitSuccessors, batchNow, refuseIfAny} from './batch.js';
import {leaveBookmark, writeNotes} from './notes.js';

/** Notes the count, raises it, waits for the successors, and removes the batch. A second run joins in wherever that stands. */
export async function surgeBatch(step: ReplaceBatchStep, snapshot: Snapshot, run: WriteRun): Promise<Machine[]> {
  const {replacement, machines, wait, timeout} = step;
  const {journal} = run;
  const {group, present, now} = batchNow(snapshot, step);
  const begun =
    machines === replacement.batches[0] && replacement.resumed?.role === 'batch' ? replacement.resumed : undefined;
  const note = begun ?? noteFor(snapshot, replacement, machines, replacement.replicas + machines.length);
  const {up, down} = surgeOf(now, machines, note.raisedTo);
  if (begun) {
    for (const machine of machines) journal.recordMark('note', machine, 'not-needed');
    journal.recordCount(up, 'not-needed');
  } else {
    if (present.length < machines.length || present.some(isDeleting) || now.field?.replicas !== replacement.replicas)
      throw new Stop('refused', `The Machines or the count of ${targetName(group)} changed after the plan was made.`);
    refuseIfAny(surgeRefusals(snapshot, now, present), now);
    await writeNotes(present, note, run);
    await raiseCount(step, up, run);
  }

  // An earlier run may have lowered the count again already.
  const isLowered = begun !== undefined && now.field?.replicas === note.replicas;
  let others = othersThan(snapshot, group, machines);
  if (!isLowered) {
    journal.backOut = suggestBackingOut(snapshot, group, machines, note);
    others = await awaitSuccessors(step, note, run, (seen) => {
      const current = batchNow(seen, step);
      const count = current.now.field?.replicas;
      // The earlier run's last write can land only now. It was sent after the marks, which were sent after this wait.
      const isEnding = begun && count === note.replicas && current.present.every((one) => isLeaving(seen, group, one));
      if (isEnding) return undefined;
      journal.backOut = count === up.count.to ? suggestBackingOut(seen, current.group, machines, note) : undefined;
      if (count !== up.count.to)
        throw new Stop(
          'diverged',
          `The count of ${targetName(group)} went from ${up.count.to} to ${count ?? 'nothing'} during the surge: something else manages it.`,
        );
      if (current.present.length < machines.length)
        throw new Stop(
          'diverged',
          `Something else deleted ${listed(machines, 'or')} during the surge. The count is still raised.`,
        );
      return current.group.replicas === count ? undefined : `the new count to reach ${targetName(group)}`;
    });
  }
  await leaveBookmark(step, others, note, run);
  journal.backOut = undefined;
  await removeAtTurn(
    down,
    {...replacement.request, noScale: false, batch: undefined, replacing: true},
    {wait, timeout},
    run,
  );
  return others;
}

function isLeaving(snapshot: Snapshot, group: Group, machine: Machine): boolean {
  return isDeleting(machine) || isMarked(machine, markKeysOf(snapshot, group).ofAnyRelease);
}

/** Every attempt follows a look of its own, and is tied to the version that it saw. */
async function raiseCount(step: ReplaceBatchStep, up: CountWrite, run: WriteRun): Promise<void> {
  const {session, journal} = run;
  let [failures, isInDoubtYet]: [UserError[], boolean] = [[], false];
  for (;;) {
    const snapshot = await reread(run, up);
    const {now, present} = batchNow(snapshot, step);
    if (isInDoubtYet && now.field?.replicas === up.count.to) return journal.recordCount(up, 'done');
    const last = failures.at(-1);
    const isOvertaken = (error: UserError): boolean => hasStatus(error, 409, 422);
    const isHopeless =
      last &&
      (failures.length >= MAX_PINNED_ATTEMPTS ||
        countWhere(failures, (one) => !isOvertaken(one)) >= MAX_ATTEMPTS ||
        !(isOvertaken(last) || isWorthResending(last)));
    const conflicts = noteConflicts(snapshot, {...now, named: present, resumed: undefined});
    if (isHopeless || conflicts.length > 0 || now.field?.replicas !== up.count.from) {
      // The notes have to stay for as long as the raise may still land.
      if (!isInDoubtYet) await writeNotes(present, null, run);
      throw isHopeless
        ? asRejection(last)
        : new Stop('refused', `${targetName(up.group)} changed after the plan was made.`, conflicts);
    }
    try {
      await sendCount(session, {...up, field: now.field}, true);
      return journal.recordCount(up, 'done');
    } catch (error) {
      isInDoubtYet ||= isInDoubt(error);
      if (isInDoubtYet) journal.recordCount(up, 'unknown');
      if (!(error instanceof UserError)) throw error;
      failures = [...failures, error];
      await sleep(Math.max(pauseAskedFor(error), LEAST_PAUSE), undefined, {signal: session.signal});
    }
  }
}
