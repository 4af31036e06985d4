import type {Prediction} from '../../controllers/common/prediction.js';
import {hasReadyNode} from '../../controllers/common/readiness.js';
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import {machinesOf} from '../../controllers/groups.js';
import {holdOf, isOverdue} from '../../drain/holds.js';
import {type Finding, finding} from '../../model/findings.js';
import {isDeleting} from '../../model/objects.js';
import {suggest} from '../../model/suggestions.js';
import {namesOf} from '../../util/collections.js';
import {age, listed} from '../../util/words.js';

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
