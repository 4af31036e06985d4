/** What the parts of a forecast share about one set of Machines that go. */

import type {DeletionPath} from '../controllers/machine/api.js';
import type {Gap} from '../model/gap.js';
import type {Identity, Machine} from '../model/objects.js';
import {idOf, type Pod, type WorkloadNode} from '../model/workload.js';
import {toleratesTaint} from './room/constraints.js';
import type {Blocker, BlockerCode, PodForecast} from './types.js';
import type {WorkloadIndex} from './workload-index.js';

/** What the drain would do with a Pod, if it took place. */
export interface Handling {
  readonly pod: Pod;
  readonly action: PodForecast['action'];
  readonly order: number;
}

export interface Departure {
  readonly machine: Machine;
  readonly deletionPath: DeletionPath;
  /** Undefined if it has none, or that is gone. */
  readonly node: WorkloadNode | undefined;
  readonly handlings: readonly Handling[];
  readonly isDrained: boolean;
  /** Its Node is not cordoned at once, and so can take other Pods meanwhile. */
  readonly lingers: boolean;
}

export interface Scenario {
  readonly index: WorkloadIndex;
  readonly now: number;
  readonly departures: readonly Departure[];
  /** By the names of their Nodes. */
  readonly going: ReadonlyMap<string | undefined, Departure>;
}

/** `for-ever` needs someone to change an object. `for-now` can end by itself. `maybe` need not happen at all. */
export type Strength = 'for-ever' | 'for-now' | 'maybe';

export interface CaseBlocker extends Omit<Blocker, 'sure'> {
  readonly strength: Strength;
  /** At least one of these Machines is surely blocked by it. */
  readonly among?: readonly string[] | undefined;
}

interface Subject {
  readonly kind?: string;
  readonly namespace?: string;
  readonly name?: string;
  readonly pods?: readonly Identity[];
}

export function blocker(
  code: BlockerCode,
  strength: Strength,
  message: string,
  {kind, namespace, name, pods = []}: Subject = {},
): CaseBlocker {
  return {
    code,
    strength,
    kind: kind ?? null,
    namespace: namespace ?? null,
    name: name ?? null,
    pods: pods.map(idOf),
    message,
  };
}

export function aboutPod(pod: Pod): Subject {
  return {kind: 'Pod', namespace: pod.namespace, name: pod.name, pods: [pod]};
}

export function unreadBlocker(what: string, {cause, remedy}: Gap): CaseBlocker {
  return blocker('not-checked', 'maybe', `Could not check ${what}: ${cause}. ${remedy}`);
}

export function isUnreachable({node}: Departure): boolean {
  return node?.ready === 'Unknown';
}

/** Kubernetes deletes an unreachable Node's Pods itself, once their toleration runs out. */
export function willBeTimedOut(departure: Departure, {needs}: Pod): boolean {
  const tolerations = needs.tolerations.filter((one) =>
    toleratesTaint(one, {key: 'node.kubernetes.io/unreachable', value: undefined, effect: 'NoExecute'}),
  );
  return (
    isUnreachable(departure) && (tolerations.length === 0 || tolerations.some(({seconds}) => seconds !== undefined))
  );
}
