import {targetName} from '../../model/kinds.js';
import {isDeleting} from '../../model/objects.js';
import {isWrite} from '../../operations/marks/edits.js';
import {planGroupRemoval} from '../../operations/removal/removal-plan.js';
import type {RemovalRequest} from '../../operations/removal/removal.js';
import type {CountWrite} from '../../operations/removal/writes.js';
import {removalOperation, type RemoveBatchStep, type Waiting} from '../../operations/steps.js';
import {type Outcome, rehearsing, type Run, type StepHandler, Stop} from '../step.js';
import {writeMarks} from '../write-mark.js';
import {lookAgain} from './look.js';
import {throwFirstFailure} from './mark-victims.js';
import {rehearseCount} from './send-count.js';

export const removeBatch: StepHandler<RemoveBatchStep> = {
  declare: ({batch}, journal) => {
    for (const machine of batch.named.filter((one) => !isDeleting(one)))
      journal.recordMark('mark', machine, 'not-done');
    if (batch.count.to < batch.count.from) journal.recordCount(batch, 'not-done');
  },
  rehearse: async ({batch, request}, run) => {
    const {named} = batch;
    const edits = batch.edits.filter(({machine}) => named.includes(machine));
    throwFirstFailure(await writeMarks(rehearsing(run.session), 'mark', edits, {mayGo: batch.leaving}));
    if (!request.noScale && batch.count.to < batch.count.from)
      await rehearseCount(run, batch, !batch.edits.every(isWrite));
  },
  perform: ({batch, request, wait, timeout}, run) => removeAtTurn(batch, request, {wait, timeout}, run),
};

/** The count is the one that was agreed to, so the guards refuse if anything else would go by now. */
export async function removeAtTurn(
  batch: Omit<CountWrite, 'field'>,
  request: RemovalRequest,
  waiting: Waiting,
  run: Run,
): Promise<Outcome> {
  const snapshot = await lookAgain(run, batch);
  const group = snapshot.find(batch.group);
  if (!group) throw new Stop('refused', `${targetName(batch.group)} was deleted or recreated meanwhile.`);
  const named = batch.named.flatMap((machine) => snapshot.find(machine) ?? []);
  const removal = planGroupRemoval(snapshot, group, named, {...request, replicas: batch.count.to});
  if (removal.refusals.length > 0)
    throw new Stop('refused', `${targetName(group)} changed after the plan was made.`, removal.refusals);
  for (const {machine} of removal.edits.filter((edit) => !isWrite(edit)))
    run.journal.recordMark('mark', machine, 'not-needed');
  if (!removal.scales) run.journal.recordCount({...removal, ...batch}, 'not-needed');
  const outcome = await run.take(removalOperation({groups: [removal], refusals: []}, waiting).steps);
  if (!['gone', 'deleting', 'written'].includes(outcome.verdict))
    throw new Stop(outcome.verdict, outcome.message, outcome.refusals);
  return outcome;
}
