import {type StepHandler, Stop, type WriteRun} from '../../step.js';
import type {EditMarksStep} from '../../write-plan.js';
import {isUnfinished, writeMarks} from './write-marks.js';

export const editMarks: StepHandler<EditMarksStep> = {
  // No edit depends on another, so there is nothing to find out beforehand, unless that is all the user wants.
  rehearse: (step, run) => (run.session.dryRun === 'none' ? Promise.resolve() : send(step, run)),
  perform: send,
};

async function send({operation, edits}: EditMarksStep, {session, journal, hooks}: WriteRun): Promise<void> {
  const outcomes = await writeMarks(session, operation, edits, {onProgress: hooks.onMarks});
  for (const outcome of outcomes) journal.marks.set(outcome.machine.uid, outcome);
  if (!outcomes.some(isUnfinished)) return;
  session.signal?.throwIfAborted();
  throw new Stop('failed', `Not every Machine was ${operation}ed.`);
}
