/** Where Pods of one shape could run. A rollout asks that once for each Node, so it is worked out once for the whole workload. */

import type {Needs, Pod, WorkloadNode} from '../../model/workload.js';
import {countWhere, remember, sumBy} from '../../util/collections.js';
import {WorkloadIndex} from '../workload-index.js';
import {admits, timesWithin} from './constraints.js';

/** The Nodes that go are in these too, and a scenario has to pass them over. */
export interface Places {
  readonly admitsOn: (node: WorkloadNode) => boolean;
  /** The Nodes that could ever take one, whatever runs there, and how many each holds once its terminating Pods are gone. */
  readonly eligible: ReadonlyMap<WorkloadNode, number>;
  /** Those that have room for one now. */
  readonly candidates: readonly WorkloadNode[];
  readonly capacity: number;
  /** How many of them run a Pod of lower priority. */
  readonly preemptible: number;
}

/** It keeps the sums finite for a Pod that requests nothing. */
const MAX_PER_NODE = 1_000_000;

export function placesFor(pod: Pod, index: WorkloadIndex): Places {
  const terms = index
    .volumesOf(pod, pod.storage.claims)
    .flatMap((volume) => (volume?.nodeAffinity ? [volume.nodeAffinity] : []));
  const pinnedTo = index.ownerOf(pod)?.pinnedTo;
  const byNeeds = index.memo(placesFor, () => new Map<Needs, Map<string, Places>>());
  return remember(
    remember(byNeeds, pod.needs, () => new Map<string, Places>()),
    JSON.stringify([terms, pinnedTo]),
    () => {
      const {requests} = pod.needs;
      const admitsOn = (node: WorkloadNode): boolean =>
        (pinnedTo ?? node.name) === node.name && admits(node, pod.needs, terms);
      const nodes = index.workload.nodes.filter((node) => admitsOn(node) && mayBeUsed(node));
      const holding = (node: WorkloadNode): number =>
        Math.min(timesWithin(index.usageOf(node).freeSoon, requests), MAX_PER_NODE);
      const eligible = new Map(nodes.map((node) => [node, holding(node)]));
      return {
        admitsOn,
        eligible,
        candidates: nodes.filter(
          (node) => node.ready === 'True' && !node.isCordoned && timesWithin(index.usageOf(node).free, requests) > 0,
        ),
        capacity: sumBy([...eligible.values()], (times) => times),
        preemptible: countWhere(nodes, (node) => outranksOneOn(node, pod, index)),
      };
    },
  );
}

export function outranksOneOn(node: WorkloadNode, {needs}: Pod, index: WorkloadIndex): boolean {
  return index.usageOf(node).lowestPriority < needs.priority;
}

/** The scheduler goes by taints alone, so a Node that is not Ready can take a Pod that tolerates that. */
function mayBeUsed({ready, taints}: WorkloadNode): boolean {
  return (
    ready === 'True' ||
    taints.some(({key}) => key === 'node.kubernetes.io/not-ready' || key === 'node.kubernetes.io/unreachable')
  );
}
