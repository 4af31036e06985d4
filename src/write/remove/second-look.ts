/** Judgements on a later Snapshot about a removal that was planned on an earlier one. */
import {machinesOf} from '../../controllers/groups.js';
import {withFate} from '../../model/fates.js';
import {finding} from '../../model/findings.js';
import {isHeld} from '../../model/hold-note.js';
import {targetName} from '../../model/kinds.js';
import {isDeleting, type Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {countFieldOf, isCopiedToGroup, ownershipOf} from '../../owners/ownership.js';
import {planGroup} from '../../plan/plan-group.js';
import {countWhere} from '../../util/collections.js';
import {listed, listedWith} from '../../util/words.js';
import {edited, type MarkEdit} from '../mark/annotations.js';
import {guardedRemoval} from './plan.js';
import {isWorkerRollout} from './removal.js';
import type {GuardedRemoval, Removal} from './types.js';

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

  const fresh = guardedRemoval(snapshot, group, present, approved.request, approved);
  if (fresh.field?.object.uid !== approved.field?.object.uid)
    return refused('The owner of the count changed after the plan was made.');
  if (!approved.whyByMarks && fresh.count.from !== approved.count.from && !present.every(isDeleting))
    return refused(`The count went from ${approved.count.from} to ${fresh.count.from} meanwhile.`);
  if (!approved.whyByMarks && fresh.whyByMarks)
    return refused(`Deleting first is no longer safe, because ${fresh.whyByMarks}.`);
  const fallen = lostSurvivors(snapshot, approved);
  const refusals = fresh.refusals.filter(
    ({code}) => code !== 'count-falls-further' || fresh.count.from > approved.count.from,
  );
  if (refusals.length === 0 && fallen.length > 0)
    return refused(`${listed(fallen)} began to be deleted meanwhile.`, fallen);
  return {...fresh, named: approved.named, edits: approved.edits, refusals};
}

/** Once the named Machines are deleted, the new count takes no other as long as it leaves room for all that are alive. */
export function recheckHeld(snapshot: Snapshot, approved: Removal): GuardedRemoval {
  const {from, to} = approved.count;
  const [name, group] = [targetName(approved.group), snapshot.find(approved.group)];
  const field = group && countFieldOf(snapshot, group);
  const count = countNow(snapshot, approved) ?? to;
  const living = group ? countWhere(machinesOf(snapshot, group), (machine) => !isDeleting(machine)) : 0;
  const isStillHeld = (machine: Machine): boolean => [snapshot.find(machine) ?? []].flat().some(isHeld);
  const released = approved.named.filter((one) => (isHeld(one) || !isDeleting(one)) && !isStillHeld(one));
  const problems = [
    [field?.object.uid !== approved.field?.object.uid, `The owner of the count of ${name} has changed.`],
    [count > from, `The count of ${name} went from ${from} to ${count} meanwhile.`],
    [released.length > 0, `Someone took the hold off ${listed(released)}.`],
    [living > to, `${name} has gained a Machine meanwhile, so a count of ${to} would take one that was not named.`],
  ] as const;
  const problem = count > to ? problems.find(([applies]) => applies)?.[1] : undefined;
  const refusals = problem ? [finding('error', 'changed', problem)] : [];
  return {...approved, field, count: {from: Math.max(count, to), to}, scales: count > to, refusals};
}

/** Once the named Machines have been picked, a rollout goes on to take the other outdated ones. */
function lostSurvivors(snapshot: Snapshot, {survivors, named, plan}: Removal): Machine[] {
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

/** Follows one group while its Machines go, and tells when the outcome departs from the plan. */
export class Verifier {
  /** The owner's count has been seen at the new one. */
  hasFallen: boolean;
  private hasGroupFollowed = false;

  constructor(readonly removal: Removal) {
    this.hasFallen = !removal.request.noScale;
  }

  /** A platform may still replace a Machine that is gone, until the new count has reached the group. */
  get isCountSettled(): boolean {
    return this.hasFallen && (this.hasGroupFollowed || !isCopiedToGroup(this.removal.ownership));
  }

  divergence(snapshot: Snapshot): string | undefined {
    const {removal} = this;
    const {to} = removal.count;
    const name = targetName(removal.group);
    const lost = lostSurvivors(snapshot, removal);
    if (lost.length > 0) return `${listedWith(lost, 'was not named but is', 'were not named but are')} being deleted.`;
    const [group, count] = [snapshot.find(removal.group), countNow(snapshot, removal)];
    if (count === undefined) return `${name} was deleted.`;
    const replicas = group?.replicas ?? count;

    const bounce = this.hasFallen && count > to ? count : this.hasGroupFollowed && replicas > to ? replicas : undefined;
    if (bounce !== undefined)
      return `The count of ${name} went back from ${to} to ${bounce}: something else manages it.`;
    this.hasFallen ||= count <= to;
    this.hasGroupFollowed ||= replicas <= to;
    if (count < to) return `The count of ${name} fell to ${count}, not ${to}, so more Machines will go.`;
    const refusals = this.hasFallen ? [] : recheck(snapshot, removal).refusals;
    return refusals.length > 0
      ? `Do not lower the count now. ${refusals.map(({message}) => message).join(' ')}`
      : undefined;
  }
}
