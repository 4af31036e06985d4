import {finding, gravestFirst} from '../../advice/finding.js';
import {familyOf, machinesOf, whyMarksAreIgnored} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {withFate} from '../../model/fates.js';
import type {Finding} from '../../model/findings.js';
import type {Inventory} from '../../model/inventory.js';
import {type Group, isDeleting, type Machine} from '../../model/objects.js';
import {ownCountField} from '../../owners/count-field.js';
import {consequencesOf, countFieldOf, ownershipOf} from '../../owners/ownership.js';
import {planGroup} from '../../plan/plan-group.js';
import {groupOfMachine} from '../../plan/targets/resolve.js';
import type {Plan} from '../../plan/types.js';
import {countWhere, groupBy, uniqueBy} from '../../util/collections.js';
import {UsageError} from '../../util/errors.js';
import type {ParsedVersion} from '../../util/version.js';
import {counted} from '../../util/words.js';
import {edited} from '../marks/edits.js';
import {editsFor} from '../marks/mark-plan.js';
import {refusalFor, refusalsOf} from './guards.js';
import type {GuardedRemoval, Removal, RemovalRequest} from './removal.js';

export interface RemovalPlan {
  readonly groups: readonly GuardedRemoval[];
  readonly refusals: readonly Finding[];
}

export function planRemoval(inventory: Inventory, machines: readonly Machine[], request: RemovalRequest): RemovalPlan {
  return planRemovalOfGroups(
    inventory,
    groupBy(machines, (machine) => groupOfMachine(inventory, machine)),
    request,
  );
}

export function planRemovalOfGroups(
  inventory: Inventory,
  byGroup: ReadonlyMap<Group, readonly Machine[]>,
  request: RemovalRequest,
): RemovalPlan {
  if (request.replicas !== undefined && byGroup.size > 1) {
    throw new UsageError(
      '--replicas states the count of one group, and these Machines are of several.',
      'Remove them group by group.',
    );
  }
  const groups = [...byGroup].map(([group, named]) =>
    inBatches(inventory, planGroupRemoval(inventory, group, named, request)),
  );
  const own = groups.flatMap(({refusals}) => refusals);
  const joint = jointRefusals(inventory, groups).filter(({code}) => !own.some((one) => one.code === code));
  return {
    groups,
    refusals: [
      ...own,
      ...joint.filter(({code}) => code !== 'etcd-members' || request.batch !== 1),
      ...limitRefusals([...byGroup.values()].flat(), request),
    ],
  };
}

function survivorsOf(inventory: Inventory, group: Group, named: readonly Machine[]): Machine[] {
  const uids = new Set(named.map(({uid}) => uid));
  return machinesOf(inventory, group).filter((machine) => !uids.has(machine.uid) && !isDeleting(machine));
}

/** The count that removes these Machines. */
export function countWithout(
  inventory: Inventory,
  group: Group,
  named: readonly Machine[],
  request: RemovalRequest,
): number {
  const from = countFieldOf(inventory, group)?.replicas ?? group.replicas;
  const survivors = survivorsOf(inventory, group, named).length;
  // A rollout's surge makes up for a Machine, so there the survivors say nothing about the count.
  const isInRollout = request.allow.includes('rollout-in-progress') && survivors + named.length > from;
  return isInRollout ? countInRollout(inventory, group, named, request, from) : Math.min(survivors, from);
}

/** One fewer for each named Machine that is not on its way out yet, so that a second run lowers it no further. */
function countInRollout(
  inventory: Inventory,
  group: Group,
  named: readonly Machine[],
  request: RemovalRequest,
  from: number,
): number {
  return Math.max(from - named.length + leavingAmong(inventory, group, named, request, from).length, 0);
}

/** The Machines that are being deleted, or that the count takes as it stands. */
function leavingAmong(
  inventory: Inventory,
  group: Group,
  named: readonly Machine[],
  {capiVersion}: RemovalRequest,
  from: number,
): Machine[] {
  if (countWhere(machinesOf(inventory, group), (machine) => !isDeleting(machine)) <= from)
    return named.filter(isDeleting);
  const asItIs = planGroup(inventory, group, {replicas: from, capiVersion});
  const uids = new Set(withFate(asItIs.machines, 'delete').map(({uid}) => uid));
  return named.filter((machine) => isDeleting(machine) || uids.has(machine.uid));
}

export function limitRefusals(
  machines: readonly Machine[],
  {maxDeletions = Infinity}: Pick<RemovalRequest, 'maxDeletions'>,
): Finding[] {
  const living = machines.filter((machine) => !isDeleting(machine));
  const message = `${counted(living.length, 'Machine')} would go, and --max-deletions is ${maxDeletions}. Name fewer, or raise the limit.`;
  return living.length > maxDeletions ? [finding('error', 'too-many', message, {machines: living})] : [];
}

/** A loss that each group could bear alone can be too much for their Cluster together. */
function jointRefusals(inventory: Inventory, removals: readonly Removal[]): Finding[] {
  return [...groupBy(removals, ({group}) => familyOf(group)).values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return [];
    const sure = [first, ...others].flatMap(({named}) => named.filter((machine) => !isDeleting(machine)));
    return consequencesOf({sure, possible: [], openCount: 0}, inventory).flatMap((one) => refusalFor(one, first) ?? []);
  });
}

/** The whole has to pass the guards, and so has the first batch. The others meet them at their turn. */
function inBatches(inventory: Inventory, whole: GuardedRemoval): GuardedRemoval {
  const {group, named, request, count} = whole;
  if (request.batch === undefined) return whole;
  // A control plane paces itself, and may not take the counts in between.
  const size = controllerOf(group).goesOneAtATime ? Infinity : request.batch;
  const turns = inTurns(inventory, group, named, size, request.capiVersion);
  let [from, left] = [count.from, named.length];
  const batches = turns.map((machines) => {
    left -= machines.length;
    const batch = {named: machines, count: {from, to: Math.min(count.to + left, from)}};
    from = batch.count.to;
    return batch;
  });
  const [first] = batches;
  if (!first || batches.length === 1) return {...whole, batches};
  const ofFirst = planGroupRemoval(inventory, group, first.named, {...request, replicas: first.count.to}).refusals;
  return {
    ...whole,
    batches,
    refusals: uniqueBy([...whole.refusals.filter(({code}) => code !== 'etcd-members'), ...ofFirst], ({code}) => code),
  };
}

/** In the controller's own order, so that no batch is overtaken by a Machine of a later one. */
export function inTurns(
  inventory: Inventory,
  group: Group,
  machines: readonly Machine[],
  size: number,
  capiVersion: ParsedVersion | undefined,
): Machine[][] {
  const ranks = new Map(planGroup(inventory, group, {capiVersion}).machines.map(({uid, rank}) => [uid, rank]));
  const living = machines
    .filter((machine) => !isDeleting(machine))
    .sort((a, b) => (ranks.get(a.uid) ?? 0) - (ranks.get(b.uid) ?? 0));
  const turns = groupBy(living.entries(), ([index]) => Math.floor(index / size));
  return [machines.filter(isDeleting), ...[...turns.values()].map((turn) => turn.map(([, machine]) => machine))].filter(
    ({length}) => length > 0,
  );
}

/** In a plan, an owner is only worth knowing of. A write that goes ahead despite it deserves a warning. */
function withOwnerWarning(plan: Plan): Plan {
  const isBypassed = plan.replicas.possibleOwner !== undefined || !plan.replicas.owner.writable;
  const findings = plan.findings.map((one): Finding =>
    isBypassed && one.code === 'replicas-owned-elsewhere' ? {...one, severity: 'warning'} : one,
  );
  return {...plan, findings: findings.sort(gravestFirst)};
}

/**
 * The new count is the number of survivors. Being absolute, it comes out the same on a second run.
 * `approvedCount` is for the second look after marking: the count stays, and no mark is assumed.
 */
export function planGroupRemoval(
  inventory: Inventory,
  group: Group,
  named: readonly Machine[],
  request: RemovalRequest,
  approvedCount?: number,
): GuardedRemoval {
  const {reason, capiVersion} = request;
  const survivors = survivorsOf(inventory, group, named);
  const ownership = ownershipOf(inventory, group);
  const field = ownership.field ?? ownCountField(group);
  const from = field?.replicas ?? group.replicas;
  const to = approvedCount ?? request.replicas ?? countWithout(inventory, group, named, request);
  const edits =
    approvedCount === undefined && !whyMarksAreIgnored(group)
      ? editsFor(inventory, named, {operation: 'mark', reason, capiVersion})
      : [];
  const plan = planGroup(inventory.assuming(edits.map((edit) => edited(edit))), group, {replicas: to, capiVersion});
  const scales = to < from && !request.noScale;
  const removal = {
    request,
    group,
    named,
    survivors,
    leaving: leavingAmong(inventory, group, named, request, from),
    ownership,
    field,
    count: {from, to},
    edits,
    scales,
    plan: scales ? withOwnerWarning(plan) : plan,
  };
  return {...removal, refusals: refusalsOf(inventory, removal)};
}
