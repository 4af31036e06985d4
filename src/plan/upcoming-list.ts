/** Every Machine that something will or may take, soonest first. */

import {autoscalerBounds} from '../controllers/annotations.js';
import {clusterKeyOf} from '../controllers/groups.js';
import {checksBeside, checksGap, failingBeside} from '../controllers/health/checks.js';
import {needsNode} from '../controllers/health/tests.js';
import {type Finding, finding, needsAttention, notChecked} from '../model/findings.js';
import type {Gap} from '../model/gap.js';
import {targetName} from '../model/kinds.js';
import {controllingReference, type Group, isDeleting, type Machine, uidsOf} from '../model/objects.js';
import {firstForEach, leftToOwner, type Prospect, soonestFirst, STATES, weakened} from '../model/prospects.js';
import {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/targets.js';
import {countFieldOf} from '../owners/ownership.js';
import {countWhere, uniqueBy} from '../util/collections.js';
import {listed} from '../util/words.js';
import {groupsInScope, unknownKindFindings, unlistedGroups} from './explain.js';
import {failOnAny, partlyChecked} from './gates.js';
import {planGroup} from './plan-group.js';
import {type Plan, surplusIn} from './plan.js';
import {inRollout} from './prospects.js';
import {machinesInScope} from './targets/resolve-machines.js';
import {whereRead} from './targets/resolve.js';

export interface UpcomingRequest {
  readonly target?: Target | undefined;
  /** In milliseconds. One whose time is not known always counts. */
  readonly within?: number | undefined;
}

export interface Upcoming extends Prospect {
  readonly group: Group | undefined;
}

export interface UpcomingList {
  readonly snapshot: Snapshot;
  readonly items: readonly Upcoming[];
  /** How many Machines were looked at. */
  readonly checked: number;
  /** A warning means that more may be coming. */
  readonly findings: readonly Finding[];
  /** The autoscaler's candidates were not read. They are never surer than `possible`. */
  readonly lacksCandidates: boolean;
}

export function findUpcoming(snapshot: Snapshot, request: UpcomingRequest): UpcomingList {
  const {now} = snapshot;
  const {machines, group: named} = machinesInScope(snapshot, request, 'what is coming');
  const groups = request.target ? [named ?? []].flat() : groupsInScope(snapshot);
  const plans = groups.map((group) =>
    planGroup(snapshot, group, {replicas: countInForce(snapshot, group), toleratesIncomplete: true}),
  );
  const ofGroups = plans.flatMap((plan) =>
    [...firstForEach(takenIn(plan), now).values()].map((one) => ({...one, group: plan.group})),
  );
  const grouped = new Set(plans.flatMap((plan) => plan.machines.map(({uid}) => uid)));
  const loose = machines
    .filter(({uid}) => !grouped.has(uid))
    .flatMap((machine) => {
      const failing = failingBeside(snapshot, machine).get(machine.uid);
      if (!failing) return [];
      const isOwned = controllingReference(machine) !== undefined;
      return {...(isOwned ? leftToOwner(failing) : weakened(failing, 'held', 'no group owns it')), group: undefined};
    });
  const wanted = uidsOf(machines);
  const items = [...ofGroups, ...loose]
    .filter(({machine, time = now}) => wanted.has(machine.uid) && time <= now + (request.within ?? Infinity))
    .map((one) => (one.state === 'held' ? {...one, prevention: undefined} : one));
  const lacksCandidates = !snapshot.nodes && groups.some(autoscalerBounds);
  const findings = [
    ...plans.flatMap((plan) => plan.findings.filter(({code}) => code === 'incomplete')),
    ...gapFindings(snapshot, machines, lacksCandidates),
    ...(request.target ? [] : unlistedGroups(snapshot)),
    ...unknownKindFindings(snapshot),
  ];
  return {snapshot, items: items.sort(soonestFirst(now)), checked: machines.length, findings, lacksCandidates};
}

function countInForce(snapshot: Snapshot, group: Group): number {
  return Math.min(countFieldOf(snapshot, group)?.replicas ?? Infinity, group.replicas);
}

function takenIn(plan: Plan): Prospect[] {
  const {snapshot, group, state, machines, steps, findings, replicas} = plan;
  const own = machines.flatMap(({upcoming}) => upcoming ?? []);
  if (state.isIncomplete || (state.isLeftToProvider && !state.isDoomed && surplusIn(plan) === 0)) return own;
  const [outdated, held] = [uidsOf(state.outdated), uidsOf(state.held)];
  const obstacle = obstacleIn(findings);
  const ofCount = machines.flatMap(({machine, uid, fate, reason, explanation}): Prospect[] => {
    if (fate === 'deleting') return [];
    const stop =
      held.has(uid) && fate === 'keep' ? `${targetName(group)} is ${state.isPaused ? 'paused' : 'stalled'}` : undefined;
    if (state.isDoomed || reason === 'group-deleting' || (isDeleting(group) && stop))
      return [
        weakened({machine, cause: 'group-deleted', state: 'queued', why: 'its group is being deleted'}, 'held', stop),
      ];
    if (outdated.has(uid)) {
      const isUpgrade = machine.version !== group.version;
      const why = isUpgrade ? `its group is upgrading to ${group.version ?? ''}` : 'a rollout is under way';
      const queued = {machine, cause: isUpgrade ? 'upgrade' : 'rollout', state: 'queued', why, hold: obstacle} as const;
      const mayStay = findings.some(({code}) => code === 'in-place-update') ? 'it may be updated in place' : undefined;
      return [inRollout(snapshot, group, weakened(queued, 'possible', mayStay))];
    }
    if ((fate === 'keep' && !stop) || fate === 'later' || reason === 'remediation') return [];
    const why = `its group has more Machines than its count of ${replicas.desired} (${explanation})`;
    const isNext =
      plan.certainty === 'exact' &&
      (steps[0]?.some((one) => one.uid === uid) ?? true) &&
      !machines.some((one) => steps.length > 0 && one.fate === 'deleting');
    const taken = {
      machine,
      cause: 'scale-down',
      state: isNext ? 'due' : 'queued',
      time: isNext ? snapshot.now : undefined,
      why,
    } as const;
    return [
      weakened(
        weakened(taken, 'possible', obstacle ?? (fate === 'maybe' ? 'another may go in its place' : undefined)),
        'held',
        stop,
      ),
    ];
  });
  // A time that has passed says more than the rollout that it has started.
  const timed = new Set(
    own.flatMap(({machine, cause, time = Infinity}) =>
      cause === 'certificates' && time <= snapshot.now ? machine.uid : [],
    ),
  );
  return [...own, ...ofCount.filter(({machine, cause}) => cause !== 'rollout' || !timed.has(machine.uid))];
}

/** The advice of these findings is left out: in every rollout, the newest member is not healthy for a while. */
function obstacleIn(findings: readonly Finding[]): string | undefined {
  const found = findings.find(({code}) => ['preflight-blocked', 'scale-withheld', 'rollout-stuck'].includes(code));
  if (found?.code === 'preflight-blocked' && found.machines.length > 0)
    return `it waits for the health of ${listed(found.machines)}`;
  return found?.message.replace(/\.( .*)?$/, '').replace(/^The /, 'the ');
}

function gapFindings(snapshot: Snapshot, machines: readonly Machine[], lacksCandidates: boolean): Finding[] {
  const samples = uniqueBy(machines, clusterKeyOf);
  const unread = (what: string, gap: Gap | undefined): Finding[] =>
    gap ? [{...notChecked(what, gap), severity: 'warning'}] : [];
  const nodesGap = (machine: Machine): Gap | undefined => {
    const nodes = snapshot.nodes?.get(clusterKeyOf(machine));
    return nodes && 'cause' in nodes ? nodes : undefined;
  };
  const needingNodes = (snapshot.nodes ? [] : samples).flatMap((one) =>
    checksBeside(snapshot, one).filter(({ofNode}) => ofNode.some((test) => needsNode(test, one))),
  );
  // A check's own count tells whether any Node is failing, though not which.
  const severity = needingNodes.some(({reported}) => !reported) ? 'warning' : 'info';
  const advice =
    "The Nodes were not read. Only they show the autoscaler's candidates, and which Node has a condition that is not copied to its Machine.";
  return uniqueBy(
    [
      ...samples.flatMap((one) => [
        ...unread('the health checks', checksGap(snapshot, one)),
        ...unread('the Nodes', nodesGap(one)),
      ]),
      ...(lacksCandidates || needingNodes.length > 0
        ? [
            finding(
              severity,
              'not-checked',
              `${advice} Pass ${snapshot.origin.isLive ? '--nodes' : '--workload-file'}.`,
            ),
          ]
        : []),
    ],
    ({message}) => message,
  );
}

export const UPCOMING_THRESHOLDS = ['due', 'queued', 'possible', 'any'] as const;

/** Each threshold includes those before it. */
export function checkUpcoming(
  {items, checked, findings, snapshot, lacksCandidates}: UpcomingList,
  threshold: (typeof UPCOMING_THRESHOLDS)[number],
): void {
  const counts = (state: Prospect['state']): boolean => STATES.indexOf(state) <= UPCOMING_THRESHOLDS.indexOf(threshold);
  failOnAny(
    checked,
    countWhere(items, ({state}) => counts(state)),
    'Machine',
    whereRead(snapshot),
  );
  if (findings.some(needsAttention) || (lacksCandidates && counts('possible'))) throw partlyChecked();
}
