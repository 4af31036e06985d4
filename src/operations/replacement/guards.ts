import {commandsFor} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import {autoscalerBounds} from '../../controllers/common/autoscaler.js';
import type {Quorum} from '../../controllers/common/quorum.js';
import {machinesOf} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import type {Finding, FindingCode} from '../../model/findings.js';
import {targetName} from '../../model/kinds.js';
import {hasAnnotation, isDeleting, type Machine} from '../../model/objects.js';
import {NOTE, noteOn} from '../../model/replace-note.js';
import type {Snapshot} from '../../model/snapshot.js';
import {consequencesOf, quorumOf} from '../../owners/ownership.js';
import {describeGoing} from '../../plan/going.js';
import {counted, listed, listedWith} from '../../util/words.js';
import {ALLOWABLE} from '../removal/guard-table.js';
import {refusalFor} from '../removal/guards.js';
import {planGroupRemoval} from '../removal/removal-plan.js';
import type {Removal} from '../removal/removal.js';
import {batchNoteOn, type Replacement} from './replacement.js';

/** These are about the smaller count that stands in for the end of a surge, and which the group never has. */
const OF_A_SMALLER_GROUP: readonly FindingCode[] = ['below-autoscaler-min', 'role-emptied', 'invalid-replicas'];
/** A deletion leaves the count alone, and does not depend on the ranking. */
const OF_THE_COUNT: readonly FindingCode[] = [
  'below-autoscaler-min',
  'invalid-replicas',
  'replicas-owned-elsewhere',
  'scale-withheld',
];

export const REPLACE_ALLOWABLE: readonly FindingCode[] = [...ALLOWABLE, 'provider-decides'];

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

export function noteConflicts(
  snapshot: Snapshot,
  {group, named, resumed, field}: Pick<Replacement, 'group' | 'named' | 'resumed' | 'field'>,
): Finding[] {
  const members = machinesOf(snapshot, group).filter((machine) => hasAnnotation(machine, NOTE) && !isDeleting(machine));
  const seeMarks = (machines: readonly Machine[]): Parameters<typeof finding>[3] => ({
    machines,
    fix: commandsFor(snapshot, group).marks(),
  });
  const unreadable = members.filter((machine) => !noteOn(machine));
  if (unreadable.length > 0)
    return [
      finding(
        'error',
        'changed',
        `${listedWith(unreadable, 'has', 'have')} a note of replace that this release cannot read. Upgrade the plugin, or clear it with unmark.`,
        seeMarks(unreadable),
      ),
    ];
  const others = members.filter((machine) => batchNoteOn([machine]) && !named.some(({uid}) => uid === machine.uid));
  if (others.length > 0)
    return [
      finding(
        'error',
        'changed',
        `Another replace has begun with ${listed(others)}. Wait for it, or name ${others.length > 1 ? 'those' : 'that one'} too. If it was given up, clear its note with unmark.`,
        seeMarks(others),
      ),
    ];
  if (resumed?.role !== 'batch' || !field || [resumed.replicas, resumed.raisedTo].includes(field.replicas)) return [];
  const message = `An earlier replace noted a count of ${resumed.replicas} for ${targetName(group)}, but someone has since set it to ${field.replicas}. Clear the note with unmark, and start again.`;
  return [finding('error', 'changed', message, seeMarks(named))];
}

/** Taking the batch out of the group as it is meets the same ranking as taking it out after the surge. */
export function surgeRefusals(
  snapshot: Snapshot,
  {group, named, request, replicas}: Replacement,
  batch: readonly Machine[],
): Finding[] {
  const removal = planGroupRemoval(snapshot, group, batch, {
    ...request,
    noScale: false,
    allow: request.allow.filter((code) => code !== 'rollout-in-progress'),
  });
  const {max = Infinity} = autoscalerBounds(group) ?? {};
  const raised = replicas + batch.length;
  const isSettled = removal.count.from - removal.count.to === batch.length;
  const refusals = [
    ...removal.refusals.filter(({code}) => !OF_A_SMALLER_GROUP.includes(code)).map((one) => inOwnWords(one, removal)),
    ...(raised > max
      ? [
          finding(
            'error',
            'above-autoscaler-max',
            `Adding the successors first would raise the count to ${raised}, above the autoscaler's maximum of ${max}.`,
          ),
        ]
      : []),
    ...(isSettled || removal.refusals.length > 0
      ? []
      : [
          finding(
            'error',
            'scale-down-pending',
            `${targetName(group)} has more Machines than its count of ${replicas}. Wait until it has settled.`,
          ),
        ]),
  ];
  const fix = commandsFor(snapshot, group)
    .with({'no-surge': true})
    .write(
      'replace',
      named.filter((machine) => snapshot.find(machine)),
    );
  const offer =
    ' With --no-surge the count stays as it is: each Machine is deleted first, and its capacity is missing until the successor is Ready.';
  return refusals.map((one) =>
    ['replicas-owned-elsewhere', 'above-autoscaler-max', 'wrong-machines', 'provider-decides'].includes(one.code)
      ? {...one, message: one.message + offer, fix}
      : one,
  );
}

/** The advice of `remove` would shrink the group. */
function inOwnWords(refusal: Finding, {group, ownership, plan}: Removal): Finding {
  const name = targetName(group);
  const messages: Partial<Record<FindingCode, string>> = {
    'replicas-owned-elsewhere': `${ownership.chain.flatMap(({description}) => description ?? []).join(' ')} So the plugin cannot raise the count of ${name} for a surge.`,
    'count-falls-further': `${name} is short of Machines, or is deleting one. Wait until it has settled.`,
    'rollout-in-progress': `${name} is rolling out, which replaces its old Machines anyway. Let that finish first.`,
    'provider-decides': `The provider of ${name} picks what goes, so a surge could end with the wrong Machine gone.`,
    'wrong-machines': `When the count comes down again, ${describeGoing(plan) || 'the named Machines may stay'}. Clear any stale mark, or name that Machine too.`,
  };
  const message = messages[refusal.code];
  return message ? {...refusal, message, fix: null} : refusal;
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
  const standing = planGroupRemoval(snapshot, group, [], {...request, noScale: true, replicas, allow: request.allow});
  const name = targetName(group);
  const isModelled = countWrite !== 'none' && !deletesOnMark;
  const unmodelled = `The controller of ${name} is not modelled, so there is no telling that it replaces a Machine safely. If its manual says so, pass --allow provider-decides.`;
  const isBusy = ({code}: Finding): boolean => code === 'rollout-in-progress' || code === 'scale-down-pending';
  const loss = consequencesOf({sure: batch, possible: [], openCount: 0}, snapshot).filter(
    ({code}) => code === 'role-emptied',
  );
  return [
    ...(isModelled || request.allow.includes('provider-decides')
      ? []
      : [finding('error', 'provider-decides', unmodelled)]),
    ...standing.plan.findings
      .filter(({code}) => !OF_THE_COUNT.includes(code) && code !== 'provider-decides')
      .flatMap((one) =>
        isBusy(one)
          ? {
              ...one,
              severity: 'error' as const,
              message: `${one.message} A deleted Machine may then get no successor, so wait until that is over.`,
            }
          : (refusalFor(one, standing) ?? []),
      ),
    ...(quorum && awaited.length === 0 ? quorumRefusals(snapshot, replacement, quorum, batch) : loss),
  ];
}

function quorumRefusals(
  snapshot: Snapshot,
  {group, replicas}: Replacement,
  quorum: Quorum,
  batch: readonly Machine[],
): Finding[] {
  const {members, problemOf, problem} = quorum;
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
