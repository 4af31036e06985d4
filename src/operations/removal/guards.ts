/** Why a removal must not go ahead. Every cause is reported, and no flag lets another Machine go. */
import {commandsFor} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import {machinesOf} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {withFate} from '../../model/fates.js';
import {hasFinding, type Finding, type FindingCode} from '../../model/findings.js';
import type {Inventory} from '../../model/inventory.js';
import {LABEL} from '../../model/keys.js';
import {targetName} from '../../model/kinds.js';
import {hasLabel, isDeleting, MACHINE, type Machine} from '../../model/objects.js';
import {departsFrom} from '../../plan/gates.js';
import {describeGoing} from '../../plan/going.js';
import {groupBy} from '../../util/collections.js';
import {counted, listed, listedWith} from '../../util/words.js';
import {isWrite} from '../marks/edits.js';
import type {GroupRemoval, RemovalRequest} from './removal-plan.js';

type Removal = Omit<GroupRemoval, 'refusals'>;

const ETCD_ROLE = 'rke.cattle.io/etcd-role';

export function refusalsOf(inventory: Inventory, removal: Removal, request: RemovalRequest): Finding[] {
  const victims = wrongVictims(inventory, removal);
  const isUnderWay = removal.count.to === removal.count.from && !removal.edits.some(isWrite);
  // With nothing left to write, as on a second run, a blocked or paused step is something to wait for.
  if (isUnderWay && victims.length === 0) return [];
  return [...situation(inventory, removal, request), ...wrongCount(inventory, removal, request), ...victims];
}

function situation(inventory: Inventory, removal: Removal, {allow, noScale}: RemovalRequest): Finding[] {
  const {group, plan, ownership, count} = removal;
  const isOwnerUnread = ownership.owner.writable && !ownership.field;
  const isForeign =
    !ownership.owner.writable && count.to < count.from && !noScale && !hasFinding(plan, 'provider-decides');
  // What to add to each finding that refuses.
  const advice: Partial<Record<FindingCode, string | false>> = {
    paused: 'Resume it first.',
    stalled: '',
    'group-deleting': '',
    'scale-withheld': 'Wait for the upgrade.',
    'invalid-replicas': '',
    'preflight-blocked': '',
    'provider-decides': 'Use mark, and scale it yourself, if its manual says that marks are honoured.',
    'rollout-in-progress': controllerOf(group).role === 'workers' && 'Let the rollout finish first.',
    'below-autoscaler-min':
      !allow.includes('below-autoscaler-min') && 'Lower the minimum first, or pass --allow below-autoscaler-min.',
    'replicas-owned-elsewhere': isOwnerUnread
      ? 'That owner could not be read, so there is no telling which of its Machines would go.'
      : isForeign &&
        !allow.includes('replicas-owned-elsewhere') &&
        'Use --no-scale and change the count there, or pass --allow replicas-owned-elsewhere.',
  };
  return plan.findings.flatMap((one) => {
    const addition = advice[one.code];
    if (typeof addition !== 'string') return [];
    if (one.code === 'invalid-replicas') return [invalidCount(inventory, removal, one)];
    // The plan's own fix for the count would scale with no marks set.
    return [
      {
        ...one,
        severity: 'error',
        message: `${one.message} ${addition}`.trim(),
        fix: one.code === 'replicas-owned-elsewhere' ? null : one.fix,
      },
    ];
  });
}

/** Someone who names one of three members probably wants it replaced. */
function invalidCount(inventory: Inventory, {group, named, plan}: Removal, cause: Finding): Finding {
  const [machine] = named;
  const isReplaceable =
    machine && named.length === 1 && plan.machines.length >= 3 && !hasFinding(plan, 'preflight-blocked');
  if (!isReplaceable) return {...cause, message: `${cause.message} Name as many Machines as leave a valid count.`};
  const message = `${cause.message} To shrink it, name as many Machines as leave a valid count. To replace ${machine.name} instead, delete it, and the controller makes a new one.`;
  return {...cause, message, fix: commandsFor(inventory, group).delete(machine)};
}

function wrongCount(
  inventory: Inventory,
  {group, named, count: {from, to}}: Removal,
  request: RemovalRequest,
): Finding[] {
  const name = targetName(group);
  if (to > from)
    return [
      finding('error', 'count-would-rise', `The count of ${name} is ${from}, and remove never raises it to ${to}.`),
    ];
  if (request.replicas !== undefined || from - to <= named.length) return [];
  const deleting = machinesOf(inventory, group).filter((machine) => isDeleting(machine) && !named.includes(machine));
  const cause =
    deleting.length > 0
      ? `${listedWith(deleting, 'is', 'are')} deleting and would have been replaced`
      : 'the group is short of Machines';
  const message = `The count of ${name} would fall from ${from} to ${to} for ${counted(named.length, 'Machine')} named, because ${cause}. Wait for it to settle, or accept that with --replicas ${to}.`;
  const fix = commandsFor(inventory, group).write('remove', named, to);
  return [finding('error', 'count-falls-further', message, {machines: deleting, fix})];
}

function wrongVictims(inventory: Inventory, {group, named, plan, count}: Removal): Finding[] {
  const uids = new Set(named.map(({uid}) => uid));
  // In v0.3 a deleting Machine is not counted, and so is in no plan.
  const expected = named.filter((machine) => !isDeleting(machine)).map(({name}) => name);
  if (plan.certainty === 'unknown')
    return hasFinding(plan, 'provider-decides')
      ? [finding('error', 'wrong-machines', 'Any of its Machines might go.')]
      : [];
  if (!departsFrom(plan, expected)) return [];

  const others = withFate(plan.machines, 'delete', 'maybe').filter(({uid}) => !uids.has(uid));
  const staying = withFate(plan.machines, 'maybe', 'later', 'keep').filter(({uid}) => uids.has(uid));
  const stays =
    staying.length > 0 ? `${listed(staying)} ${withFate(staying, 'maybe').length > 0 ? 'might' : 'would'} stay` : '';
  // A rollout's surge can make up for the named Machine, so that the count itself takes nobody.
  const [nextInRollout] = others.length > 0 ? [] : withFate(plan.machines, 'later').filter(({uid}) => !uids.has(uid));
  const replaced = nextInRollout
    ? `${nextInRollout.name} is the next that the rollout or a lower count would take`
    : '';
  const outcome = [describeGoing(plan, uids), stays, replaced].filter(Boolean).join(', and ');
  const parked = others.filter(({marked}) => marked);
  const isHealthAhead = others.some(({reason}) => ['unhealthy', 'remediation', 'age-saturated'].includes(reason));
  let wayForward = others.length > 0 ? 'Name those too, or wait until that has changed.' : '';
  if (isHealthAhead) wayForward = 'Remove or repair those first, or name them too.';
  if (parked.length > 0) wayForward = `The mark on ${listed(parked)} was left alone. If it is stale, unmark it first.`;
  if (hasFinding(plan, 'version-matters'))
    wayForward += ' It depends on the release, which --capi-version would state.';
  const fix =
    parked.length > 0
      ? commandsFor(inventory, group).write('unmark', parked)
      : commandsFor(inventory, group).explain(group, count.to);
  return [
    finding('error', 'wrong-machines', `At ${count.to} replicas, ${outcome}. ${wayForward}`.trim(), {
      machines: [...others, ...(nextInRollout ? [nextInRollout] : []), ...staying],
      fix,
    }),
  ];
}

/** Outside a control plane nothing removes etcd members one at a time, so several at once can lose quorum. */
export function etcdRefusals(inventory: Inventory, removals: readonly Pick<Removal, 'group' | 'named'>[]): Finding[] {
  const hasRole = (machine: Machine): boolean => hasLabel(machine, ETCD_ROLE) && machine.labels[ETCD_ROLE] !== 'false';
  const named = removals
    .filter(({group}) => !controllerOf(group).goesOneAtATime)
    .flatMap((removal) => removal.named.filter((one) => hasRole(one) && !isDeleting(one)));
  return [...groupBy(named, ({clusterName}) => clusterName)].flatMap(([clusterName, members]) => {
    const inCluster = inventory.labelled(MACHINE, members[0]?.namespace ?? '', {[LABEL.clusterName]: clusterName});
    const machines = [...members, ...inCluster.filter((machine) => hasRole(machine) && isDeleting(machine))];
    const message = `${listed(machines)} all run etcd and would go at the same time, which can lose quorum. Remove one, and wait until it is gone.`;
    return machines.length > 1 ? [finding('error', 'etcd-members', message, {machines})] : [];
  });
}
