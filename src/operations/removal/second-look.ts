/** Judgements on a later Snapshot about a removal that was planned on an earlier one. */
import {withFate} from '../../model/fates.js';
import {finding} from '../../model/findings.js';
import {targetName} from '../../model/kinds.js';
import {isDeleting, type Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {isCopiedToGroup, ownershipOf} from '../../owners/ownership.js';
import {planGroup} from '../../plan/plan-group.js';
import {listed, listedWith} from '../../util/words.js';
import {edited, type MarkEdit} from '../marks/edits.js';
import {guardedRemoval} from './removal-plan.js';
import {type GuardedRemoval, isWorkerRollout, type Removal} from './removal.js';

export function countNow(snapshot: Snapshot, {group: old, count, ownership}: Removal): number | undefined {
  const group = snapshot.find(old);
  // Up to v2.12, Rancher deletes the group of a pool whose quantity is 0.
  if (!group && count.to === 0 && isCopiedToGroup(ownership)) return 0;
  return group && (ownershipOf(snapshot, group).field ?? group).replicas;
}

/** Plans again, on the marks as they really are. Without refusals, the same uids still go. */
export function recheck(snapshot: Snapshot, approved: Removal): GuardedRemoval {
  const refused = (message: string, machines: readonly Machine[] = []): GuardedRemoval => ({
    ...approved,
    refusals: [finding('error', 'changed', message, {machines})],
  });
  const group = snapshot.find(approved.group);
  if (!group) return refused(`${targetName(approved.group)} was deleted or recreated meanwhile.`);
  const present = approved.named.flatMap((machine) => snapshot.find(machine) ?? []);
  const lost = approved.named.filter((machine) => !snapshot.find(machine));
  // Once the count has fallen, a named Machine that is gone is what was wanted.
  const unexplained =
    countNow(snapshot, approved) === approved.count.to
      ? []
      : lost.filter((machine) => !approved.leaving.includes(machine));
  if (unexplained.length > 0)
    return refused(`${listedWith(unexplained, 'was', 'were')} deleted or recreated meanwhile.`, unexplained);

  const fresh = guardedRemoval(snapshot, group, present, approved.request, approved.count.to);
  if (fresh.field?.object.uid !== approved.field?.object.uid)
    return refused('The owner of the count changed after the plan was made.');
  const fallen = lostSurvivors(snapshot, approved);
  const refusals = fresh.refusals.filter(
    ({code}) => code !== 'count-falls-further' || fresh.count.from > approved.count.from,
  );
  if (refusals.length === 0 && fallen.length > 0)
    return refused(`${listed(fallen)} began to be deleted meanwhile.`, fallen);
  return {...fresh, named: approved.named, edits: approved.edits, refusals};
}

/** Once the named Machines have been picked, a rollout goes on to take the other outdated ones. */
export function lostSurvivors(snapshot: Snapshot, {survivors, named, plan}: Removal): Machine[] {
  const isRolloutFree = isWorkerRollout(plan) && !named.some((machine) => isAlive(snapshot, machine));
  const outdated = new Set(isRolloutFree ? withFate(plan.machines, 'later').map(({uid}) => uid) : []);
  return survivors.filter((machine) => !isAlive(snapshot, machine) && !outdated.has(machine.uid));
}

function isAlive(snapshot: Snapshot, old: Machine): boolean {
  const machine = snapshot.find(old);
  return machine !== undefined && !isDeleting(machine);
}

/** Taking a mark off after the count fell would send the deletion to a bystander. */
export function mayTakeBack(snapshot: Snapshot, removal: Removal, unmarks: readonly MarkEdit[]): boolean {
  const [group, count] = [snapshot.find(removal.group), countNow(snapshot, removal)];
  if (!group || count === undefined || count >= removal.count.from) return true;
  // Someone else lowered it. Our marks can still go if they steer nothing.
  const victims = (one: Snapshot): string =>
    withFate(planGroup(one, group, {replicas: count}).machines, 'delete', 'maybe')
      .map(({uid}) => uid)
      .sort()
      .join();
  return victims(snapshot) === victims(snapshot.assuming(unmarks.map((edit) => edited(edit))));
}
