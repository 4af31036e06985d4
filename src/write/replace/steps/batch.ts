/** What the two ways of replacing a batch share. */

import {isOpaque} from '../../../controllers/groups.js';
import {targetName} from '../../../model/kinds.js';
import type {Group, Machine} from '../../../model/objects.js';
import type {ReplaceNote} from '../../../model/replace-note.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {countFieldOf, quorumOf} from '../../../owners/ownership.js';
import {followUntil, withinTime} from '../../observe.js';
import {Stop, type WriteRun} from '../../step.js';
import type {ReplaceBatchStep} from '../../write-plan.js';
import type {Replacement} from '../replacement.js';
import {othersThan, whatIsLacking} from '../successors.js';

/** The batch and its group as they are now. */
export function batchNow(
  snapshot: Snapshot,
  {replacement, machines}: ReplaceBatchStep,
): {group: Group; present: Machine[]; now: Replacement} {
  const group = isOpaque(replacement.group) ? replacement.group : snapshot.find(replacement.group);
  if (!group) throw new Stop('refused', `${targetName(replacement.group)} was deleted or recreated meanwhile.`);
  return {
    group,
    present: machines.flatMap((machine) => snapshot.find(machine) ?? []),
    now: {...replacement, group, field: countFieldOf(snapshot, group)},
  };
}

/** Resolves to the Machines that stay. `check` sees each new state first, and may stop the run. */
export async function awaitSuccessors(
  step: ReplaceBatchStep,
  note: ReplaceNote,
  run: WriteRun,
  check: (snapshot: Snapshot) => string | undefined,
): Promise<Machine[]> {
  const {replacement, machines, timeout} = step;
  let [lacking, others]: [string | undefined, Machine[]] = ['a first look at the group', []];
  const isDone = (snapshot: Snapshot): boolean => {
    const {group} = batchNow(snapshot, step);
    run.journal.observe(snapshot, machines);
    const latest =
      check(snapshot) ?? whatIsLacking(snapshot, group, machines, note, quorumOf(snapshot, group, machines));
    if (latest && latest !== lacking) run.hooks.onStatus?.(`Waiting for ${latest}.`);
    [lacking, others] = [latest, othersThan(snapshot, group, machines)];
    return latest === undefined;
  };
  if (await withinTime(run.session, timeout, (signal) => followUntil(run.session, replacement.group, signal, isDone)))
    return others;
  throw new Stop('timed-out', `Timed out waiting for ${lacking ?? 'the connection to come back'}.`);
}
