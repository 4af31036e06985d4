import {autoscalerBounds} from '../../controllers/annotations.js';
import {machinesOf, releaseOf} from '../../controllers/groups.js';
import type {Quorum} from '../../controllers/quorum.js';
import {controllerOf} from '../../controllers/registry.js';
import {type Finding, finding, type FindingCode} from '../../model/findings.js';
import {targetName} from '../../model/kinds.js';
import {type Group, isDeleting, type Machine, uidsOf} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggest} from '../../model/suggestions.js';
import {consequencesOf, quorumOf} from '../../owners/ownership.js';
import {describeGoing} from '../../plan/going.js';
import {aboutToGo, outlookOf} from '../../plan/prospects.js';
import {counted, listed} from '../../util/words.js';
import {judge} from '../guards.js';
import {neverRunFindings} from '../never-run.js';
import {objectionsTo} from '../remove/guards.js';
import {removalOf} from '../remove/removal.js';
import type {Removal} from '../remove/types.js';
import {noteConflicts} from './note-checks.js';
import {planAsItIs, type Replacement} from './replacement.js';

export function replacementRefusals(snapshot: Snapshot, replacement: Replacement): Finding[] {
  const {resumed, batches, method} = replacement;
  const conflicts = noteConflicts(snapshot, replacement);
  // What an earlier run has begun is finished first. Every batch meets the guards again at its turn.
  if (conflicts.length > 0 || resumed) return conflicts;
  const living = batches.find((machines) => !machines.every(isDeleting));
  if (!living) return [];
  return method === 'surge'
    ? surgeRefusals(snapshot, replacement, living)
    : deletionRefusals(snapshot, replacement, living, batches[0] === living ? [] : (batches[0] ?? []));
}

/** Why the controller would make no new Machine. A pause is a finding of the plan. */
function creationObjections(snapshot: Snapshot, {group, named}: Replacement): Finding[] {
  const standing = {snapshot, group, release: releaseOf(snapshot, group)};
  const obstacle = controllerOf(group).creation?.obstacle?.(standing, uidsOf(named));
  return obstacle ? [noSuccessor(group, obstacle)] : [];
}

export function noSuccessor(group: Group, why: string): Finding {
  return finding('error', 'no-successor', `${targetName(group)} would get no new Machine, because ${why}.`);
}

/** Taking the batch out of the group as it is meets the same ranking as taking it out after the surge. */
export function surgeRefusals(snapshot: Snapshot, replacement: Replacement, batch: readonly Machine[]): Finding[] {
  const {group, named, request, replicas} = replacement;
  const removal = removalOf(snapshot, group, batch, {...request, noScale: false});
  const {plan, scales, count} = removal;
  const {max = Infinity} = autoscalerBounds(group) ?? {};
  const raised = replicas + batch.length;
  const write = {method: 'surge', terms: request, plan, scales} as const;
  const tooHigh = `Adding the successors first would raise the count to ${raised}, above the autoscaler's maximum of ${max}.`;
  const unsettled = `${targetName(group)} has more Machines than its count of ${replicas}. Wait until it has settled.`;

  const objections = objectionsTo(snapshot, removal).filter(
    ({code}) => code !== 'above-autoscaler-max' && code !== 'scale-down-pending',
  );
  const found = judge(objections, write).refusals.map((one) => inOwnWords(one, removal));
  const own = [
    ...creationObjections(snapshot, replacement),
    ...(raised > max ? [finding('error', 'above-autoscaler-max', tooHigh)] : []),
    ...(count.from - count.to === batch.length || found.length > 0
      ? []
      : [finding('error', 'scale-down-pending', unsettled)]),
  ];
  const suggestion = suggest(
    'replace',
    named.flatMap((machine) => snapshot.find(machine) ?? []),
    {
      flags: {'no-surge': true},
      ifOffered:
        'With --no-surge the count stays as it is: each Machine is deleted first, and its capacity is missing until the successor is Ready.',
    },
  );
  return [...found, ...judge(own, write).refusals].map((one) =>
    OF_THE_SURGE.includes(one.code) ? {...one, suggestion} : one,
  );
}

/** These would not stand in the way of deleting first. */
const OF_THE_SURGE: readonly FindingCode[] = [
  'replicas-owned-elsewhere',
  'above-autoscaler-max',
  'wrong-machines',
  'provider-decides',
];

/** The advice of `remove` would shrink the group. */
function inOwnWords(refusal: Finding, {group, ownership, plan}: Removal): Finding {
  const name = targetName(group);
  const messages: Partial<Record<FindingCode, string>> = {
    'replicas-owned-elsewhere': `${ownership.chain.flatMap(({description}) => description ?? []).join(' ')} So the plugin cannot raise the count of ${name} for a surge.`,
    'count-falls-further': `${name} is short of Machines, or is deleting one. Wait until it has settled.`,
    'rollout-in-progress': `${name} is rolling out, which replaces its old Machines anyway. Let that finish first.`,
    'wrong-machines': `When the count comes down again, ${describeGoing(plan) || 'the named Machines may stay'}. Clear any stale mark, or name that Machine too.`,
  };
  const message = messages[refusal.code];
  return message ? {...refusal, message, suggestion: undefined} : refusal;
}

/** `awaited` are named Machines that are being deleted already, and will be gone before this batch. */
export function deletionRefusals(
  snapshot: Snapshot,
  replacement: Replacement,
  batch: readonly Machine[],
  awaited: readonly Machine[] = [],
): Finding[] {
  const {group, named, request, replicas} = replacement;
  const quorum = quorumOf(snapshot, group, batch);
  // All are judged at once, so that the run does not stop half way.
  const living = named.flatMap((machine) => snapshot.find(machine) ?? []).filter((machine) => !isDeleting(machine));
  const unsafe = living.map((machine) => quorum?.whyUnsafe(machine)).find(Boolean);
  if (unsafe) return [finding('error', 'quorum-lost', unsafe, {machines: living})];
  const {countWrite, deletesOnMark} = controllerOf(group);
  const plan = planAsItIs(snapshot, group, replicas);
  const unmodelled = `The controller of ${targetName(group)} is not modelled, so there is no telling that it replaces a Machine safely.`;
  const loss = consequencesOf({sure: batch, possible: [], openCount: 0}, snapshot).filter(
    ({code}) => code === 'role-emptied',
  );
  const objections = [
    ...(countWrite === 'none' || deletesOnMark ? [finding('error', 'provider-decides', unmodelled)] : []),
    ...plan.findings.filter(({code}) => code !== 'provider-decides'),
    ...neverRunFindings(plan, batch),
    ...creationObjections(snapshot, replacement),
    ...(quorum && awaited.length === 0 ? quorumObjections(snapshot, replacement, quorum, batch) : loss),
  ];
  return judge(objections, {method: 'delete', terms: request, plan}).refusals;
}

function quorumObjections(
  snapshot: Snapshot,
  {group, replicas}: Replacement,
  quorum: Quorum,
  batch: readonly Machine[],
): Finding[] {
  const {members, problem} = quorum;
  const going = new Map(aboutToGo(snapshot, group).map((one) => [one.machine.uid, outlookOf(one, snapshot.now)]));
  const problemOf = (member: Machine): string | undefined => quorum.problemOf(member) ?? going.get(member.uid);
  const others = members.filter(({uid}) => !batch.some((machine) => machine.uid === uid));
  const refusal = (message: string, machines: readonly Machine[] = batch): Finding[] => [
    finding('error', 'quorum-lost', message, {machines}),
  ];
  if (others.length === 0)
    return refusal(
      `${listed(batch)} is the only member, and the cluster would be lost with it. Scale up to three members first.`,
    );
  if (others.length < Math.floor(members.length / 2) + 1)
    return refusal(
      `Without ${listed(batch)}, ${counted(others.length, 'member')} of ${members.length} would be left, which is no quorum. Scale up to three members first.`,
    );
  if (problem) return refusal(`Every member has to be healthy, but ${problem}. Repair that first.`);
  const ailing = others.filter(problemOf);
  if (ailing.length > 0)
    return refusal(
      `Every other member has to be healthy, but ${listed(ailing.map((member) => `${member.name} ${problemOf(member) ?? ''}`))}. Wait for that, or replace that one first.`,
      ailing,
    );
  const size = machinesOf(snapshot, group).length;
  return size === replicas
    ? []
    : refusal(`${targetName(group)} has ${size} of its ${replicas} members. Wait until it has settled.`);
}
