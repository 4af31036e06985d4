import {markKeysOf} from '../../../controllers/groups.js';
import {hasStatus} from '../../../kube/api-errors.js';
import {isHeld} from '../../../model/hold-note.js';
import {targetName} from '../../../model/kinds.js';
import {isMarked} from '../../../model/marks.js';
import {isDeleting, type Machine} from '../../../model/objects.js';
import {NOTE, type ReplaceNote} from '../../../model/replace-note.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {listed} from '../../../util/words.js';
import {Attempts, isInDoubt} from '../../guarded-write.js';
import {reread} from '../../observe.js';
import {removeAtTurn} from '../../remove/steps/remove-batch.js';
import type {CountWrite} from '../../remove/types.js';
import {asRejection, sendCount} from '../../send-count.js';
import {refuseIfAny, Stop, type WriteRun} from '../../step.js';
import type {ReplaceBatchStep} from '../../write-plan.js';
import {surgeRefusals} from '../guards.js';
import {mayBeOwnWrite, noteConflicts} from '../note-checks.js';
import {surgeOf} from '../replacement.js';
import {noteFor, othersThan, suggestBackingOut} from '../successors.js';
import {awaitSuccessors, batchNow} from './batch.js';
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
    await raiseCount(step, up, note, run);
  }

  // An earlier run deletes the batch, or lowers the count again, only once the successors are Ready.
  const isPastWaiting =
    begun && (now.field?.replicas === note.replicas || present.some((one) => isDeleting(one) && isHeld(one)));
  journal.backOut = isPastWaiting ? undefined : suggestBackingOut(snapshot, group, machines, note);
  const others = isPastWaiting ? othersThan(snapshot, group, machines) : await awaitSurge(step, note, run);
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

async function awaitSurge(step: ReplaceBatchStep, note: ReplaceNote, run: WriteRun): Promise<Machine[]> {
  const {machines} = step;
  const check = (seen: Snapshot): string | undefined => {
    const {group, present, now} = batchNow(seen, step);
    const [name, count] = [targetName(group), now.field?.replicas];
    const isLeaving = (one: Machine): boolean => isDeleting(one) || isMarked(one, markKeysOf(seen, group).ofAnyRelease);
    const isUntouched = count === note.raisedTo && present.length === machines.length && !present.some(isDeleting);
    run.journal.backOut = isUntouched ? suggestBackingOut(seen, group, machines, note) : undefined;
    // Another run of the same command got there first, or its last write has landed only now.
    if (count === note.replicas && present.every(isLeaving)) return undefined;
    if (count !== note.raisedTo)
      throw new Stop(
        'diverged',
        `The count of ${name} went from ${note.raisedTo ?? ''} to ${count ?? 'nothing'} during the surge: something else manages it.`,
      );
    if (present.length < machines.length)
      throw new Stop(
        'diverged',
        `Something else deleted ${listed(machines, 'or')} during the surge. The count is still raised.`,
      );
    return group.replicas === count ? undefined : `the new count to reach ${name}`;
  };

  for (;;) {
    try {
      return await awaitSuccessors(step, note, run, check);
    } catch (error) {
      if (!(error instanceof Stop) || error.verdict !== 'diverged') throw error;
      // The count and the Machines come by separate watches, and either can be ahead. Only a fresh look is to be believed.
      check(await reread(run, {...step.replacement, named: machines}));
    }
  }
}

/** Every attempt follows a look of its own, and is tied to the version that it saw. */
async function raiseCount(step: ReplaceBatchStep, up: CountWrite, note: ReplaceNote, run: WriteRun): Promise<void> {
  const {session, journal} = run;
  const name = targetName(up.group);
  for (const attempts = new Attempts(); ; await attempts.pause(session.signal)) {
    const snapshot = await reread(run, up);
    const {now, present} = batchNow(snapshot, step);
    const {field} = now;
    const conflicts = noteConflicts(snapshot, {...now, named: present, resumed: undefined});
    const isOwnRaise = field && field.replicas > up.count.from && mayBeOwnWrite(field);
    if (attempts.isAnyInDoubt && isOwnRaise && field.replicas === up.count.to) return journal.recordCount(up, 'done');
    // That run needs the notes.
    if (isOwnRaise && conflicts.length === 0)
      throw new Stop('refused', `Another replace of the same Machines has just raised the count of ${name}.`);

    const isHopeless = attempts.areHopeless(hasStatus(attempts.last, 409, 422));
    if (isHopeless || conflicts.length > 0 || field?.replicas !== up.count.from) {
      // The notes have to stay for as long as the raise may still land.
      const isOurs = (machine: Machine): boolean => machine.annotations[NOTE] === JSON.stringify(note);
      const mayLand = attempts.isAnyInDoubt && field?.replicas === up.count.from;
      if (!mayLand) await writeNotes(present.filter(isOurs), null, run, isOurs);
      const rejection = isHopeless ? asRejection(attempts.last) : undefined;
      throw rejection ?? new Stop('refused', `${name} changed after the plan was made.`, conflicts);
    }
    try {
      await sendCount(session, {...up, field});
      return journal.recordCount(up, 'done');
    } catch (error) {
      if (isInDoubt(error)) journal.recordCount(up, 'unknown');
      attempts.add(error);
    }
  }
}
