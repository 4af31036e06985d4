/** When the named Machines are held and deleted before the count falls, and what the plan of that looks like. */

import {machinesOf, releaseOf} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {type Finding, finding} from '../../model/findings.js';
import {HOLD_NOTE, holdNoteOn, isHeld, withoutHold} from '../../model/hold-note.js';
import {ANNOTATION} from '../../model/keys.js';
import {type Group, hasAnnotation, isDeleting, type Machine, uidsOf} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggest} from '../../model/suggestions.js';
import {quorumOf} from '../../owners/ownership.js';
import {completed, type Plan} from '../../plan/plan.js';
import {listed, listedWith} from '../../util/words.js';
import type {CountWrite, RemovalRequest} from './types.js';

/** Undefined if they can be held. Otherwise why not, to complete "because ...". */
export function whyByMarks(
  snapshot: Snapshot,
  {group, named, count}: Omit<CountWrite, 'field'>,
  {noScale, deletionRefusal}: Partial<Pick<RemovalRequest, 'noScale' | 'deletionRefusal'>>,
): string | undefined {
  const living = named.filter((machine) => !isDeleting(machine));
  if (noScale) return 'you lower the count yourself';
  // Only the count is open, however the group has changed.
  if (living.length === 0 && named.some(isHeld)) return undefined;
  const {deletingFirst} = controllerOf(group);
  if (!deletingFirst) return 'its controller does not rank a deleted Machine first';
  if (quorumOf(snapshot, group, named)) return 'its Machines run etcd';
  if (living.length === 0 || count.from - count.to < living.length)
    return 'the count does not fall by one for each Machine';
  // Its hooks would be ignored, or it would never report that it is being deleted.
  const idle = living.find((machine) => !machine.phase || hasAnnotation(machine, ANNOTATION.paused));
  if (idle) return `no controller is at work on ${idle.name}`;
  return deletingFirst.whyNot({snapshot, group, release: releaseOf(snapshot, group)}) ?? deletionRefusal;
}

export function asNamed(machine: Machine): Machine {
  return isDeleting(machine) ? machine : {...withoutHold(machine), isNamed: true};
}

/** The ranking of the other Machines plays no part, so nobody is told to change it. */
export function withoutRanking(plan: Plan): Plan {
  const findings = plan.findings.flatMap((one): Finding | Finding[] => {
    if (one.code === 'unused-mark') return {...one, severity: 'info', suggestion: undefined};
    if (one.code !== 'remediation-pending') return ['mark-bypassed', 'unhealthy-stays'].includes(one.code) ? [] : one;
    return {
      ...one,
      message: `${listed(one.machines)} failed a health check. The controller deals with that by itself.`,
    };
  });
  return completed({...plan, findings});
}

/** The Machines that a health check takes, or may. They are replaced, whatever a held removal does. */
export function remediatedIn({machines}: Plan): Set<string> {
  return uidsOf(machines.filter(({reason}) => reason === 'remediation'));
}

/** The holds in the group that this run is not going to take off. */
export function holdConflicts(snapshot: Snapshot, group: Group, own: readonly Machine[]): Finding[] {
  const uids = uidsOf(own);
  const isUnreadable = (machine: Machine): boolean => hasAnnotation(machine, HOLD_NOTE) && !holdNoteOn(machine);
  const machines = machinesOf(snapshot, group).filter(
    (one) => isHeld(one) && (!uids.has(one.uid) || isUnreadable(one)),
  );
  const wayForward = machines.some(isUnreadable)
    ? 'Upgrade the plugin to read it'
    : 'Wait for that run, or repeat its command';
  const message = `${listedWith(machines, 'has', 'have')} the hold of another removal. ${wayForward}. If it was given up, unmark releases the hold.`;
  const suggestion = suggest('marks', [], {namespace: group.namespace});
  return machines.length > 0 ? [finding('error', 'changed', message, {machines, suggestion})] : [];
}
