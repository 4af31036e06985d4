import type {Pod} from '../../model/workload.js';
import type {Scenario} from '../scenario.js';
import type {Fit} from '../types.js';
import {FitProver} from './proof.js';
import {type Replicas, replicasIn} from './replicas.js';

/** How it goes for some displaced Pods that are alike. Which of them gets which answer means nothing. */
export interface RoomForecast {
  readonly replicas: Replicas;
  /** At least `least` of them find a Node that stays, and at most `most`. */
  readonly least: number;
  readonly most: number;
}

export type RoomForecasts = ReadonlyMap<Pod, RoomForecast & {readonly fit: Fit}>;

export function forecastRoom(scenario: Scenario, getsSuccessors = false): RoomForecasts {
  const all = replicasIn(scenario);
  const prover = new FitProver(all, scenario);
  const priorityOf = ({pods: [pod]}: Replicas): number => pod.needs.priority;
  const lowest = all.reduce(
    (least, one) => (one.pods[0].node === undefined ? least : Math.min(least, priorityOf(one))),
    Infinity,
  );
  const forecasts = new Map<Pod, RoomForecast & {fit: Fit}>();
  // A Pod that may not fit can push out one of lower priority, or make room for it by pushing out another.
  let highestUnsure = -Infinity;
  for (const replicas of all.toSorted((a, b) => priorityOf(b) - priorityOf(a))) {
    const {pods, capacity, mayPreempt, notModelled} = replicas;
    if (pods[0].node === undefined && priorityOf(replicas) <= lowest) continue;
    const isOutranked = highestUnsure > priorityOf(replicas);
    const least = isOutranked || notModelled.length > 0 ? 0 : prover.sureCount(replicas);
    const most =
      getsSuccessors || mayPreempt || (isOutranked && replicas.hasEligible)
        ? pods.length
        : Math.min(capacity, pods.length);
    if (least < most) highestUnsure = Math.max(highestUnsure, priorityOf(replicas));
    pods.forEach((pod, place) =>
      forecasts.set(pod, {replicas, least, most, fit: place < least ? 'fits' : place < most ? 'unsure' : 'no-room'}),
    );
  }
  return forecasts;
}
