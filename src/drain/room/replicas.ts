/** Pods that the scheduler cannot tell apart, and the Nodes that could take them. */

import {isDeleting} from '../../model/objects.js';
import {isEmptySelector} from '../../model/selector.js';
import {isFinished, type Pod, type WorkloadNode} from '../../model/workload.js';
import {countWhere, groupBy, remember, sumBy} from '../../util/collections.js';
import type {Scenario} from '../scenario.js';
import type {WorkloadIndex} from '../workload-index.js';
import {conflictKeys, topologyValue} from './constraints.js';
import {affinityClassOf, type Bar, barredPlaces} from './neighbours.js';
import {outranksOneOn, type Places, placesFor} from './places.js';

export interface Replicas {
  readonly pods: readonly [Pod, ...Pod[]];
  readonly places: Places;
  /** Some Node that stays could take one, whatever runs there. */
  readonly hasEligible: boolean;
  /** Set if running Pods keep them from some of their places. */
  readonly barAt?: ((node: WorkloadNode) => Bar) | undefined;
  /** No more of them than this can find a Node that stays, unless they push other Pods out. */
  readonly capacity: number;
  readonly mayPreempt: boolean;
  readonly notModelled: readonly string[];
}

type Room = Omit<Replicas, 'pods' | 'notModelled'>;

/** Something makes a new Pod for it, which has to find another Node. A terminating one has its successor already, unless that needs its name. */
function isDisplaced(pod: Pod): boolean {
  const kind = pod.controller?.kind;
  return (
    kind !== undefined &&
    kind !== 'DaemonSet' &&
    !pod.isMirror &&
    !isFinished(pod) &&
    (!isDeleting(pod) || kind === 'StatefulSet')
  );
}

/** The displaced Pods, and those that are already waiting for a Node. */
export function replicasIn(scenario: Scenario): Replicas[] {
  const {index, departures} = scenario;
  const waiting = index.podsOn(undefined).filter((pod) => !isFinished(pod) && !isDeleting(pod));
  const displaced = departures.flatMap(({handlings}) => handlings.map(({pod}) => pod).filter(isDisplaced));
  const placeIds = new Map<Places, number>();
  const identity = (pod: Pod): string =>
    JSON.stringify([
      remember(placeIds, placesFor(pod, index), () => placeIds.size),
      pod.node === undefined,
      pod.controller ?? pod.name,
      affinityClassOf(pod, index),
      isUnbound(pod, index),
    ]);
  const rooms = new Map<Places, Room>();
  return [...groupBy([...displaced, ...waiting], identity).values()].flatMap(([pod, ...others]): Replicas[] => {
    if (!pod) return [];
    const [pods, places] = [[pod, ...others] as const, placesFor(pod, index)];
    const room = remember(rooms, places, () => roomThatStays(pod, places, scenario));
    return [{pods, ...amongNeighbours(pods, room, scenario), notModelled: notModelledIn(pod, index)}];
  });
}

/** A generic ephemeral volume is claimed anew for each Pod. */
function isUnbound(pod: Pod, index: WorkloadIndex): boolean {
  return pod.storage.ephemeralClaims.length > 0 || index.volumesOf(pod, pod.storage.claims).includes(undefined);
}

function notModelledIn(pod: Pod, index: WorkloadIndex): string[] {
  const selectsNamespaces = ({needs}: Pod): boolean =>
    needs.antiAffinity.some(({namespaceSelector}) => namespaceSelector && !isEmptySelector(namespaceSelector));
  return [
    ...pod.needs.notModelled,
    ...(isUnbound(pod, index) ? ['a claim whose volume is not known'] : []),
    ...(index.workload.gaps.namespaces && index.memo(notModelledIn, () => index.repellers.some(selectsNamespaces))
      ? ['an anti-affinity to namespaces that could not be read']
      : []),
  ];
}

function roomThatStays(pod: Pod, places: Places, {index, going}: Scenario): Room {
  const {eligible, capacity, preemptible} = places;
  const lost = [...going.values()].flatMap(({node}) => (node && eligible.has(node) ? node : []));
  return {
    places,
    hasEligible: eligible.size > lost.length,
    capacity: capacity - sumBy(lost, (node) => eligible.get(node) ?? 0),
    mayPreempt: preemptible > countWhere(lost, (node) => outranksOneOn(node, pod, index)),
  };
}

/** What is left of the room, given the Pods beside which these cannot run. */
function amongNeighbours(pods: Replicas['pods'], room: Room, scenario: Scenario): Room {
  const {index, going} = scenario;
  const [pod] = pods;
  const [barAt, ownKeys] = [barredPlaces(pods, scenario), conflictKeys(pod, pod, index)];
  if (!barAt && ownKeys.length === 0) return room;
  // Replicas that conflict with one another take one topology value each.
  const limits = ownKeys.map((key) => ({key, taken: new Set<string>(), elsewhere: 0}));
  let [total, capacity] = [0, 0];
  for (const [node, times] of room.places.eligible) {
    if (times <= 0 || going.has(node.name) || barAt?.(node) === 'for-good') continue;
    total += times;
    for (const limit of limits) {
      const value = topologyValue(node, limit.key);
      if (value === undefined) limit.elsewhere += times;
      else limit.taken.add(value);
    }
    capacity = Math.min(total, ...limits.map(({taken, elsewhere}) => taken.size + elsewhere));
    if (capacity >= pods.length) break;
  }
  return {...room, barAt, capacity};
}
