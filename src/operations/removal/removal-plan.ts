import {finding, gravestFirst} from '../../advice/finding.js';
import {familyOf, machinesOf, whyMarksAreIgnored} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {withFate} from '../../model/fates.js';
import type {Finding} from '../../model/findings.js';
import {type Group, isDeleting, type Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {ownCountField} from '../../owners/count-field.js';
import {consequencesOf, countFieldOf, ownershipOf} from '../../owners/ownership.js';
import {planGroup} from '../../plan/plan-group.js';
import {groupOfMachine} from '../../plan/targets/resolve.js';
import type {Plan} from '../../plan/types.js';
import {countWhere, groupBy, uniqueBy} from '../../util/collections.js';
import {UsageError} from '../../util/errors.js';
import {counted} from '../../util/words.js';
import {edited} from '../marks/edits.js';
import {editsFor} from '../marks/mark-plan.js';
import {refusalFor, refusalsOf} from './guards.js';
import type {GuardedRemoval, Removal, RemovalRequest} from './removal.js';

export interface RemovalPlan {
  readonly groups: readonly GuardedRemoval[];
  readonly refusals: readonly Finding[];
}

export function planRemoval(snapshot: Snapshot, machines: readonly Machine[], request: RemovalRequest): RemovalPlan {
  return planRemovalOfGroups(
    snapshot,
    groupBy(machines, (machine) => groupOfMachine(snapshot, machine)),
    request,
  );
}

export function planRemovalOfGroups(
  snapshot: Snapshot,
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
    inBatches(snapshot, planGroupRemoval(snapshot, group, named, request)),
  );
  const own = groups.flatMap(({refusals}) => refusals);
  const joint = jointRefusals(snapshot, groups).filter(({code}) => !own.some((one) => one.code === code));
  return {
    groups,
    refusals: [
      ...own,
      ...joint.filter(({code}) => code !== 'etcd-members' || request.batch !== 1),
      ...limitRefusals([...byGroup.values()].flat(), request),
    ],
  };
}

function survivorsOf(snapshot: Snapshot, group: Group, named: readonly Machine[]): Machine[] {
  const uids = new Set(named.map(({uid}) => uid));
  return machinesOf(snapshot, group).filter((machine) => !uids.has(machine.uid) && !isDeleting(machine));
}

/** The count that removes these Machines. */
export function countWithout(
  snapshot: Snapshot,
  group: Group,
  named: readonly Machine[],
  request: RemovalRequest,
): number {
  const from = countFieldOf(snapshot, group)?.replicas ?? group.replicas;
  const survivors = survivorsOf(snapshot, group, named).length;
  // A rollout's surge makes up for a Machine, so there the survivors say nothing about the count.
  const isInRollout = request.allow.includes('rollout-in-progress') && survivors + named.length > from;
  return isInRollout ? countInRollout(snapshot, group, named, from) : Math.min(survivors, from);
}

/** One fewer for each named Machine that is not on its way out yet, so that a second run lowers it no further. */
function countInRollout(snapshot: Snapshot, group: Group, named: readonly Machine[], from: number): number {
  return Math.max(from - named.length + leavingAmong(snapshot, group, named, from).length, 0);
}

/** The Machines that are being deleted, or that the count takes as it stands. */
function leavingAmong(
  snapshot: Snapshot,
  group: Group,
  named: readonly Machine[],

  from: number,
): Machine[] {
  if (countWhere(machinesOf(snapshot, group), (machine) => !isDeleting(machine)) <= from)
    return named.filter(isDeleting);
  const asItIs = planGroup(snapshot, group, {replicas: from});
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
function jointRefusals(snapshot: Snapshot, removals: readonly Removal[]): Finding[] {
  return [...groupBy(removals, ({group}) => familyOf(group)).values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return [];
    const sure = [first, ...others].flatMap(({named}) => named.filter((machine) => !isDeleting(machine)));
    return consequencesOf({sure, possible: [], openCount: 0}, snapshot).flatMap((one) => refusalFor(one, first) ?? []);
  });
}

/** The whole has to pass the guards, and so has the first batch. The others meet them at their turn. */
function inBatches(snapshot: Snapshot, whole: GuardedRemoval): GuardedRemoval {
  const {group, named, request, count} = whole;
  if (request.batch === undefined) return whole;
  // A control plane paces itself, and may not take the counts in between.
  const size = controllerOf(group).goesOneAtATime ? Infinity : request.batch;
  const turns = inTurns(snapshot, group, named, size);
  let [from, left] = [count.from, named.length];
  const batches = turns.map((machines) => {
    left -= machines.length;
    const batch = {named: machines, count: {from, to: Math.min(count.to + left, from)}};
    from = batch.count.to;
    return batch;
  });
  const [first] = batches;
  if (!first || batches.length === 1) return {...whole, batches};
  const ofFirst = planGroupRemoval(snapshot, group, first.named, {...request, replicas: first.count.to}).refusals;
  return {
    ...whole,
    batches,
    refusals: uniqueBy([...whole.refusals.filter(({code}) => code !== 'etcd-members'), ...ofFirst], ({code}) => code),
  };
}

/** In the controller's own order, so that no batch is overtaken by a Machine of a later one. */
export function inTurns(snapshot: Snapshot, group: Group, machines: readonly Machine[], size: number): Machine[][] {
  const ranks = new Map(planGroup(snapshot, group).machines.map(({uid, rank}) => [uid, rank]));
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
  snapshot: Snapshot,
  group: Group,
  named: readonly Machine[],
  request: RemovalRequest,
  approvedCount?: number,
): GuardedRemoval {
  const {reason} = request;
  const survivors = survivorsOf(snapshot, group, named);
  const ownership = ownershipOf(snapshot, group);
  const field = ownership.field ?? ownCountField(group);
  const from = field?.replicas ?? group.replicas;
  const to = approvedCount ?? request.replicas ?? countWithout(snapshot, group, named, request);
  const edits =
    approvedCount === undefined && !whyMarksAreIgnored(group)
      ? editsFor(snapshot, named, {operation: 'mark', reason})
      : [];
  const plan = planGroup(snapshot.assuming(edits.map((edit) => edited(edit))), group, {replicas: to});
  const scales = to < from && !request.noScale;
  const removal = {
    request,
    group,
    named,
    survivors,
    leaving: leavingAmong(snapshot, group, named, from),
    ownership,
    field,
    count: {from, to},
    edits,
    scales,
    plan: scales ? withOwnerWarning(plan) : plan,
  };
  return {...removal, refusals: refusalsOf(snapshot, removal)};
}
