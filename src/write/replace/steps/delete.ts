import {targetName} from '../../../model/kinds.js';
import {isDeleting, type Machine} from '../../../model/objects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {listed} from '../../../util/words.js';
import {deleteMachines} from '../../delete-machines.js';
import {progressOf} from '../../progress.js';
import {refuseIfAny, Stop, type WriteRun} from '../../step.js';
import type {ReplaceBatchStep} from '../../write-plan.js';
import {deletionRefusals} from '../guards.js';
import {noteFor, othersThan} from '../successors.js';
import {awaitSuccessors, batchNow} from './batch.js';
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
    for (const machine of living)
      await deleteMachines(run, {group, named: [machine]}, (seen, those) => {
        const current = batchNow(seen, step).now;
        refuseIfAny(deletionRefusals(seen, current, those), current);
      });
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
    const count = batchNow(seen, step).now.field?.replicas ?? note.replicas;
    if (count < note.replicas)
      throw new Stop(
        'diverged',
        `Something else lowered the count of ${targetName(group)} from ${note.replicas} to ${count}, so not every Machine gets a successor.`,
      );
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
