/** The count to plan for when the user states none. */
import {effectiveMark, type MarkDetails} from '../model/mark-details.js';
import {MarkKeys} from '../model/marks.js';
import {isMarked} from '../model/marks.js';
import type {ScaleDown} from '../controllers/prediction.js';
import {machinesOf} from '../controllers/groups.js';
import {controllerOf} from '../controllers/registry.js';
import {isDeleting, type Group, type Machine} from '../model/objects.js';
import {countWhere} from '../util/collections.js';

/** Marks this young are taken for a scale-down that someone is preparing. Older ones may have been forgotten. */
export const MARK_IS_FRESH_FOR = 24 * 3600_000;

export function ageOfMark(mark: MarkDetails | null, now: number): number | undefined {
  return mark?.time ? now - Date.parse(mark.time) : undefined;
}

export function oneSizeDown(group: Group): number {
  return controllerOf(group).nextSmallerCount?.(group) ?? Math.max(group.replicas - 1, 0);
}

/** This count, or the nearest valid one below. A control plane keeps one member. */
export function validCountUpTo(group: Group, count: number): number {
  const {role, whyInvalid} = controllerOf(group);
  const valid = [count, count - 1].find((candidate) => !whyInvalid?.(group, candidate)) ?? count;
  return Math.max(valid, role === 'control-plane' ? 1 : 0);
}

/** One size down, or as far as it takes to remove every Machine that was marked lately. */
export function defaultCount({snapshot, group, release}: ScaleDown): number {
  const suspects = machinesOf(snapshot, group).filter((machine) => machine.hasMarkLikeKey && !isDeleting(machine));
  if (suspects.length < 2) return oneSizeDown(group);
  const rules = new MarkKeys(controllerOf(group).markRules(release.range)).ofAnyRelease;
  // A mark that the template puts on every Machine singles out none.
  const isFresh = (machine: Machine): boolean =>
    !isMarked(group.templateMetadata, rules) &&
    (ageOfMark(effectiveMark(machine, rules), snapshot.now) ?? Infinity) < MARK_IS_FRESH_FOR;
  const fresh = countWhere(suspects, isFresh);
  return fresh < 2 ? oneSizeDown(group) : Math.min(oneSizeDown(group), validCountUpTo(group, group.replicas - fresh));
}
