import {commandsFor} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import {machinesWith, type Prediction} from '../../controllers/common/prediction.js';
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import {CONTROLLERS} from '../../controllers/registry.js';
import {conditionOf} from '../../model/conditions.js';
import type {Finding} from '../../model/findings.js';
import {ANNOTATION} from '../../model/keys.js';
import {hasAnnotation, isDeleting, type Machine} from '../../model/objects.js';
import {groupBy} from '../../util/collections.js';
import {listedWith} from '../../util/words.js';

export interface Hold {
  readonly stage: 'pause' | 'hook' | 'drain' | 'volumes';
  readonly description: string;
}

/** What delays this Machine's removal, or would. It never changes which Machine is picked. */
export function holdOf(machine: Machine): Hold | undefined {
  if (hasAnnotation(machine, ANNOTATION.paused))
    return {stage: 'pause', description: `the annotation ${ANNOTATION.paused}`};
  const hook = (prefix: string): Hold | undefined => {
    const key = Object.keys(machine.annotations).find(
      (one) => one.startsWith(prefix) && !CONTROLLERS.some(({ownHook}) => ownHook === one),
    );
    const owner = key && machine.annotations[key];
    return key === undefined ? undefined : {stage: 'hook', description: `the hook ${key}${owner ? ` (${owner})` : ''}`};
  };
  const waitsFor = (reason: string, oldCondition: string): boolean =>
    isDeleting(machine) &&
    (conditionOf(machine, 'newStyle', 'Deleting')?.reason === reason ||
      conditionOf(machine, 'oldStyle', oldCondition)?.status === 'False');

  // Without a Node there is no drain, and so no hook before it.
  const beforeDrain = machine.node === undefined ? undefined : hook(ANNOTATION.preDrainHook);
  if (beforeDrain) return beforeDrain;
  if (waitsFor('DrainingNode', 'DrainingSucceeded')) return {stage: 'drain', description: 'the drain of its Node'};
  if (waitsFor('WaitingForVolumeDetach', 'VolumeDetachSucceeded'))
    return {stage: 'volumes', description: 'volumes that are still attached'};
  return hook(ANNOTATION.preTerminateHook);
}

export function holdFindings({inventory, group}: ScaleDown, {entries, isUnknown}: Prediction): Finding[] {
  const going = isUnknown ? machinesWith(entries, 'deleting') : machinesWith(entries, 'deleting', 'delete', 'maybe');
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
