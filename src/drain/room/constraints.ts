/** The scheduler's filters, one Pod and one Node at a time. */

import {meets, selects} from '../../model/selector.js';
import type {
  AntiAffinity,
  Needs,
  NodeTerm,
  Pod,
  Resources,
  Taint,
  Toleration,
  WorkloadNode,
} from '../../model/workload.js';
import {containsAll} from '../../util/json.js';
import type {WorkloadIndex} from '../workload-index.js';

export function toleratesTaint({key, operator, value, effect}: Toleration, taint: Taint): boolean {
  if (effect !== undefined && effect !== taint.effect) return false;
  const excess = Number(taint.value) - Number(value);
  if (operator === 'Gt' || operator === 'Lt') return key === taint.key && (operator === 'Gt' ? excess > 0 : excess < 0);
  return operator === 'Exists' ? (key ?? taint.key) === taint.key : key === taint.key && value === taint.value;
}

export function toleratesCordon({tolerations}: Needs): boolean {
  return tolerations.some((one) =>
    toleratesTaint(one, {key: 'node.kubernetes.io/unschedulable', value: undefined, effect: 'NoSchedule'}),
  );
}

/** Undefined terms match every Node, and an empty term none. */
export function matchesTerms(terms: readonly NodeTerm[] | undefined, {name, labels}: WorkloadNode): boolean {
  const matches = (term: NodeTerm): boolean =>
    term.labels.length + term.fields.length > 0 &&
    term.labels.every((one) => meets(labels, one)) &&
    term.fields.every((one) => meets({'metadata.name': name}, one));
  return terms?.some(matches) ?? true;
}

/** Its taints, its labels and the Pod's volumes allow it. Room and neighbours are another matter. */
export function admits(node: WorkloadNode, needs: Needs, volumeTerms: readonly (readonly NodeTerm[])[]): boolean {
  return (
    (!node.isCordoned || toleratesCordon(needs)) &&
    node.taints.every(
      (taint) => taint.effect === 'PreferNoSchedule' || needs.tolerations.some((one) => toleratesTaint(one, taint)),
    ) &&
    containsAll(node.labels, needs.nodeSelector) &&
    matchesTerms(needs.nodeAffinity, node) &&
    volumeTerms.every((terms) => matchesTerms(terms, node))
  );
}

/** How many Pods with these requests the free resources hold. */
export function timesWithin(free: Resources, requests: Resources): number {
  let times = Infinity;
  for (const name in requests)
    if (requests[name]) times = Math.min(times, Math.floor((free[name] ?? 0) / requests[name]));
  return Math.max(times, 0);
}

export function sharesPort(a: Needs, b: Needs): boolean {
  return a.hostPorts.some((ours) =>
    b.hostPorts.some(
      ({port, protocol, address}) =>
        port === ours.port && protocol === ours.protocol && (!address || !ours.address || address === ours.address),
    ),
  );
}

export function coversNamespace(
  {namespaces, namespaceSelector}: AntiAffinity,
  own: string,
  other: string,
  index: WorkloadIndex,
): boolean {
  if (namespaces.length === 0 && !namespaceSelector) return own === other;
  return (
    namespaces.includes(other) ||
    (namespaceSelector !== undefined && selects(namespaceSelector, index.labelsOfNamespace(other)))
  );
}

/** The topology keys within which `pod` will not run beside `other`, by its own terms. */
export function keysRepelling(pod: Pod, other: Pod, index: WorkloadIndex): string[] {
  return pod.needs.antiAffinity
    .filter(
      (term) =>
        term.selector &&
        coversNamespace(term, pod.namespace, other.namespace, index) &&
        selects(term.selector, other.labels),
    )
    .map(({topologyKey}) => topologyKey);
}

/** Stands for the Node itself, as the topology of a host port. No label has this key. */
const SAME_NODE = '';

export function conflictKeys(a: Pod, b: Pod, index: WorkloadIndex): string[] {
  return [
    ...keysRepelling(a, b, index),
    ...keysRepelling(b, a, index),
    ...(sharesPort(a.needs, b.needs) ? [SAME_NODE] : []),
  ];
}

export function topologyValue({name, labels}: WorkloadNode, key: string): string | undefined {
  return key === SAME_NODE ? name : labels[key];
}
