import {setTimeout as sleep} from 'node:timers/promises';
import type {Snapshot} from '../../../model/snapshot.js';
import {UserError} from '../../../util/errors.js';
import {pauseAskedFor} from '../../guarded-write.js';
import {stateOf} from '../../journal.js';
import {isWrite, type MarkEdit} from '../../mark/annotations.js';
import {isUnfinished, type MarkOutcome, ReplacedMachine, writeMarks} from '../../mark/steps/write-marks.js';
import {lookUntil, reread} from '../../observe.js';
import {rehearsing, type StepHandler, Stop, uninterrupted, type WriteRun} from '../../step.js';
import type {MarkVictimsStep, WriteState} from '../../write-plan.js';
import {mayTakeBack} from '../second-look.js';
import type {Removal} from '../types.js';

/** A Machine's status changes often, and each change makes a conditional write fail. */
const MAX_TAKE_BACKS = 5;

export const markVictims: StepHandler<MarkVictimsStep> = {
  rehearse: async ({removal}, {session}) =>
    throwFirstFailure(await writeMarks(rehearsing(session), 'mark', removal.edits, {mayGo: removal.leaving})),

  perform: async ({removal}, {session, journal}) => {
    const outcomes = await writeMarks(session, 'mark', removal.edits.filter(isWrite), {mayGo: removal.leaving});
    for (const outcome of outcomes) journal.marks.set(outcome.machine.uid, outcome);
    journal.recordOutcomes('mark', outcomes);
    throwFirstFailure(outcomes);
  },

  undo: async ({removal}, run) => {
    if (run.journal.counts.has(removal)) return;
    try {
      // After Ctrl-C there is no time to see what becomes of a mark that is in doubt.
      await takeBack(removal, uninterrupted(run), run.session.signal?.aborted ? 0 : undefined);
    } catch (error) {
      // Without a look there is no telling that it is safe, so the marks stay, and the journal shows that.
      if (!(error instanceof UserError)) throw error;
    }
  },
};

export function throwFirstFailure(outcomes: readonly MarkOutcome[]): void {
  const error = outcomes.find((outcome) => outcome.error)?.error;
  if (error) throw error instanceof ReplacedMachine ? new Stop('refused', error.message) : error;
}

/** Only marks that this run set and whose value is still ours, and only while that steers no deletion. */
async function takeBack(removal: Removal, run: WriteRun, patience: number | undefined): Promise<void> {
  const {journal, session} = run;
  const sent = removal.named.flatMap(({uid}) => journal.marks.get(uid) ?? []);
  const inState = (state: WriteState): MarkEdit[] => sent.filter((one) => stateOf(one) === state).map(({edit}) => edit);
  const inDoubt = inState('unknown');
  let left = [...inState('done'), ...inDoubt];
  if (left.length === 0) return;

  // A mark is conditional on the Machine's version, so once that has changed it has landed or never will.
  const isSettled = (snapshot: Snapshot, {machine}: MarkEdit): boolean =>
    snapshot.find(machine)?.resourceVersion !== machine.resourceVersion;
  let snapshot = await lookUntil(run, removal, (seen) => inDoubt.every((edit) => isSettled(seen, edit)), patience);
  for (const edit of inDoubt.filter((one) => isSettled(snapshot, one))) {
    journal.recordMark('mark', edit.machine, undoing(snapshot, edit) ? 'done' : 'not-done');
  }
  left = left.filter((edit) => !inDoubt.includes(edit) || undoing(snapshot, edit));

  for (let attempt = 1; ; attempt++) {
    for (const edit of left) {
      const isOff = !undoing(snapshot, edit);
      if (isOff || attempt === 1)
        journal.recordMark('unmark', edit.machine, isOff ? (attempt === 1 ? 'not-needed' : 'done') : 'not-done');
    }
    const unmarks = left.flatMap((edit) => undoing(snapshot, edit) ?? []);
    if (attempt > MAX_TAKE_BACKS || unmarks.length === 0 || !mayTakeBack(snapshot, removal, unmarks)) return;
    const outcomes = await writeMarks(session, 'unmark', unmarks, {sendsOnce: true});
    journal.recordOutcomes('unmark', outcomes);
    const failed = outcomes.filter(isUnfinished);
    left = left.filter(({machine}) => failed.some((outcome) => outcome.machine.uid === machine.uid));
    if (left.length === 0) return;
    await sleep(Math.max(...failed.map(({error}) => pauseAskedFor(error))));
    snapshot = await reread(run, removal);
  }
}

/** The edit that takes our mark off again, if that is still on the Machine. */
function undoing(snapshot: Snapshot, {machine: old, keys, annotations}: MarkEdit): MarkEdit | undefined {
  const machine = snapshot.find(old);
  const ours = Object.keys(annotations).filter((key) => machine?.annotations[key] === annotations[key]);
  return machine && ours.length > 0
    ? {machine, keys, annotations: Object.fromEntries(ours.map((key) => [key, null]))}
    : undefined;
}
