import {finding} from '../../../model/findings.js';
import {HOLD_KEYS, isHeld} from '../../../model/hold-note.js';
import {hasAnnotation, isDeleting, type Machine} from '../../../model/objects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {UserError} from '../../../util/errors.js';
import {deleteMachines} from '../../delete-machines.js';
import {stateOf} from '../../journal.js';
import {holdEdit} from '../../mark/annotations.js';
import {isUnfinished, writeMarks} from '../../mark/steps/write-marks.js';
import {lookUntil} from '../../observe.js';
import {refuseIfAny, rehearsing, type StepHandler, uninterrupted, type WriteRun} from '../../step.js';
import type {DeleteHeldStep, WriteState} from '../../write-plan.js';
import {recheck} from '../second-look.js';
import type {Removal} from '../types.js';
import {throwFirstFailure} from './mark-victims.js';

export const deleteHeld: StepHandler<DeleteHeldStep> = {
  rehearse: async ({removal}, {session}) =>
    throwFirstFailure(await writeMarks(rehearsing(session), 'mark', removal.edits, {mayGo: mayGo(removal)})),

  perform: async ({removal}, run) => {
    const {session, journal} = run;
    const outcomes = await writeMarks(session, 'mark', removal.edits, {mayGo: mayGo(removal)});
    for (const outcome of outcomes) journal.marks.set(outcome.machine.uid, outcome);
    journal.recordOutcomes('hold', outcomes);
    throwFirstFailure(outcomes);

    const named = removal.edits.map(({machine}) => machine);
    if (named.length === 0) return;
    await deleteMachines(run, {group: removal.group, named}, (snapshot, living) => {
      const loose = living.filter((machine) => !HOLD_KEYS.every((key) => hasAnnotation(machine, key)));
      const hasBegun = named.some(({uid}) => journal.stateOf('delete', uid) === 'done');
      const refusals = [
        ...(hasBegun ? [] : recheck(snapshot, removal).refusals),
        ...loose.map(({name}) =>
          finding('error', 'changed', `Someone took the hold off ${name}.`, {machines: [{name}]}),
        ),
      ];
      refuseIfAny(refusals, removal);
    });
  },

  undo: async ({removal}, run) => {
    try {
      await takeBack(removal, uninterrupted(run), run.session.signal?.aborted ? 0 : undefined);
    } catch (error) {
      // The holds stay, and the journal shows that.
      if (!(error instanceof UserError)) throw error;
    }
  },
};

/** An earlier run's deletion of these may still land. */
function mayGo({named, leaving}: Removal): Machine[] {
  return [...leaving, ...named.filter(isHeld)];
}

/** Only from Machines that are alive. It changes their version, so a deletion that is in doubt can then no longer land. */
async function takeBack(removal: Removal, run: WriteRun, patience: number | undefined): Promise<void> {
  const {session, journal} = run;
  const stateOfHold = ({uid}: Machine): WriteState | undefined => journal.stateOf('hold', uid);
  const isOpen = ({uid}: Machine): boolean => journal.stateOf('delete', uid) !== 'done';
  const sent = removal.named.filter((one) => isOpen(one) && ['done', 'unknown'].includes(stateOfHold(one) ?? ''));
  if (sent.length === 0) return;

  // A hold is conditional on the Machine's version, so once that has changed it has landed or never will.
  const isSettled = (snapshot: Snapshot, {uid}: Machine): boolean => {
    const tried = journal.marks.get(uid)?.edit.machine;
    return !tried || snapshot.find(tried)?.resourceVersion !== tried.resourceVersion;
  };
  const inDoubt = sent.filter((one) => stateOfHold(one) === 'unknown');
  const snapshot = await lookUntil(run, removal, (seen) => inDoubt.every((one) => isSettled(seen, one)), patience);
  const held = sent.flatMap((one) => snapshot.find(one) ?? []).filter((one) => isHeld(one) && !isDeleting(one));
  const outcomes = await writeMarks(
    session,
    'unmark',
    held.map((machine) => holdEdit(machine, null)),
  );
  for (const outcome of outcomes.filter(({result}) => result !== 'not-marked')) {
    journal.recordMark('release', outcome.machine, stateOf(outcome));
    if (!isUnfinished(outcome)) journal.recordMark('delete', outcome.machine, 'not-done');
  }
}
