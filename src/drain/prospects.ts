/** One set of Machines goes, under one release. */

import {groupOf} from '../controllers/groups.js';
import type {Course, Hook} from '../controllers/machine-api.js';
import {controllerOf} from '../controllers/registry.js';
import {CLUSTER, isDeleting, type Machine} from '../model/objects.js';
import type {Gap} from '../model/reading.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Volume} from '../model/workload.js';
import {namesOf} from '../util/collections.js';
import {type BudgetOutlook, budgetOutlooks} from './budgets.js';
import {drainRulesFor, handlingDoubts, handlingsOn} from './handling.js';
import {holdOf, isOverdue} from './holds.js';
import {lossesOf, lostVolumes} from './losses.js';
import {podObstructions} from './pods.js';
import {roomOutlooks, type RoomOutlooks} from './room/outlook.js';
import {type Departure, type Obstruction, obstruction, type Scenario, unreadObstruction} from './scenario.js';
import type {Prospect} from './verdict.js';
import {volumeObstructions} from './volumes.js';
import {WorkloadIndex} from './workload-index.js';

export interface Outset {
  readonly snapshot: Snapshot;
  /** Or why the workload could not be read. */
  readonly index: WorkloadIndex | Gap;
  readonly courseOf: (machine: Machine) => Course;
  readonly getsSuccessors?: boolean | undefined;
}

export function prospectsOf(
  machines: readonly Machine[],
  {snapshot, index, courseOf, getsSuccessors}: Outset,
): Map<Machine, Prospect> {
  if (!(index instanceof WorkloadIndex))
    return new Map(machines.map((machine) => [machine, unseen(machine, courseOf(machine), index, snapshot)]));
  const {now} = snapshot;
  const isQueued = (machine: Machine): boolean => {
    const group = groupOf(snapshot, machine);
    return (
      !isDeleting(machine) && group !== undefined && controllerOf(group).goesOneAtATime === true && machines.length > 1
    );
  };
  const departures = machines.map((machine): Departure => {
    const course = courseOf(machine);
    const node = course.looksUpNode
      ? index.workload.nodes.find(({providerID}) => providerID === machine.providerID)
      : index.nodes.get(machine.node ?? '');
    // Pods outlast their Node object for a while.
    const place = node ?? (machine.node === undefined ? undefined : {name: machine.node, ready: undefined});
    const handlings = place
      ? handlingsOn(place, index, course.rules, drainRulesFor(snapshot, machine, course.rules), now)
      : [];
    const isDrained = node !== undefined && !course.whyNotDrained;
    const lingers = !isDrained || course.pause !== undefined || course.preDrainHooks.length > 0 || isQueued(machine);
    // The Node that was looked for is not there after all.
    return {
      machine,
      course: course.looksUpNode && !node ? {...course, preDrainHooks: [], gaps: []} : course,
      node,
      handlings,
      isDrained,
      lingers,
    };
  });
  const going = new Map(departures.flatMap((one) => (one.node ? [[one.node.name, one] as const] : [])));
  const scenario = {index, now, departures, going};
  const room = roomOutlooks(scenario, getsSuccessors);
  const [budgets, lost] = [budgetOutlooks(scenario, room), lostVolumes(scenario)];
  return new Map(
    departures.map((one) => [
      one.machine,
      prospectOf(one, {snapshot, scenario, room, budgets: budgets.get(one), lost: lost.get(one) ?? []}),
    ]),
  );
}

interface Findings {
  readonly snapshot: Snapshot;
  readonly scenario: Scenario;
  readonly room: RoomOutlooks;
  readonly budgets: BudgetOutlook | undefined;
  readonly lost: readonly Volume[];
}

function prospectOf(departure: Departure, {snapshot, scenario, room, budgets, lost}: Findings): Prospect {
  const {machine, course, handlings, isDrained} = departure;
  const {index} = scenario;
  const podsGap = index.workload.gaps.pods;
  const inDrain = isDrained
    ? [
        ...(podsGap ? [unreadObstruction("the Node's Pods", podsGap)] : []),
        ...handlingDoubts(departure, index, drainRulesFor(snapshot, machine, course.rules)),
        ...(budgets?.obstructions ?? []),
        ...podObstructions(departure, scenario, room),
      ]
    : [];
  return {
    course,
    skippedBecause: isDrained
      ? undefined
      : (course.whyNotDrained ?? (machine.node ? 'its Node is gone' : 'it has no Node')),
    obstructions: around(
      [...inDrain, ...volumeObstructions(departure, index, budgets, inDrain)],
      machine,
      course,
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
  };
}

/** What the Machine alone tells. */
function unseen(machine: Machine, course: Course, gap: Gap, snapshot: Snapshot): Prospect {
  const needsWorkload = !course.whyNotDrained || course.waitsForVolumes;
  const obstructions = around(
    needsWorkload
      ? [
          {
            ...unreadObstruction('the drain', gap),
            kind: CLUSTER.kind,
            namespace: machine.namespace,
            name: machine.clusterName,
          },
        ]
      : [],
    machine,
    course,
    snapshot,
  );
  return {course, skippedBecause: course.whyNotDrained, obstructions, serialised: false, pods: [], lostVolumes: []};
}

/** Adds what comes before and after the drain and the volume wait. */
function around(
  atNode: readonly Obstruction[],
  machine: Machine,
  {pause, preDrainHooks, preTerminateHooks, gaps}: Course,
  snapshot: Snapshot,
): Obstruction[] {
  const hooks = (code: 'pre-drain-hook' | 'pre-terminate-hook', all: readonly Hook[]): Obstruction[] =>
    all.map(({name, owner}) =>
      obstruction(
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
    gaps.length > 0 ? atNode.map((one): Obstruction => ({...one, strength: 'maybe', among: undefined})) : atNode;
  return [
    ...(pause ? [obstruction('paused', 'for-ever', `Nothing happens because of ${pause}.`)] : []),
    ...hooks('pre-drain-hook', preDrainHooks),
    ...gaps.map((gap) => unreadObstruction('how the Machine is deleted', gap)),
    ...doubted,
    ...hooks('pre-terminate-hook', preTerminateHooks),
    ...(isStuckLater
      ? [obstruction('not-checked', 'maybe', `It is held up by ${hold.description}, which no forecast covers.`)]
      : []),
  ];
}
