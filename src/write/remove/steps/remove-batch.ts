import {isHeld} from '../../../model/hold-note.js';
import {targetName} from '../../../model/kinds.js';
import {isWrite} from '../../mark/annotations.js';
import {writeMarks} from '../../mark/steps/write-marks.js';
import {reread} from '../../observe.js';
import {rehearseCount} from '../../send-count.js';
import {
  hasSucceeded,
  type Outcome,
  refuseIfAny,
  rehearsing,
  type StepHandler,
  Stop,
  type WriteRun,
} from '../../step.js';
import type {RemoveBatchStep, Waiting} from '../../write-plan.js';
import {guardedRemoval, removalSteps} from '../plan.js';
import type {CountWrite, RemovalRequest} from '../types.js';
import {throwFirstFailure} from './mark-victims.js';

export const removeBatch: StepHandler<RemoveBatchStep> = {
  rehearse: async ({batch}, run) => {
    throwFirstFailure(await writeMarks(rehearsing(run.session), 'mark', batch.edits, {mayGo: batch.leaving}));
    const isResumed =
      batch.plan.machines.some(({mark, machine}) => mark && !machine.assumedMark) || batch.named.some(isHeld);
    if (batch.scales) await rehearseCount(run, batch, isResumed);
  },

  perform: ({batch, wait, timeout}, run) => removeAtTurn(batch, batch.request, {wait, timeout}, run),
};

/** The count is the one that was agreed to, so the guards refuse if anything else would go by now. */
export async function removeAtTurn(
  batch: Omit<CountWrite, 'field'>,
  request: RemovalRequest,
  waiting: Waiting,
  run: WriteRun,
): Promise<Outcome> {
  const snapshot = await reread(run, batch);
  const group = snapshot.find(batch.group);
  if (!group) throw new Stop('refused', `${targetName(batch.group)} was deleted or recreated meanwhile.`);
  const named = batch.named.flatMap((machine) => snapshot.find(machine) ?? []);
  const removal = guardedRemoval(snapshot, group, named, {...request, replicas: batch.count.to});
  refuseIfAny(removal.refusals, removal);
  for (const {machine} of removal.edits.filter((edit) => !isWrite(edit)))
    run.journal.recordMark('mark', machine, 'not-needed');
  if (!removal.scales) run.journal.recordCount({...removal, ...batch}, 'not-needed');
  const outcome = await run.take(removalSteps([removal], waiting));
  if (!hasSucceeded(outcome)) throw new Stop(outcome.verdict, outcome.message, outcome.refusals);
  return outcome;
}
