/** Pods that the scheduler cannot tell apart, and the Nodes that could take them. */

import {isDeleting} from '../../model/objects.js';
import {isEmptySelector} from '../../model/selector.js';
import {
  isFinished,
  type AntiAffinity,
  type Needs,
  type NodeTerm,
  type Pod,
  type WorkloadNode,
} from '../../model/workload.js';
import {groupBy, remember, sumBy} from '../../util/collections.js';
import type {Scenario} from '../scenario.js';
import type {WorkloadIndex} from '../workload-index.js';
import {
  admits,
  conflictKeys,
  coversNamespace,
  keysRepelling,
  sharesPort,
  timesWithin,
  topologyValue,
} from './constraints.js';

export interface Replicas {
  readonly pods: readonly [Pod, ...Pod[]];
  /** The Nodes that stay and that could ever take one, whatever runs there. */
  readonly eligible: ReadonlySet<WorkloadNode>;
  /** Those that surely can take one now. */
  readonly candidates: readonly WorkloadNode[];
  /** No more than this many can find a Node, unless they push other Pods out. */
  readonly capacity: number;
  readonly mayPreempt: boolean;
  readonly notModelled: readonly string[];
  readonly admitsOn: (node: WorkloadNode) => boolean;
}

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
  const {index, departures, going} = scenario;
  const waiting = index.podsOn(undefined).filter((pod) => !isFinished(pod) && !isDeleting(pod));
  const displaced = departures.flatMap(({handlings}) => handlings.map(({pod}) => pod).filter(isDisplaced));
  const staying = index.workload.nodes.filter(({name}) => !going.has(name));
  const needsIds = new Map<Needs, number>();
  const labelKeys = [
    ...new Set(
      [...new Set(index.repellers.map(({needs}) => needs))].flatMap(({antiAffinity}) =>
        antiAffinity.flatMap(keysSelectedBy),
      ),
    ),
  ];
  const placeKey = (pod: Pod): string =>
    JSON.stringify([
      remember(needsIds, pod.needs, () => needsIds.size),
      volumeTermsOf(pod, index),
      index.ownerOf(pod)?.pinnedTo,
    ]);
  const identity = (pod: Pod): string =>
    JSON.stringify([
      placeKey(pod),
      pod.node === undefined,
      pod.namespace,
      pod.controller ?? pod.name,
      labelKeys.map((key) => pod.labels[key]),
      isUnbound(pod, index),
    ]);
  const eligibility = new Map<string, Set<WorkloadNode>>();
  return [...groupBy([...displaced, ...waiting], identity).values()].flatMap(([pod, ...others]): Replicas[] => {
    if (!pod) return [];
    const [terms, pinnedTo] = [volumeTermsOf(pod, index), index.ownerOf(pod)?.pinnedTo];
    const admitsOn = (node: WorkloadNode): boolean =>
      (pinnedTo ?? node.name) === node.name && admits(node, pod.needs, terms);
    const eligible = remember(
      eligibility,
      placeKey(pod),
      () => new Set(staying.filter((node) => admitsOn(node) && mayBeUsed(node))),
    );
    const pods = [pod, ...others] as const;
    return [{pods, eligible, admitsOn, ...roomFor(pods, eligible, scenario), notModelled: notModelledIn(pod, index)}];
  });
}

function keysSelectedBy({selector}: AntiAffinity): string[] {
  return selector ? [...Object.keys(selector.labels), ...selector.requirements.map(({key}) => key)] : [];
}

/** The scheduler goes by taints alone, so a Node that is not Ready can take a Pod that tolerates that. */
function mayBeUsed({ready, taints}: WorkloadNode): boolean {
  return (
    ready === 'True' ||
    taints.some(({key}) => key === 'node.kubernetes.io/not-ready' || key === 'node.kubernetes.io/unreachable')
  );
}

function volumeTermsOf(pod: Pod, index: WorkloadIndex): (readonly NodeTerm[])[] {
  return index
    .volumesOf(pod, pod.storage.claims)
    .flatMap((volume) => (volume?.nodeAffinity ? [volume.nodeAffinity] : []));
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
    ...(index.workload.gaps.namespaces && index.repellers.some(selectsNamespaces)
      ? ['an anti-affinity to namespaces that could not be read']
      : []),
  ];
}

function roomFor(
  pods: Replicas['pods'],
  eligible: ReadonlySet<WorkloadNode>,
  scenario: Scenario,
): Pick<Replicas, 'candidates' | 'capacity' | 'mayPreempt'> {
  const {index} = scenario;
  const [pod] = pods;
  const {requests, priority} = pod.needs;
  const barred = barredPlaces(pods, scenario);
  const candidates: WorkloadNode[] = [];
  const holdings = new Map<WorkloadNode, number>();
  let mayPreempt = false;
  for (const node of eligible) {
    const {free, freeSoon, lowestPriority} = index.usageOf(node);
    const bar = barred(node);
    if (!bar && node.ready === 'True' && !node.isCordoned && timesWithin(free, requests) > 0) candidates.push(node);
    if (bar !== 'for-good') holdings.set(node, timesWithin(freeSoon, requests));
    mayPreempt ||= lowestPriority < priority;
  }
  // Replicas that conflict with one another take one topology value each.
  const limits = conflictKeys(pod, pod, index).map((key) => {
    const roomy = groupBy(
      [...holdings].filter(([, times]) => times > 0),
      ([node]) => topologyValue(node, key),
    );
    return sumBy([...roomy], ([value, nodes]) => (value === undefined ? sumBy(nodes, ([, times]) => times) : 1));
  });
  return {
    candidates,
    capacity: Math.min(
      sumBy([...holdings.values()], (times) => times),
      ...limits,
    ),
    mayPreempt,
  };
}

type Bar = 'for-good' | 'for-now' | undefined;

/** Where Pods that are running keep these away. One that is terminating, or is on a going Node, does so only for now. */
function barredPlaces(pods: Replicas['pods'], {index, going}: Scenario): (node: WorkloadNode) => Bar {
  const [pod] = pods;
  const barOf = (other: Pod): Bar => (isDeleting(other) || going.has(other.node) ? 'for-now' : 'for-good');
  const namespaces = index.namespacesInUse.filter((name) =>
    pod.needs.antiAffinity.some((term) => coversNamespace(term, pod.namespace, name, index)),
  );
  const bars = new Map<string, Map<string, Bar>>();
  for (const other of [...index.repellers, ...namespaces.flatMap((name) => index.podsIn(name))]) {
    const node = index.nodes.get(other.node ?? '');
    // A lone Pod is gone before its successor needs its place. Of several, a budget may keep one back.
    if (!node || isFinished(other) || (pods.length === 1 && other === pod)) continue;
    for (const key of [...keysRepelling(pod, other, index), ...keysRepelling(other, pod, index)]) {
      const [values, value] = [remember(bars, key, () => new Map<string, Bar>()), node.labels[key]];
      if (value !== undefined && values.get(value) !== 'for-good') values.set(value, barOf(other));
    }
  }
  if (bars.size + pod.needs.hostPorts.length === 0) return () => undefined;
  return (node) => {
    const found = [
      ...[...bars].map(([key, values]) =>
        Object.hasOwn(node.labels, key) ? values.get(node.labels[key] ?? '') : undefined,
      ),
      ...index
        .usageOf(node)
        .portUsers.filter((other) => sharesPort(pod.needs, other.needs))
        .map(barOf),
    ];
    return found.includes('for-good') ? 'for-good' : found.find(Boolean);
  };
}
