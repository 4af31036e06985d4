/** Judgements on a later Snapshot about a removal that was planned on an earlier one. */
import {finding} from '../../advice/finding.js';
import {conditionOf} from '../../model/conditions.js';
import {withFate} from '../../model/fates.js';
import type {Inventory} from '../../model/inventory.js';
import {isDeleting, type Machine} from '../../model/objects.js';
import {ownershipOf} from '../../owners/ownership.js';
import {holdOf} from '../../plan/findings/holds.js';
import {targetNameOf} from '../../plan/names.js';
import {planGroup} from '../../plan/plan-group.js';
import {listed, listedWith} from '../../util/words.js';
import {edited, type MarkEdit} from '../marks/edits.js';
import {etcdRefusals} from './guards.js';
import {planGroupRemoval, type GroupRemoval, type RemovalRequest} from './removal-plan.js';
import type {MachineProgress} from './removal-result.js';

export function countNow(inventory: Inventory, {group: old}: GroupRemoval): number | undefined {
  const group = inventory.find(old);
  return group && (ownershipOf(inventory, group).field ?? group).replicas;
}

/** Plans again, on the marks as they really are. Without refusals, the same uids still go. */
export function recheck(inventory: Inventory, approved: GroupRemoval, request: RemovalRequest): GroupRemoval {
  const refused = (message: string, machines: readonly Machine[] = []): GroupRemoval => ({
    ...approved,
    refusals: [finding('error', 'changed', message, {machines})],
  });
  const group = inventory.find(approved.group);
  if (!group) return refused(`${targetNameOf(approved.plan.target)} was deleted or recreated meanwhile.`);
  const present = approved.named.flatMap((machine) => inventory.find(machine) ?? []);
  const lost = approved.named.filter((machine) => !inventory.find(machine));
  // Once the count has fallen, a named Machine that is gone is what was wanted.
  const unexplained =
    countNow(inventory, approved) === approved.count.to ? [] : lost.filter((machine) => !isDeleting(machine));
  if (unexplained.length > 0)
    return refused(`${listedWith(unexplained, 'was', 'were')} deleted or recreated meanwhile.`, unexplained);

  const fresh = planGroupRemoval(inventory, group, present, request, approved.count.to);
  if (fresh.field?.object.uid !== approved.field?.object.uid)
    return refused('The count has another owner than when it was planned.');
  const fallen = approved.survivors.filter((machine) => !isAlive(inventory, machine));
  const refusals = [
    ...fresh.refusals.filter(({code}) => code !== 'count-falls-further' || fresh.count.from > approved.count.from),
    ...etcdRefusals(inventory, [fresh]),
  ];
  if (refusals.length === 0 && fallen.length > 0)
    return refused(`${listed(fallen)} began to be deleted meanwhile.`, fallen);
  return {...fresh, named: approved.named, edits: approved.edits, refusals};
}

function isAlive(inventory: Inventory, old: Machine): boolean {
  const machine = inventory.find(old);
  return machine !== undefined && !isDeleting(machine);
}

/** Taking a mark off after the count fell would send the deletion to a bystander. */
export function mayTakeBack(
  inventory: Inventory,
  removal: GroupRemoval,
  unmarks: readonly MarkEdit[],
  request: RemovalRequest,
): boolean {
  const [group, count] = [inventory.find(removal.group), countNow(inventory, removal)];
  if (!group || count === undefined || count >= removal.count.from) return true;
  // Someone else lowered it. Our marks can still go if they steer nothing.
  const victims = (one: Inventory): string =>
    withFate(planGroup(one, group, {replicas: count, capiVersion: request.capiVersion}).machines, 'delete', 'maybe')
      .map(({uid}) => uid)
      .sort()
      .join();
  return victims(inventory) === victims(inventory.assuming(unmarks.map((edit) => edited(edit))));
}

const DELETION_STAGES: Readonly<Record<string, string>> = {
  WaitingForInfrastructureDeletion: 'the infrastructure provider',
  WaitingForBootstrapDeletion: 'the bootstrap provider',
  DeletingNode: 'the removal of its Node',
};

export function progressOf(inventory: Inventory, old: Machine): MachineProgress {
  const {name, uid} = old;
  const machine = inventory.find(old);
  if (!machine) return {name, uid, state: 'gone', phase: null, heldBy: null};
  const phase = machine.phase ?? null;
  if (!isDeleting(machine)) return {name, uid, state: 'waiting', phase, heldBy: null};
  const stage = conditionOf(machine, 'newStyle', 'Deleting')?.reason ?? '';
  const isProviderAtWork = conditionOf(machine, 'oldStyle', 'InfrastructureReady')?.reason === 'Deleting';
  const byProvider = Object.hasOwn(DELETION_STAGES, stage)
    ? DELETION_STAGES[stage]
    : isProviderAtWork
      ? DELETION_STAGES.WaitingForInfrastructureDeletion
      : undefined;
  return {name, uid, state: 'deleting', phase, heldBy: holdOf(machine)?.description ?? byProvider ?? null};
}

/** Follows one group while its Machines go, and tells when the outcome departs from the plan. */
export class Verifier {
  /** The owner's count has been seen at the new one. */
  hasFallen: boolean;
  private hasGroupFollowed = false;

  constructor(
    readonly removal: GroupRemoval,
    private readonly request: RemovalRequest,
  ) {
    this.hasFallen = !request.noScale;
  }

  divergence(inventory: Inventory): string | undefined {
    const {removal, request} = this;
    const {to} = removal.count;
    const name = targetNameOf(removal.plan.target);
    const lost = removal.survivors.filter((machine) => !isAlive(inventory, machine));
    if (lost.length > 0) return `${listedWith(lost, 'was not named but is', 'were not named but are')} being deleted.`;
    const [group, count] = [inventory.find(removal.group), countNow(inventory, removal)];
    if (!group || count === undefined) return `${name} was deleted.`;

    const bounce =
      this.hasFallen && count > to ? count : this.hasGroupFollowed && group.replicas > to ? group.replicas : undefined;
    if (bounce !== undefined)
      return `The count of ${name} went back from ${to} to ${bounce}: something else manages it.`;
    this.hasFallen ||= count <= to;
    this.hasGroupFollowed ||= group.replicas <= to;
    if (count < to) return `The count of ${name} fell to ${count}, not ${to}, so more Machines will go.`;
    const refusals = this.hasFallen ? [] : recheck(inventory, removal, request).refusals;
    return refusals.length > 0
      ? `Do not lower the count now. ${refusals.map(({message}) => message).join(' ')}`
      : undefined;
  }
}
