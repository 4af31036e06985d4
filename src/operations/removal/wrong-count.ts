import {commandsFor} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import {machinesOf} from '../../controllers/groups.js';
import type {Finding} from '../../model/findings.js';
import {targetName} from '../../model/kinds.js';
import {isDeleting} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {quorumOf} from '../../owners/ownership.js';
import {counted, listed, listedWith} from '../../util/words.js';
import type {Removal} from './removal.js';

export function wrongCount(snapshot: Snapshot, {group, named, request, count: {from, to}}: Removal): Finding[] {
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
  const holdsQuorum = quorumOf(snapshot, group, named) !== undefined;
  const [advice, fix] = holdsQuorum
    ? [`Wait until it has all ${from} members again.`, null]
    : [
        `Wait for it to settle, or accept the smaller group with --replicas ${to}.`,
        commandsFor(snapshot, group).write('remove', named, to),
      ];
  return [finding('error', 'count-falls-further', `${problem} ${advice}`, {machines: deleting, fix})];
}

/** Someone who names one of three members probably wants it replaced. */
export function withWayToValidCount(
  snapshot: Snapshot,
  {group, named, survivors, plan, count}: Removal,
  cause: Finding,
): Finding {
  const [machine, another] = named;
  const isWhole = survivors.length === count.to && plan.machines.length === count.from && count.from >= 3;
  const isCalm = plan.findings.every(
    ({code, severity}) => severity === 'info' || code === cause.code || code === 'zone-imbalance',
  );
  if (!machine || another || isDeleting(machine) || !isWhole || !isCalm) {
    return {...cause, message: `${cause.message} Name as many Machines as leave a valid count.`};
  }
  const message = `${cause.message} To shrink it, name as many Machines as leave a valid count. You can also replace ${machine.name}: the control plane then runs on ${count.to} members until the controller has made a new one.`;
  return {...cause, message, fix: commandsFor(snapshot, group).write('replace', named)};
}

/** Someone who names a Machine of a group that must not shrink probably wants it replaced. */
export function withWayToReplace(snapshot: Snapshot, {group, named}: Removal, cause: Finding): Finding {
  const isOfEtcd = quorumOf(snapshot, group, named) !== undefined;
  if (!['below-autoscaler-min', 'role-emptied'].includes(cause.code) || isOfEtcd || named.length === 0) return cause;
  return {
    ...cause,
    message: `${cause.message} To keep the count and get rid of ${listed(named)} all the same, use replace.`,
    fix: commandsFor(snapshot, group).write('replace', named),
  };
}
