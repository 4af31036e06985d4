/** The running Pods beside which a Pod cannot run. Replicas have the same ones, so they are looked for once for each set of them. */

import {isDeleting} from '../../model/objects.js';
import {type AntiAffinity, isFinished, type Needs, type Pod, type WorkloadNode} from '../../model/workload.js';
import {append, groupBy, remember} from '../../util/collections.js';
import type {Scenario} from '../scenario.js';
import type {WorkloadIndex} from '../workload-index.js';
import {coversNamespace, keysRepelling, sharesPort} from './constraints.js';

export type Bar = 'for-good' | 'for-now' | undefined;

/** By topology key, and then by its value. */
type Opponents = Map<string, Map<string, Pod[]>>;

/** Equal for Pods that no anti-affinity tells apart. */
export function affinityClassOf(pod: Pod, index: WorkloadIndex): string {
  const labelKeys = index.memo(keysSelectedBy, () => [
    ...new Set(
      [...new Set(index.repellers.map(({needs}) => needs))].flatMap(({antiAffinity}) =>
        antiAffinity.flatMap(keysSelectedBy),
      ),
    ),
  ]);
  const ids = index.memo(affinityClassOf, () => new Map<Needs, number>());
  const id = remember(ids, pod.needs, () => ids.size);
  return JSON.stringify([id, pod.namespace, labelKeys.map((key) => pod.labels[key])]);
}

function keysSelectedBy({selector}: AntiAffinity): string[] {
  return selector ? [...Object.keys(selector.labels), ...selector.requirements.map(({key}) => key)] : [];
}

/** Where running Pods keep these away. One that is terminating, or is on a going Node, does so only for now. */
export function barredPlaces(
  pods: readonly [Pod, ...Pod[]],
  {index, going}: Scenario,
): ((node: WorkloadNode) => Bar) | undefined {
  const [pod] = pods;
  const known = index.memo(opponentsOf, () => new Map<string, Opponents>());
  const opponents = remember(known, affinityClassOf(pod, index), () => opponentsOf(pod, index));
  if (opponents.size + pod.needs.hostPorts.length === 0) return undefined;
  // A lone Pod is gone before its successor needs its place. Of several, a budget may keep one back.
  const counts = (other: Pod): boolean => pods.length > 1 || other !== pod;
  const stays = (other: Pod): boolean => !isDeleting(other) && !going.has(other.node);
  return (node) => {
    const near = [...opponents].map(([key, byValue]) =>
      Object.hasOwn(node.labels, key) ? (byValue.get(node.labels[key] ?? '') ?? []) : [],
    );
    const onPort = index.usageOf(node).portUsers.filter((other) => sharesPort(pod.needs, other.needs));
    if (onPort.some(stays) || near.some((some) => some.some(stays))) return 'for-good';
    return onPort.length > 0 || near.some((some) => some.some(counts)) ? 'for-now' : undefined;
  };
}

function opponentsOf(pod: Pod, index: WorkloadIndex): Opponents {
  const classesOf = (pods: readonly Pod[]): Pod[][] =>
    index.memo(pods, () => [...groupBy(pods, (one) => affinityClassOf(one, index)).values()]);
  const namespaces = index.namespacesInUse.filter((name) =>
    pod.needs.antiAffinity.some((term) => coversNamespace(term, pod.namespace, name, index)),
  );
  const opponents: Opponents = new Map();
  for (const alike of [index.repellers, ...namespaces.map((name) => index.podsIn(name))].flatMap(classesOf)) {
    const keys = alike[0] ? [...keysRepelling(pod, alike[0], index), ...keysRepelling(alike[0], pod, index)] : [];
    for (const key of new Set(keys)) {
      const byValue = remember(opponents, key, () => new Map<string, Pod[]>());
      for (const other of alike) {
        const value = index.nodes.get(other.node ?? '')?.labels[key];
        if (value !== undefined && !isFinished(other)) append(byValue, value, other);
      }
    }
  }
  return opponents;
}
