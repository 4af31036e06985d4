import {commandsFor} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import {machinesWith, type Prediction} from '../../controllers/common/prediction.js';
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import {machinesOf} from '../../controllers/groups.js';
import type {Hold} from '../../controllers/machine-api.js';
import {apiOfObject, CONTROLLERS} from '../../controllers/registry.js';
import type {Finding} from '../../model/findings.js';
import {isDeleting, type Machine} from '../../model/objects.js';
import {groupBy} from '../../util/collections.js';
import {listedWith} from '../../util/words.js';

export function holdOf(machine: Machine): Hold | undefined {
  return apiOfObject(machine).holdOf(machine, (key) => CONTROLLERS.some(({ownHook}) => ownHook === key));
}

export function holdFindings({inventory, group}: ScaleDown, {entries, isUnknown}: Prediction): Finding[] {
  // Not every controller counts those that are being deleted.
  const going = [
    ...machinesOf(inventory, group).filter(isDeleting),
    ...(isUnknown ? [] : machinesWith(entries, 'delete', 'maybe')),
  ];
  const held = going.flatMap((machine) => {
    const hold = holdOf(machine);
    return hold ? [{machine, ...hold, isHeldNow: isDeleting(machine)}] : [];
  });
  return [...groupBy(held, ({description, isHeldNow}) => `${isHeldNow} ${description}`).values()].flatMap((cases) => {
    const [first] = cases;
    if (!first) return [];
    const {stage, description, isHeldNow} = first;
    const machines = cases.map(({machine}) => machine);
    const message = isHeldNow
      ? `${listedWith(machines, 'is', 'are')} being deleted, but held up by ${description}.`
      : `Once picked, ${listedWith(machines, 'waits', 'wait')} for ${description} to be removed.`;
    const fix = isHeldNow || stage === 'pause' ? commandsFor(inventory, group).describe(machines) : null;
    // Some set-ups keep a hook on every Machine, which is no cause for alarm.
    return [finding(fix ? 'warning' : 'info', 'deletion-held', message, {machines, fix})];
  });
}
