import {machinesOf} from '../../controllers/groups.js';
import type {Finding} from '../../model/findings.js';
import type {Inventory} from '../../model/inventory.js';
import {isDeleting, type Group, type Machine} from '../../model/objects.js';
import {ownCountField} from '../../owners/count-field.js';
import {ownershipOf} from '../../owners/ownership.js';
import {planGroup} from '../../plan/plan-group.js';
import {groupOfMachine} from '../../plan/targets/resolve.js';
import {groupBy} from '../../util/collections.js';
import {UsageError} from '../../util/errors.js';
import {edited} from '../marks/edits.js';
import {editsFor} from '../marks/mark-plan.js';
import {etcdRefusals} from './etcd-members.js';
import {refusalsOf} from './guards.js';
import type {GuardedRemoval, RemovalRequest} from './removal.js';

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
  return {groups, refusals: [...groups.flatMap(({refusals}) => refusals), ...etcdRefusals(inventory, groups)]};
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
  const edits = approvedCount === undefined ? editsFor(inventory, named, {operation: 'mark', reason, capiVersion}) : [];
  const plan = planGroup(inventory.assuming(edits.map((edit) => edited(edit))), group, {replicas: to, capiVersion});
  const removal = {
    request,
    group,
    named,
    survivors,
    ownership,
    field,
    count: {from, to},
    edits,
    scales: to < from && !request.noScale,
    plan,
  };
  return {...removal, refusals: refusalsOf(inventory, removal)};
}
