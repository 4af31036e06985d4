/** An eviction's cost is refunded to its budget only when a replacement becomes Ready. */

import {isDeleting} from '../model/objects.js';
import type {Pod} from '../model/workload.js';
import {countWhere, groupBy} from '../util/collections.js';
import {toleratesCordon} from './room/constraints.js';
import type {RoomForecasts} from './room/forecast.js';
import type {Replicas} from './room/replicas.js';
import {isUnreachable, type Scenario} from './scenario.js';

type PodReplacement = 'comes' | 'may-come' | 'never';

/** Whether its controller makes another, room aside. */
export function replacementOf(pod: Pod, scenario: Scenario, room: RoomForecasts): PodReplacement {
  const kind = pod.controller?.kind;
  const owner = scenario.index.ownerOf(pod);
  if (!kind) return 'never';
  if (kind === 'ReplicationController' || (kind === 'ReplicaSet' && owner)) return 'comes';
  if (kind !== 'StatefulSet' || !owner) return 'may-come';
  const departure = scenario.going.get(pod.node);
  // There the old Pod object lasts until the Node is deleted, which can help only other Nodes.
  if (departure && isUnreachable(departure)) return scenario.departures.length > 1 ? 'may-come' : 'never';
  return owner.startsInOrder ? afterLowerOrdinals(pod, scenario, room) : 'comes';
}

const ordinalOf = ({name}: Pod): number => Number(name.slice(name.lastIndexOf('-') + 1));

function afterLowerOrdinals(pod: Pod, {index, going}: Scenario, room: RoomForecasts): PodReplacement {
  const lower = index
    .podsIn(pod.namespace)
    .filter((one) => one.controller === pod.controller && ordinalOf(one) < ordinalOf(pod));
  if (lower.some((one) => !one.isReady && !going.has(one.node) && !isDeleting(one))) return 'never';
  const staysReady = (one: Pod): boolean => {
    const forecast = room.get(one);
    const departure = going.get(one.node);
    return (
      one.isReady &&
      !isDeleting(one) &&
      (!departure || (forecast?.least === forecast?.replicas.pods.length && !isUnreachable(departure)))
    );
  };
  return lower.length === ordinalOf(pod) && lower.every(staysReady) ? 'comes' : 'may-come';
}

/** How many of these evicted Pods get no Ready replacement: at least and at most. */
export function unreplaced(
  pods: readonly Pod[],
  scenario: Scenario,
  room: RoomForecasts,
): {least: number; most: number} {
  let [least, most] = [0, 0];
  for (const [replicas, alike] of groupBy(pods, (pod) => room.get(pod)?.replicas)) {
    const {least: sureRoom = 0, most: possibleRoom = Infinity} = (alike[0] && room.get(alike[0])) ?? {};
    // One that was not Ready gave its budget nothing, so its loss cannot be counted on to use any up.
    const ready = alike.filter(({isReady}) => isReady).map((pod) => replacementOf(pod, scenario, room));
    const [coming, never] = [countWhere(ready, (one) => one === 'comes'), countWhere(ready, (one) => one === 'never')];
    const others = (replicas?.pods.length ?? 0) - coming;
    most += alike.length - Math.max(Math.min(coming, sureRoom - others), 0);
    least += never + (replicas && hasRefuge(replicas, scenario) ? 0 : Math.max(ready.length - never - possibleRoom, 0));
  }
  return {least, most};
}

/** A cordon does not keep its replacement away. */
export function ignoresCordon(pod: Pod, {index}: Scenario): boolean {
  return toleratesCordon(pod.needs) || index.ownerOf(pod)?.pinnedTo !== undefined;
}

/** A going Node can take a replacement while it is not cordoned, or if the Pod does not mind that. */
function hasRefuge({pods, places: {admitsOn}}: Replicas, scenario: Scenario): boolean {
  if (ignoresCordon(pods[0], scenario)) return true;
  return scenario.departures.some(
    ({node, lingers}) => node && lingers && admitsOn(node) && pods.some((one) => one.node !== node.name),
  );
}
