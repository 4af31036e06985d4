import {machinesOf} from '../../controllers/groups.js';
import {machinesWith, type Prediction, type ScaleDown, victimsIn} from '../../controllers/prediction.js';
import {controllerOf} from '../../controllers/registry.js';
import {holdOf, isOverdue} from '../../drain/holds.js';
import {describeVictims, withFate} from '../../model/fates.js';
import {type Finding, finding} from '../../model/findings.js';
import {hasReadyNode, nodeAlarm, nodeTrouble} from '../../model/health.js';
import {isDeleting} from '../../model/objects.js';
import {suggest} from '../../model/suggestions.js';
import {namesOf} from '../../util/collections.js';
import {age, listed, listedWith} from '../../util/words.js';

/** The controller's idea of health is narrower than an operator's, so a broken Node can outlive a working one. */
export function healthFindings({snapshot, group}: ScaleDown, {entries, isUnknown}: Prediction): Finding[] {
  const working = withFate(entries, 'delete', 'maybe').filter(
    ({machine, mark}) => !mark && machine.node !== undefined && !nodeAlarm(machine),
  );
  if (isUnknown || working.length === 0) return [];
  const machines = machinesWith(entries, 'keep').filter(nodeAlarm);
  if (machines.length === 0) return [];
  const troubles = machines.map((machine) => `${machine.name} (${nodeTrouble(machine, snapshot.now) ?? ''})`);
  const message = `${listedWith(troubles, 'stays', 'stay')}, while ${describeVictims(victimsIn(working))} despite having a working Node. ${controllerOf(group).ignoresMarks ?? 'A Machine that should go first has to be marked, or named in remove.'}`;
  return [finding('warning', 'unhealthy-stays', message, {machines, suggestion: suggest('describe', machines)})];
}

/** Even on bare metal a Machine has mostly joined by then. */
const NORMALLY_READY_AFTER = 20 * 60_000;

/** A rollout goes on only as new Machines become available and old ones go. */
export function stuckRollout({snapshot, group}: ScaleDown, prediction: Prediction): Finding[] {
  if (prediction.outdated.length === 0) return [];
  const {now} = snapshot;
  const outdated = new Set(namesOf(prediction.outdated));
  const causes = machinesOf(snapshot, group).flatMap((machine) => {
    const {name, createdAt = now, deletedAt = now, node, phase} = machine;
    const hold = isDeleting(machine) ? holdOf(snapshot, machine) : undefined;
    if (hold)
      return isOverdue(machine, hold, now)
        ? [{machine, cause: `${name} has been deleting for ${age(now - deletedAt)}, held up by ${hold.description}`}]
        : [];
    const isLate = !outdated.has(name) && !hasReadyNode(machine) && now - createdAt > NORMALLY_READY_AFTER;
    const lack =
      node === undefined ? `has no Node${phase ? ` (its phase is ${phase})` : ''}` : 'has a Node that is not Ready';
    return isLate ? [{machine, cause: `the new Machine ${name} is ${age(now - createdAt)} old and ${lack}`}] : [];
  });
  const machines = causes.map(({machine}) => machine);
  const message = `The rollout seems to be stuck: ${listed(causes.map(({cause}) => cause))}.`;
  return causes.length > 0
    ? [finding('warning', 'rollout-stuck', message, {machines, suggestion: suggest('describe', machines)})]
    : [];
}
