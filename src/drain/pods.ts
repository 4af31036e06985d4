/** Why a Pod outlasts the drain, other than a budget. */

import {NODE} from '../model/kinds.js';
import {isDeleting} from '../model/objects.js';
import {idOf, isFinished, type Pod} from '../model/workload.js';
import {age} from '../util/words.js';
import {ignoresCordon, replacementOf} from './pod-replacements.js';
import {toleratesCordon} from './room/constraints.js';
import type {RoomForecasts} from './room/forecast.js';
import {
  aboutPod,
  isUnreachable,
  blocker,
  willBeTimedOut,
  type Departure,
  type Handling,
  type CaseBlocker,
  type Scenario,
  type Strength,
} from './scenario.js';

const LONG = 5 * 60_000;

export interface Returner {
  readonly pod: Pod;
  readonly origin: Departure;
}

/** The few evicted Pods whose replacement a cordon does not keep away. */
export function returnersIn(scenario: Scenario): Returner[] {
  const mayReturn = ({pod, action}: Handling): boolean => action !== 'skip' && ignoresCordon(pod, scenario);
  return scenario.departures.flatMap((origin) => origin.handlings.filter(mayReturn).map(({pod}) => ({pod, origin})));
}

export function podBlockers(
  departure: Departure,
  scenario: Scenario,
  room: RoomForecasts,
  returners: readonly Returner[],
): CaseBlocker[] {
  const drained = departure.handlings.filter(({action}) => action !== 'skip');
  const unfinished = drained.map(({pod}) => pod).filter((pod) => !isFinished(pod));
  const {node} = departure;
  const deadKubelet = `Node ${node?.name ?? ''} is not Ready. If its kubelet is down, evicted Pods never finish terminating.`;
  return [
    ...drained.flatMap((handling) => staying(handling, departure, scenario) ?? []),
    ...(node?.ready === 'False' && unfinished.length > 0
      ? [blocker('pod-stays', 'maybe', deadKubelet, {kind: NODE.kind, name: node.name, pods: unfinished})]
      : []),
    ...returners.flatMap(({pod, origin}) => returning(pod, origin, departure, scenario, room) ?? []),
  ];
}

function staying({pod, action}: Handling, departure: Departure, {index, now}: Scenario): CaseBlocker | undefined {
  const name = `Pod ${idOf(pod)}`;
  const stays = (strength: Strength, message: string): CaseBlocker =>
    blocker('pod-stays', strength, message, aboutPod(pod));
  if (action === 'wait' && !isDeleting(pod)) {
    const isOfJob = pod.controller?.kind === 'Job';
    const isCleanedUp = isOfJob && (index.ownerOf(pod)?.isCleanedUp ?? true);
    const message = `The drain waits until ${name} has been deleted. Finishing is not enough${isCleanedUp ? ', but its Job is cleaned up afterwards' : ''}.`;
    return blocker(
      'wait-completed',
      isCleanedUp || willBeTimedOut(departure, pod) ? 'for-now' : 'for-ever',
      message,
      aboutPod(pod),
    );
  }
  const remaining = (pod.deletedAt ?? now) - now;
  if (isUnreachable(departure))
    return remaining > LONG
      ? stays(
          'for-now',
          `${name} is terminating on an unreachable Node, and its grace period lasts another ${age(remaining)}.`,
        )
      : undefined;
  if (pod.finalizer)
    return stays('maybe', `${name} has the finalizer ${pod.finalizer}, which holds it until its owner removes that.`);
  if (remaining > LONG)
    return stays('maybe', `${name} is terminating, and its grace period lasts another ${age(remaining)}.`);
  return remaining < -LONG
    ? stays('maybe', `${name} should have finished terminating ${age(-remaining)} ago.`)
    : undefined;
}

/** A replacement that lands on a Node which is being drained is evicted again, without end. */
function returning(
  pod: Pod,
  origin: Departure,
  target: Departure,
  scenario: Scenario,
  room: RoomForecasts,
): CaseBlocker | undefined {
  const forecast = room.get(pod);
  if (!forecast || !target.node) return undefined;
  const isPinned = scenario.index.ownerOf(pod)?.pinnedTo === target.node.name;
  if (!isPinned && !(toleratesCordon(pod.needs) && forecast.replicas.places.admitsOn(target.node))) return undefined;
  const isOnlyRefuge = scenario.departures.every(
    (other) => other === target || !other.node || !forecast.replicas.places.admitsOn(other.node),
  );
  const isForced = isPinned || (forecast.fit === 'no-room' && isOnlyRefuge);
  const isSure =
    isForced && origin === target && target.node.ready === 'True' && replacementOf(pod, scenario, room) === 'comes';
  const cause = isPinned
    ? 'its template names that Node'
    : `it tolerates the cordon${isForced ? ' and has no room elsewhere' : ''}`;
  const message = `The replacement for Pod ${idOf(pod)} ${isSure ? 'lands' : 'may land'} on Node ${target.node.name} and ${isSure ? 'is' : 'be'} evicted again and again, because ${cause}.`;
  return blocker('pod-returns', isSure ? (isPinned ? 'for-ever' : 'for-now') : 'maybe', message, aboutPod(pod));
}
