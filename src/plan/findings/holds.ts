import {machinesWith, type Prediction} from '../../controllers/prediction.js';
import type {ScaleDown} from '../../controllers/prediction.js';
import {machinesOf} from '../../controllers/groups.js';
import type {Stage} from '../../controllers/machine/api.js';
import {holdOf, isOverdue, reportOf} from '../../drain/holds.js';
import {type Finding, finding} from '../../model/findings.js';
import {isDeleting, type Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggest} from '../../model/suggestions.js';
import {groupBy} from '../../util/collections.js';
import {age, listedWith} from '../../util/words.js';

/** A deletion that has reached one of these is only worth a word once it takes longer than usual. */
const ROUTINE: readonly Stage[] = ['etcd', 'infrastructure', 'bootstrap', 'node', 'error', 'unknown'];

export function holdFindings({snapshot, group}: ScaleDown, {entries, isUnknown}: Prediction): Finding[] {
  // Not every controller counts those that are being deleted.
  const deleting = machinesOf(snapshot, group).filter(isDeleting);
  const picked = isUnknown ? [] : machinesWith(entries, 'delete', 'maybe');
  return [...deleting.flatMap((machine) => heldNow(snapshot, machine)), ...heldOncePicked(snapshot, picked)];
}

function heldNow(snapshot: Snapshot, machine: Machine): Finding[] {
  const {now} = snapshot;
  const hold = holdOf(snapshot, machine);
  const isLate = hold !== undefined && isOverdue(machine, hold, now);
  if (!hold || (!isLate && ROUTINE.includes(hold.stage))) return [];
  const report = reportOf(hold);
  const state = `${machine.name} has been deleting for ${age(now - (machine.deletedAt ?? now))}, and is ${isLate ? 'held up by' : 'waiting for'} ${hold.description}.`;

  return [
    finding('warning', 'deletion-held', report ? `${state} Its controller says: ${report}` : state, {
      machines: [machine],
      suggestion: suggest('deletions', [machine]),
    }),
  ];
}

function heldOncePicked(snapshot: Snapshot, picked: readonly Machine[]): Finding[] {
  const held = picked.flatMap((machine) => {
    const hold = holdOf(snapshot, machine);
    return hold ? [{machine, ...hold}] : [];
  });
  return [...groupBy(held, ({description}) => description)].map(([description, cases]) => {
    const machines = cases.map(({machine}) => machine);
    const message = `Once picked, ${listedWith(machines, 'waits', 'wait')} for ${description} to be removed.`;
    // Some set-ups keep a hook on every Machine, which is no cause for alarm.
    const suggestion = cases[0]?.stage === 'pause' ? suggest('describe', machines) : undefined;
    return finding(suggestion ? 'warning' : 'info', 'deletion-held', message, {machines, suggestion});
  });
}
