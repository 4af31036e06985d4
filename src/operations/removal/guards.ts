/** Why a removal must not go ahead. Every cause is reported, and no flag lets another Machine go. */

import {familyOf, machinesOf} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {type Finding, finding} from '../../model/findings.js';
import {targetName} from '../../model/kinds.js';
import {isDeleting} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggest} from '../../model/suggestions.js';
import {consequencesOf, quorumOf} from '../../owners/ownership.js';
import {groupBy} from '../../util/collections.js';
import {counted, listed, listedWith} from '../../util/words.js';
import {judge} from '../../write/guards.js';
import {isWrite} from '../marks/edits.js';
import type {Removal} from './removal.js';
import {wrongVictims} from './wrong-victims.js';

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
  const victims = wrongVictims(removal);
  const isUnderWay = removal.count.to === removal.count.from && !removal.edits.some(isWrite);
  // With nothing left to write, as on a second run, a blocked or paused step is something to wait for.
  if (isUnderWay && victims.length === 0) return [];
  return [...removal.plan.findings, ...wrongCount(snapshot, removal), ...victims];
}

/** A loss that each group could bear alone can be too much for their Cluster together. */
export function jointRefusals(snapshot: Snapshot, removals: readonly Removal[]): Finding[] {
  return [...groupBy(removals, ({group}) => familyOf(group)).values()].flatMap(([first, ...others]) => {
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
  if (request.replicas !== undefined || from - to <= named.length) return [];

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
