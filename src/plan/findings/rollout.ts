import {commandsFor} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import type {Prediction} from '../../controllers/common/prediction.js';
import {hasReadyNode} from '../../controllers/common/readiness.js';
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import {machinesOf} from '../../controllers/groups.js';
import {holdOf, isOverdue} from '../../drain/holds.js';
import {type Finding, hasFinding} from '../../model/findings.js';
import {isDeleting} from '../../model/objects.js';
import {age, listed} from '../../util/words.js';

/** Even on bare metal a Machine has mostly joined by then. */
const NORMALLY_READY_AFTER = 20 * 60_000;

/** A rollout goes on only as new Machines become available and old ones go. */
export function stuckRollout({snapshot, group}: ScaleDown, prediction: Prediction): Finding[] {
  if (!hasFinding(prediction, 'rollout-in-progress')) return [];
  const {now} = snapshot;
  const outdated = new Set(
    prediction.findings.filter(({code}) => code === 'rollout-in-progress').flatMap(({machines}) => machines),
  );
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
    ? [finding('warning', 'rollout-stuck', message, {machines, fix: commandsFor(snapshot, group).describe(machines)})]
    : [];
}
