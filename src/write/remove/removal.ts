import {machinesOf, whyMarksAreIgnored} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {withFate} from '../../model/fates.js';
import type {Finding} from '../../model/findings.js';
import {type Group, isDeleting, type Machine, uidsOf} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {type CountField, ownCountField} from '../../owners/count-field.js';
import {countFieldOf, describeChange, type Ownership, ownershipOf, possibleOwner} from '../../owners/ownership.js';
import {planGroup, type PlanRequest} from '../../plan/plan-group.js';
import {completed, type Plan} from '../../plan/plan.js';
import {countWhere} from '../../util/collections.js';
import type {GuardTerms} from '../guards.js';
import {edited, editsFor, isWrite, type MarkEdit} from '../mark/annotations.js';

export interface RemovalRequest extends GuardTerms, Pick<PlanRequest, 'labels' | 'chosen'> {
  /** States the final count. */
  readonly replicas?: number | undefined;

  /** Someone else lowers the count. */
  readonly noScale: boolean;
  /** The most Machines that may be named. */
  readonly maxDeletions?: number | undefined;
  /** How many Machines of a group go at a time. */
  readonly batch?: number | undefined;
  /** It ends a surge. The count goes up and down again, so each write is tied to the very version that was read. */
  readonly replacing?: boolean;
  readonly reason?: string | undefined;
}

/** What it takes to remove the named Machines of one group. */
export interface Removal {
  readonly request: RemovalRequest;
  readonly group: Group;
  readonly named: readonly Machine[];
  /** Those that must be left: neither named nor deleting. */
  readonly survivors: readonly Machine[];
  /** Those of the named that go without any write, as after an earlier run has lowered the count. */
  readonly leaving: readonly Machine[];
  readonly ownership: Ownership;
  /** Where the count is written. Undefined for a group that is not modelled. */
  readonly field: CountField | undefined;
  readonly count: {readonly from: number; readonly to: number};
  readonly edits: readonly MarkEdit[];
  readonly scales: boolean;
  /** As if the named Machines were marked and the count set. */
  readonly plan: Plan;
}

export interface GuardedRemoval extends Removal {
  readonly refusals: readonly Finding[];
}

export function writeCount({edits, scales}: Removal): number {
  return countWhere(edits, isWrite) + Number(scales);
}

/** With `--no-scale`: the change that is someone else's to make. */
export function changeToMake({group, ownership, count, named}: Removal): string | undefined {
  return count.to === count.from ? undefined : `Now ${describeChange(ownership, group, {...count, machines: named})}`;
}

/**
 * The new count is the number of survivors. Being absolute, it comes out the same on a second run.
 * `approvedCount` is for the second look after marking: the count stays, and no mark is assumed.
 */
export function removalOf(
  snapshot: Snapshot,
  group: Group,
  named: readonly Machine[],
  request: RemovalRequest,
  approvedCount?: number,
): Removal {
  const {reason, labels, chosen} = request;
  const ownership = ownershipOf(snapshot, group);
  const field = ownership.field ?? ownCountField(group);
  const from = field?.replicas ?? group.replicas;
  const {survivors, leaving, count} = standingOf(snapshot, group, named, from);
  const to = approvedCount ?? request.replicas ?? count;
  const edits =
    approvedCount === undefined && !whyMarksAreIgnored(group)
      ? editsFor(snapshot, named, {operation: 'mark', reason})
      : [];
  const plan = planGroup(snapshot.assuming(edits.map((edit) => edited(edit))), group, {
    replicas: to,
    subject: 'write',
    labels,
    chosen,
  });
  const scales = to < from && !request.noScale;
  return {
    request,
    group,
    named,
    survivors,
    leaving,
    ownership,
    field,
    count: {from, to},
    edits,
    scales,
    plan: scales ? warningOfOwner(plan) : plan,
  };
}

/** The count that removes these Machines. No flag changes it. */
export function countWithout(snapshot: Snapshot, group: Group, named: readonly Machine[]): number {
  return standingOf(snapshot, group, named, countFieldOf(snapshot, group)?.replicas ?? group.replicas).count;
}

function standingOf(
  snapshot: Snapshot,
  group: Group,
  named: readonly Machine[],
  from: number,
): Pick<Removal, 'survivors' | 'leaving'> & {count: number} {
  const uids = uidsOf(named);
  const living = machinesOf(snapshot, group).filter((machine) => !isDeleting(machine));
  const survivors = living.filter(({uid}) => !uids.has(uid));
  const asItIs =
    survivors.length + named.length > from
      ? planGroup(snapshot, group, {replicas: from, toleratesIncomplete: true})
      : undefined;
  const picked = uidsOf(withFate(asItIs?.machines ?? [], 'delete'));
  const leaving = named.filter((machine) => isDeleting(machine) || picked.has(machine.uid));
  // A rollout's surge makes up for a Machine, so there the survivors say nothing about the count.
  // It falls by one for each named Machine that is not on its way out yet, so that a second run lowers it no further.
  const count =
    asItIs && isWorkerRollout(asItIs)
      ? Math.max(from - named.length + leaving.length, 0)
      : Math.min(survivors.length, from);
  return {survivors, leaving, count};
}

export function isWorkerRollout({group, state}: Plan): boolean {
  return state.isRollingOut && controllerOf(group).role === 'workers';
}

/** In a plan, an owner is only worth knowing of. A write that goes ahead despite it deserves a warning. */
function warningOfOwner(plan: Plan): Plan {
  if (!possibleOwner(plan.ownership) && plan.ownership.owner.writable) return plan;
  const weigh = (one: Finding): Finding =>
    one.code === 'replicas-owned-elsewhere' ? {...one, severity: 'warning'} : one;
  return completed({...plan, findings: plan.findings.map(weigh)});
}

/** A change of a group's count, for the sake of these Machines. */
export type CountWrite = Pick<Removal, 'group' | 'named' | 'field' | 'count'>;
