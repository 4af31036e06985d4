/** One set of Machines goes, under one release. */

import {groupOf} from '../controllers/groups.js';
import type {DeletionPath} from '../controllers/machine/api.js';
import type {Hook} from '../controllers/machine/hook.js';
import {controllerOf} from '../controllers/registry.js';
import type {Gap} from '../model/gap.js';
import {CLUSTER, isDeleting, type Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {isFinished, type Volume} from '../model/workload.js';
import {namesOf} from '../util/collections.js';
import {type BudgetForecast, forecastBudgets} from './budgets.js';
import {drainRulesFor, handlingDoubts, handlingsOn} from './handling.js';
import {holdOf, isOverdue} from './holds.js';
import {podBlockers, type Returner, returnersIn} from './pods.js';
import {forecastRoom, type RoomForecasts} from './room/forecast.js';
import {blocker, type CaseBlocker, type Departure, type Scenario, unreadBlocker} from './scenario.js';
import type {Forecast} from './types.js';
import {type CaseForecast, NO_LOSSES} from './verdict.js';
import {isOnItsNode, lossesOf, lostVolumes, volumeBlockers} from './volumes.js';
import {WorkloadIndex} from './workload-index.js';

export interface CaseInput {
  readonly snapshot: Snapshot;
  /** Or why the workload could not be read. */
  readonly index: WorkloadIndex | Gap;
  readonly deletionPathOf: (machine: Machine) => DeletionPath;
  readonly getsSuccessors?: boolean | undefined;
}

export function forecastCase(
  machines: readonly Machine[],
  {snapshot, index, deletionPathOf, getsSuccessors}: CaseInput,
): Map<Machine, CaseForecast> {
  if (!(index instanceof WorkloadIndex))
    return new Map(machines.map((machine) => [machine, unseen(machine, deletionPathOf(machine), index, snapshot)]));
  const {now} = snapshot;
  const isQueued = (machine: Machine): boolean => {
    const group = groupOf(snapshot, machine);
    return (
      !isDeleting(machine) && group !== undefined && controllerOf(group).goesOneAtATime === true && machines.length > 1
    );
  };
  const departures = machines.map((machine): Departure => {
    const deletionPath = deletionPathOf(machine);
    const node = deletionPath.looksUpNode
      ? index.workload.nodes.find(({providerID}) => providerID === machine.providerID)
      : index.nodes.get(machine.node ?? '');
    // Pods outlast their Node object for a while.
    const place = node ?? (machine.node === undefined ? undefined : {name: machine.node, ready: undefined});
    const handlings = place
      ? handlingsOn(place, index, deletionPath.rules, drainRulesFor(snapshot, machine, deletionPath.rules), now)
      : [];
    const isDrained = node !== undefined && !deletionPath.whyNotDrained;
    const lingers =
      !isDrained || deletionPath.pause !== undefined || deletionPath.preDrainHooks.length > 0 || isQueued(machine);
    // The Node that was looked for is not there after all.
    return {
      machine,
      deletionPath: deletionPath.looksUpNode && !node ? {...deletionPath, preDrainHooks: [], gaps: []} : deletionPath,
      node,
      handlings,
      isDrained,
      lingers,
    };
  });
  const going = new Map(departures.flatMap((one) => (one.node ? [[one.node.name, one] as const] : [])));
  const scenario = {index, now, departures, going};
  const room = forecastRoom(scenario, getsSuccessors);
  const [budgets, lost, returners] = [forecastBudgets(scenario, room), lostVolumes(scenario), returnersIn(scenario)];
  return new Map(
    departures.map((one) => [
      one.machine,
      prospectOf(one, {snapshot, scenario, room, returners, budgets: budgets.get(one), lost: lost.get(one) ?? []}),
    ]),
  );
}

interface Findings {
  readonly snapshot: Snapshot;
  readonly scenario: Scenario;
  readonly room: RoomForecasts;
  readonly returners: readonly Returner[];
  readonly budgets: BudgetForecast | undefined;
  readonly lost: readonly Volume[];
}

function prospectOf(
  departure: Departure,
  {snapshot, scenario, room, returners, budgets, lost}: Findings,
): CaseForecast {
  const {machine, deletionPath, handlings, isDrained} = departure;
  const {index} = scenario;
  const podsGap = index.workload.gaps.pods;
  const inDrain = isDrained
    ? [
        ...(podsGap ? [unreadBlocker("the Node's Pods", podsGap)] : []),
        ...handlingDoubts(departure, index, drainRulesFor(snapshot, machine, deletionPath.rules)),
        ...(budgets?.blockers ?? []),
        ...podBlockers(departure, scenario, room, returners),
      ]
    : [];
  return {
    deletionPath,
    skippedBecause: isDrained
      ? undefined
      : (deletionPath.whyNotDrained ?? (machine.node ? 'its Node is gone' : 'it has no Node')),
    blockers: around(
      [...inDrain, ...volumeBlockers(departure, index, budgets, inDrain)],
      machine,
      deletionPath,
      snapshot,
    ),
    serialised: budgets?.isSerialised ?? false,
    pods: handlings.map(({pod, action, order}) => ({
      namespace: pod.namespace,
      name: pod.name,
      action: isDrained ? action : 'skip',
      order: isDrained && action !== 'skip' ? order : null,
      fit: room.get(pod)?.fit ?? null,
      loses: lossesOf(pod, lost, index),
      notModelled: room.get(pod)?.replicas.notModelled ?? [],
    })),
    lostVolumes: namesOf(lost),
    destroyedVolumes: namesOf(lost.filter(isOnItsNode)),
    brokenBudgets: budgets?.broken ?? [],
    notChecked: blindSpots(departure, index),
  };
}

/** What may be lost with this Node although nothing that was read shows it. A gap that may block the drain is a blocker. */
function blindSpots({handlings, isDrained, deletionPath}: Departure, index: WorkloadIndex): Forecast['notChecked'] {
  const {gaps, poddisruptionbudgets, dumpRemedy} = index.workload;
  const inDump = (what: string | false | undefined): Gap | undefined =>
    dumpRemedy && what ? {cause: `the dump of the workload cluster ${what}`, remedy: dumpRemedy} : undefined;
  const running = handlings.filter(({pod}) => !isFinished(pod));
  const missing = dumpRemedy && index.missingStorage(running.map(({pod}) => pod));
  const spots = {
    'the disruption budgets':
      running.some(({action}) => action === 'evict') &&
      (gaps.poddisruptionbudgets
        ? !isDrained && gaps.poddisruptionbudgets
        : inDump(poddisruptionbudgets.length === 0 && 'has none')),
    'whether data is lost':
      (!deletionPath.waitsForVolumes || !running.some(({pod}) => pod.storage.claims.length > 0)
        ? gaps.persistentvolumes
        : undefined) ?? inDump(missing && `lacks ${missing}`),
  };
  return Object.entries(spots).flatMap(([what, gap]) => (gap ? {what, cause: gap.cause, remedy: gap.remedy} : []));
}

/** What the Machine alone tells. */
function unseen(machine: Machine, deletionPath: DeletionPath, gap: Gap, snapshot: Snapshot): CaseForecast {
  const needsWorkload = !deletionPath.whyNotDrained || deletionPath.waitsForVolumes;
  const blockers = around(
    needsWorkload
      ? [
          {
            ...unreadBlocker('the drain', gap),
            kind: CLUSTER.kind,
            namespace: machine.namespace,
            name: machine.clusterName,
          },
        ]
      : [],
    machine,
    deletionPath,
    snapshot,
  );
  return {
    deletionPath,
    skippedBecause: deletionPath.whyNotDrained,
    blockers,
    serialised: false,
    pods: [],
    ...NO_LOSSES,
    notChecked:
      needsWorkload || !machine.node ? [] : [{what: 'what runs on the Node', cause: gap.cause, remedy: gap.remedy}],
  };
}

/** Adds what comes before and after the drain and the volume wait. */
function around(
  atNode: readonly CaseBlocker[],
  machine: Machine,
  {pause, preDrainHooks, preTerminateHooks, gaps}: DeletionPath,
  snapshot: Snapshot,
): CaseBlocker[] {
  const hooks = (code: 'pre-drain-hook' | 'pre-terminate-hook', all: readonly Hook[]): CaseBlocker[] =>
    all.map(({name, owner}) =>
      blocker(
        code,
        'for-now',
        `The ${code.slice(0, -'-hook'.length)} hook ${name} holds it until ${owner ? `its owner, ${owner},` : 'its owner'} removes that.`,
        {name},
      ),
    );
  const hold = holdOf(snapshot, machine);
  const isStuckLater =
    hold &&
    ['etcd', 'infrastructure', 'bootstrap', 'node', 'error'].includes(hold.stage) &&
    isOverdue(machine, hold, snapshot.now);
  // Without these it is not even sure that the Node is drained.
  const doubted =
    gaps.length > 0 ? atNode.map((one): CaseBlocker => ({...one, strength: 'maybe', among: undefined})) : atNode;
  return [
    ...(pause ? [blocker('paused', 'for-ever', `Nothing happens because of ${pause}.`)] : []),
    ...hooks('pre-drain-hook', preDrainHooks),
    ...gaps.map((gap) => unreadBlocker('how the Machine is deleted', gap)),
    ...doubted,
    ...hooks('pre-terminate-hook', preTerminateHooks),
    ...(isStuckLater
      ? [blocker('not-checked', 'maybe', `It is held up by ${hold.description}, which no forecast covers.`)]
      : []),
  ];
}
