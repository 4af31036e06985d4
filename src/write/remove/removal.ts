import {machinesOf, whyMarksAreIgnored} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {withFate} from '../../model/fates.js';
import type {Finding} from '../../model/findings.js';
import {holdNoteOn} from '../../model/hold-note.js';
import {type Group, isDeleting, type Machine, uidsOf} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {ownCountField} from '../../owners/count-field.js';
import {countFieldOf, describeChange, ownershipOf, possibleOwner} from '../../owners/ownership.js';
import {planGroup} from '../../plan/plan-group.js';
import {completed, type Plan} from '../../plan/plan.js';
import {formatTime} from '../../util/time.js';
import {edited, editsFor, holdEdit, isWrite} from '../mark/annotations.js';
import {withNeverRun} from '../never-run.js';
import {asNamed, remediatedIn, whyByMarks, withoutRanking} from './hold.js';
import type {Removal, RemovalRequest} from './types.js';

export function hasWrites({edits, scales, whyByMarks}: Removal): boolean {
  return !whyByMarks || scales || edits.some(isWrite);
}

/** With `--no-scale`: the change that is someone else's to make. */
export function changeToMake({group, ownership, count, named}: Removal): string | undefined {
  return count.to === count.from ? undefined : `Now ${describeChange(ownership, group, {...count, machines: named})}`;
}

/**
 * The new count is the number of survivors. Being absolute, it comes out the same on a second run.
 * `approved` is for the second look: the count stays, and no mark is assumed.
 */
export function removalOf(
  snapshot: Snapshot,
  group: Group,
  named: readonly Machine[],
  request: RemovalRequest,
  approved?: Removal,
): Removal {
  const {reason, labels, chosen} = request;
  const ownership = ownershipOf(snapshot, group);
  const field = ownership.field ?? ownCountField(group);
  const from = field?.replicas ?? group.replicas;
  const {survivors, leaving, count} = standingOf(snapshot, group, named, from);
  // An earlier run's Machines are all that is left. Those that were deleted since then are replaced.
  const agreed = named.every(isDeleting) ? (named.map(holdNoteOn).find(Boolean)?.to ?? 0) : 0;
  const to = approved?.count.to ?? request.replicas ?? Math.min(Math.max(count, agreed), from);
  const why = approved?.whyByMarks ?? whyByMarks(snapshot, {group, named, count: {from, to}}, request);
  const note = {version: 1, time: formatTime(snapshot.now), group: group.uid, from, to, reason} as const;
  const holds = named.filter((machine) => !isDeleting(machine)).map((machine) => holdEdit(machine, note));
  const marks = whyMarksAreIgnored(group) ? [] : editsFor(snapshot, named, {operation: 'mark', reason});
  const edits = approved ? [] : why ? marks : holds;
  const assumed = snapshot.assuming(why ? edits.map((edit) => edited(edit)) : named.map(asNamed));
  const ranked = planGroup(assumed, group, {replicas: to, subject: 'write', labels, chosen});
  const plan = withNeverRun(why ? ranked : withoutRanking(ranked), named);
  const remediated = why ? undefined : remediatedIn(plan);
  const scales = to < from && !request.noScale;
  return {
    request,
    group,
    named,
    survivors: survivors.filter(({uid}) => !remediated?.has(uid)),
    whyByMarks: why,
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
