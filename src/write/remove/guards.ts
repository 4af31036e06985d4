/** Why a removal must not go ahead. Every cause is reported, and no flag lets another Machine go. */
import {clusterKeyOf, machinesOf, whyMarksAreIgnored} from '../../controllers/groups.js';
import {quorumFindings, unexplainedEtcdAlarm} from '../../controllers/quorum.js';
import {controllerOf} from '../../controllers/registry.js';
import {withFate} from '../../model/fates.js';
import {type Finding, finding} from '../../model/findings.js';
import {hasReadyNode} from '../../model/health.js';
import {holdNoteOn} from '../../model/hold-note.js';
import {targetName} from '../../model/kinds.js';
import {isDeleting, uidsOf} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggest} from '../../model/suggestions.js';
import {consequencesOf, quorumOf} from '../../owners/ownership.js';
import {departsFrom} from '../../plan/gates.js';
import {describeGoing} from '../../plan/going.js';
import {aboutToGo} from '../../plan/prospects.js';
import {countWhere, groupBy} from '../../util/collections.js';
import {counted, listed, listedWith} from '../../util/words.js';
import {judge} from '../guards.js';
import {isWrite} from '../mark/annotations.js';
import {holdConflicts, remediatedIn} from './hold.js';
import type {Removal} from './types.js';

export function removalRefusals(snapshot: Snapshot, removal: Removal): Finding[] {
  const {request: terms, plan, scales} = removal;
  const {countWrite, ignoresMarks} = controllerOf(removal.group);
  if (countWrite === 'none' && ignoresMarks)
    return [finding('error', 'provider-decides', ignoresMarks, {machines: removal.named})];
  return judge(objectionsTo(snapshot, removal), {method: 'scale', terms, plan, scales}).refusals.map((one) =>
    pointingToReplace(removal, one),
  );
}

/** Everything that the guards have to see of one group. */
export function objectionsTo(snapshot: Snapshot, removal: Removal): Finding[] {
  const conflicts = holdObjections(snapshot, removal);
  if (conflicts.length > 0) return conflicts;
  const victims = wrongVictims(removal);
  const isUnderWay = removal.count.to === removal.count.from && !removal.edits.some(isWrite);
  // With nothing left to write, as on a second run, a blocked or paused step is something to wait for.
  if (isUnderWay && victims.length === 0) return [];
  return [
    ...removal.plan.findings,
    ...wrongCount(snapshot, removal),
    ...etcdAlarm(snapshot, removal),
    ...dueMembers(snapshot, removal),
    ...victims,
  ];
}

/** A hold's note is evidence about one run. If the count has risen past it, the user has to say what they want now. */
function holdObjections(snapshot: Snapshot, {group, named, whyByMarks, count, request}: Removal): Finding[] {
  const conflicts = holdConflicts(snapshot, group, whyByMarks ? [] : named);
  const note = named.filter(isDeleting).map(holdNoteOn).find(Boolean);
  if (conflicts.length > 0 || !note || count.from <= note.from || request.replicas !== undefined) return conflicts;
  const message = `An earlier run was lowering the count of ${targetName(group)} from ${note.from} to ${note.to}, but it is now ${count.from}. State the final count with --replicas, or release the hold with unmark.`;
  return [finding('error', 'changed', message, {machines: named})];
}

function etcdAlarm(snapshot: Snapshot, {group}: Removal): Finding[] {
  const alarm = unexplainedEtcdAlarm(group, machinesOf(snapshot, group));
  return alarm ? [finding('error', 'quorum-lost', `${alarm}, so its quorum may not hold.`)] : [];
}

/** A member that is about to go counts as gone. */
function dueMembers(snapshot: Snapshot, {group, named}: Removal): Finding[] {
  const members = quorumOf(snapshot, group, named)?.members.filter((member) => !isDeleting(member)) ?? [];
  const [leaving, due] = [
    uidsOf(named),
    members.length > 0 ? uidsOf(aboutToGo(snapshot, group).map(({machine}) => machine)) : new Set(),
  ];
  const left = members.filter(({uid}) => !leaving.has(uid));
  if (!left.some(({uid}) => due.has(uid))) return [];
  const ailing = left.filter((member) => due.has(member.uid) || !hasReadyNode(member));
  return quorumFindings(members.length, left.length, ailing).filter(({code}) => code === 'quorum-lost');
}

/** A loss that each group could bear alone can be too much for their Cluster together. */
export function jointRefusals(snapshot: Snapshot, removals: readonly Removal[]): Finding[] {
  return [...groupBy(removals, ({group}) => clusterKeyOf(group)).values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return [];
    const sure = [first, ...others].flatMap(({named}) => named.filter((machine) => !isDeleting(machine)));
    return judge(consequencesOf({sure, possible: [], openCount: 0}, snapshot), {method: 'scale', terms: first.request})
      .refusals;
  });
}

function wrongCount(snapshot: Snapshot, {group, named, request, count: {from, to}}: Removal): Finding[] {
  const name = targetName(group);
  if (to > from)
    return [
      finding('error', 'count-would-rise', `The count of ${name} is ${from}, and remove never raises it to ${to}.`),
    ];
  // The count may have fallen for some of them already.
  const covered = Math.min(countWhere(named, isDeleting), Math.max(machinesOf(snapshot, group).length - from, 0));
  if (request.replicas !== undefined || from - to <= named.length - covered) return [];

  const deleting = machinesOf(snapshot, group).filter((machine) => isDeleting(machine) && !named.includes(machine));
  const cause =
    deleting.length > 0
      ? `${listedWith(deleting, 'is', 'are')} deleting and would have been replaced`
      : 'the group is short of Machines';
  const problem = `The count of ${name} would fall from ${from} to ${to} for ${counted(named.length, 'Machine')} named, because ${cause}.`;
  // Accepting the lower count there could leave one member, and no quorum to spare.
  if (quorumOf(snapshot, group, named))
    return [
      finding('error', 'count-falls-further', `${problem} Wait until it has all ${from} members again.`, {
        machines: deleting,
      }),
    ];
  const suggestion = suggest('remove', named, {
    replicas: to,
    ifOffered: `Wait for it to settle, or accept the smaller group with --replicas ${to}.`,
    otherwise: 'Wait for it to settle.',
  });
  return [finding('error', 'count-falls-further', problem, {machines: deleting, suggestion})];
}

/** Someone who names one member, or a Machine of a group that must not shrink, probably wants it replaced. */
function pointingToReplace({named, count}: Removal, cause: Finding): Finding {
  if (cause.code === 'invalid-replicas') {
    const otherwise = 'Name as many Machines as leave a valid count.';
    const ifOffered = `To shrink it, name as many Machines as leave a valid count. You can also replace ${listed(named)}: the control plane then runs on ${count.to} members until the controller has made a new one.`;
    return named.length === 1 && count.to === count.from - 1
      ? {...cause, suggestion: suggest('replace', named, {ifOffered, otherwise})}
      : {...cause, message: `${cause.message} ${otherwise}`};
  }
  if (!['below-autoscaler-min', 'role-emptied'].includes(cause.code) || named.length === 0) return cause;
  const ifOffered = `To keep the count and get rid of ${listed(named)} all the same, use replace.`;
  return {...cause, suggestion: suggest('replace', named, {ifOffered})};
}

function wrongVictims({group, named, plan: whole, count, whyByMarks}: Removal): Finding[] {
  const remediated = whyByMarks ? undefined : remediatedIn(whole);
  const plan = {...whole, machines: whole.machines.filter(({uid}) => !remediated?.has(uid))};
  const uids = uidsOf(named);
  // In v0.3 a deleting Machine is not counted, and so is in no plan.
  const expected = named.filter((machine) => !isDeleting(machine)).map(({name}) => name);
  if (plan.certainty === 'unknown') return [finding('error', 'wrong-machines', 'Any of its Machines might go.')];
  if (!departsFrom([plan], expected)) return [];

  const others = withFate(plan.machines, 'delete', 'maybe').filter(({uid}) => !uids.has(uid));
  const staying = withFate(plan.machines, 'maybe', 'later', 'keep').filter(({uid}) => uids.has(uid));
  const stays =
    staying.length > 0 ? `${listed(staying)} ${withFate(staying, 'maybe').length > 0 ? 'might' : 'would'} stay` : '';
  // A rollout's surge can make up for the named Machine, so that the count itself takes nobody. The first in line goes next.
  const first = others.length > 0 ? undefined : plan.machines.find(({fate}) => fate !== 'deleting');
  const nextInRollout = first?.fate === 'later' && !uids.has(first.uid) && !plan.state.isDoomed ? first : undefined;
  const replaced = nextInRollout
    ? `${nextInRollout.name} is the next that the rollout or a lower count would take`
    : '';
  const outcome =
    [describeGoing(plan, uids), stays, replaced].filter(Boolean).join(', and ') ||
    'the Machines that go are not exactly those named';
  // While a scale-down is pending, taking a mark off only sends it to another Machine.
  const parked =
    whyByMarks && !plan.state.isScalingDown ? others.flatMap(({mark, machine}) => (mark ? machine : [])) : [];
  const isHealthAhead = others.some(({reason}) => ['unhealthy', 'remediation', 'age-saturated'].includes(reason));
  let wayForward = others.length > 0 ? 'Name those too, or wait until that has changed.' : '';
  if (isHealthAhead) wayForward = 'Remove or repair those first, or name them too.';
  if (parked.length > 0)
    wayForward = `This goes by marks, because ${whyByMarks ?? ''}. The mark on ${listed(parked)} was left alone. If it is stale, unmark it first.`;
  const ignoring = whyMarksAreIgnored(group);
  if (ignoring) wayForward = `${ignoring} Only the Machines that it picks itself can be removed.`;
  if (plan.state.dependsOnRelease)
    wayForward += plan.release.provider.ownName
      ? ' It depends on the release, which could not be read.'
      : ' It depends on the release, which --capi-version would state.';
  const suggestion = parked.length > 0 ? suggest('unmark', parked) : suggest('explain', [group], {replicas: count.to});
  return [
    finding('error', 'wrong-machines', `At ${counted(count.to, 'replica')}, ${outcome}. ${wayForward}`.trim(), {
      machines: [...others, ...(nextInRollout ? [nextInRollout] : []), ...staying],
      suggestion,
    }),
  ];
}
