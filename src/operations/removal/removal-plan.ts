import {gravestFirst} from '../../advice/finding.js';
import {machinesOf, whyMarksAreIgnored} from '../../controllers/groups.js';
import type {Finding} from '../../model/findings.js';
import type {Inventory} from '../../model/inventory.js';
import {isDeleting, type Group, type Machine} from '../../model/objects.js';
import {ownCountField} from '../../owners/count-field.js';
import {consequencesOf, ownershipOf} from '../../owners/ownership.js';
import {planGroup} from '../../plan/plan-group.js';
import {groupOfMachine} from '../../plan/targets/resolve.js';
import type {Plan} from '../../plan/types.js';
import {groupBy} from '../../util/collections.js';
import {UsageError} from '../../util/errors.js';
import {edited} from '../marks/edits.js';
import {editsFor} from '../marks/mark-plan.js';
import {refusalFor, refusalsOf} from './guards.js';
import type {GuardedRemoval, Removal, RemovalRequest} from './removal.js';

export interface RemovalPlan {
  readonly groups: readonly GuardedRemoval[];
  readonly refusals: readonly Finding[];
}

export function planRemoval(inventory: Inventory, machines: readonly Machine[], request: RemovalRequest): RemovalPlan {
  const byGroup = groupBy(machines, (machine) => groupOfMachine(inventory, machine));
  if (request.replicas !== undefined && byGroup.size > 1) {
    throw new UsageError(
      '--replicas states the count of one group, and these Machines are of several.',
      'Remove them group by group.',
    );
  }
  const groups = [...byGroup].map(([group, named]) => planGroupRemoval(inventory, group, named, request));
  const own = groups.flatMap(({refusals}) => refusals);
  const joint = jointRefusals(inventory, groups).filter(({code}) => !own.some((one) => one.code === code));
  return {groups, refusals: [...own, ...joint]};
}

/** A loss that each group could bear alone can be too much for their Cluster together. */
function jointRefusals(inventory: Inventory, removals: readonly Removal[]): Finding[] {
  return [...groupBy(removals, ({group}) => group.clusterName).values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return [];
    const sure = [first, ...others].flatMap(({named}) => named.filter((machine) => !isDeleting(machine)));
    return consequencesOf({sure, possible: [], openCount: 0}, inventory).flatMap((one) => refusalFor(one, first) ?? []);
  });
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
  const uids = new Set(named.map(({uid}) => uid));
  const survivors = machinesOf(inventory, group).filter((machine) => !uids.has(machine.uid) && !isDeleting(machine));
  const ownership = ownershipOf(inventory, group);
  const field = ownership.field ?? ownCountField(group);
  const from = field?.replicas ?? group.replicas;
  const to = approvedCount ?? request.replicas ?? Math.min(survivors.length, from);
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
    ownership,
    field,
    count: {from, to},
    edits,
    scales,
    plan: scales ? withOwnerWarning(plan) : plan,
  };
  return {...removal, refusals: refusalsOf(inventory, removal)};
}
