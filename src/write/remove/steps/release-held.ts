import {controllerOf} from '../../../controllers/registry.js';
import {isHeld} from '../../../model/hold-note.js';
import {targetName} from '../../../model/kinds.js';
import {isDeleting, type Machine} from '../../../model/objects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {listed, listedWith} from '../../../util/words.js';
import {holdEdit} from '../../mark/annotations.js';
import {writeMarks} from '../../mark/steps/write-marks.js';
import {followUntil, withinTime} from '../../observe.js';
import {deedOf} from '../../record.js';
import {rehearseCount, RejectedCount} from '../../send-count.js';
import {type StepHandler, Stop, type WriteRun} from '../../step.js';
import type {ReleaseHeldStep} from '../../write-plan.js';
import {countNow, recheckHeld} from '../second-look.js';
import type {Removal} from '../types.js';
import {lowerIfSafe} from './lower-count.js';
import {throwFirstFailure} from './mark-victims.js';

/** A wait that is normally over in a second gets a word after this long. */
const QUIET_FOR = 3000;

export const releaseHeld: StepHandler<ReleaseHeldStep> = {
  rehearse: async ({removal}, run) => {
    if (removal.scales) await rehearseCount(run, removal, removal.named.some(isHeld));
  },

  perform: async (step, run) => {
    const {removal} = step;
    try {
      const setback = await lowerWhileHeld(step, run);
      // While they are still there, so that a second run can tell what became of them.
      if (!setback) await run.recorder.record(deedOf(removal));
      await release(removal, run);
      if (setback) throw giveUp(setback, removal.named);
    } catch (error) {
      // There is nothing to watch until the hold is off.
      run.journal.underWay.delete(removal);
      throw error;
    }
  },
};

/** Resolves to why the count is not going to be the new one, if that is certain. After any other failure the hold has to stay. */
async function lowerWhileHeld({removal, timeout}: ReleaseHeldStep, run: WriteRun): Promise<string | undefined> {
  const {group, named, count} = removal;
  const name = targetName(group);
  const waitFor = async (what: string, isDone: (snapshot: Snapshot) => boolean): Promise<void> => {
    const notice = setTimeout(() => run.hooks.onStatus?.(`Waiting for ${what}.`), QUIET_FOR);
    const follow = (signal: AbortSignal): Promise<void> =>
      followUntil(run.session, group, signal, (snapshot) => {
        run.journal.observe(snapshot, named);
        return isDone(snapshot);
      });
    const isInTime = await withinTime(run.session, timeout, follow).finally(() => clearTimeout(notice));
    if (!isInTime) throw new Stop('timed-out', `Timed out waiting for ${what}.`);
  };

  // The controller writes this phase from the cache that it also picks from.
  const areSeen = (snapshot: Snapshot): boolean =>
    heldIn(snapshot, named).every((machine) => isDeleting(machine) && machine.phase === 'Deleting');
  if (!areSeen(run.journal.snapshot)) await waitFor(`the controller to see the deletion of ${listed(named)}`, areSeen);

  try {
    await lowerIfSafe(removal, run, recheckHeld);
  } catch (error) {
    if (run.journal.counts.has(removal)) throw error;
    if (error instanceof RejectedCount) return error.message;
    if (error instanceof Stop && error.refusals[0]) return error.refusals[0].message;
    throw error;
  }

  const hasBounced = (snapshot: Snapshot): boolean => (countNow(snapshot, removal) ?? 0) > count.to;
  await waitFor(`the controller of ${name} to see the new count`, (snapshot) => {
    const now = snapshot.find(group);
    const hasTaken = now && controllerOf(now).deletingFirst?.hasTakenCount(snapshot, now, count.to);
    return !now || isDeleting(now) || hasTaken === true || hasBounced(snapshot);
  });
  return hasBounced(run.journal.snapshot) ? `Something else put the count of ${name} back up.` : undefined;
}

function heldIn(snapshot: Snapshot, named: readonly Machine[]): Machine[] {
  return named.flatMap((machine) => snapshot.find(machine) ?? []).filter(isHeld);
}

async function release({named}: Removal, {session, journal}: WriteRun): Promise<void> {
  const held = heldIn(journal.snapshot, named);
  for (const machine of named)
    if (journal.stateOf('release', machine.uid)) journal.recordMark('release', machine, 'not-needed');
  const edits = held.map((machine) => holdEdit(machine, null, isHeld));
  const outcomes = await writeMarks(session, 'unmark', edits, {mayGo: held});
  journal.recordOutcomes('release', outcomes);
  throwFirstFailure(outcomes);
  session.signal?.throwIfAborted();
}

function giveUp(setback: string, named: readonly Machine[]): Stop {
  const outcome = `${listedWith(named, 'was', 'were')} deleted already, so the hold was taken off, and the controller will replace what goes.`;
  return new Stop('diverged', `${setback} ${outcome}`);
}
