/** What runs on a Cluster's Nodes, reduced to what decides a drain. */

import type {StringMap} from '../util/json.js';
import type {Gap} from './gap.js';
import {coreType, type ObjectType} from './kinds.js';
import type {ApiObject, Condition, Identity, Reference} from './objects.js';
import type {LabelSelector, Requirement} from './selector.js';

export const DUMP_WORKLOAD =
  'kubectl get nodes,pods,pdb,namespaces,daemonsets,replicasets,statefulsets,jobs,pvc,pv,volumeattachments -A -o json';

/** As the scheduler counts: millicores for `cpu`, and whole units for the rest. */
export type Resources = Readonly<Record<string, number>>;

export interface Taint {
  readonly key: string | undefined;
  readonly value: string | undefined;
  readonly effect: string | undefined;
}

export interface Toleration extends Taint {
  readonly operator: string | undefined;
  readonly seconds: number | undefined;
}

/** One term of a required node affinity. A Node has to meet all of one term. */
export interface NodeTerm {
  readonly labels: readonly Requirement[];
  readonly fields: readonly Requirement[];
}

export interface AntiAffinity {
  readonly topologyKey: string;
  /** Undefined selects nothing. */
  readonly selector: LabelSelector | undefined;
  readonly namespaces: readonly string[];
  readonly namespaceSelector: LabelSelector | undefined;
}

export interface HostPort {
  readonly port: number;
  readonly protocol: string;
  /** Undefined for all addresses. */
  readonly address: string | undefined;
}

/** What a Pod asks of a Node. Pods that ask the same share one of these. */
export interface Needs {
  readonly requests: Resources;
  readonly priority: number;
  readonly tolerations: readonly Toleration[];
  readonly nodeSelector: StringMap;
  readonly nodeAffinity: readonly NodeTerm[] | undefined;
  readonly antiAffinity: readonly AntiAffinity[];
  readonly hostPorts: readonly HostPort[];
  /** What else it asks for, that the forecast cannot judge. */
  readonly notModelled: readonly string[];
}

export interface Pod extends Identity {
  readonly labels: StringMap;
  readonly node: string | undefined;
  readonly phase: string | undefined;
  readonly isReady: boolean;
  readonly deletedAt: number | undefined;
  /** Other than the one that Jobs remove promptly. */
  readonly finalizer: string | undefined;
  readonly controller: Reference | undefined;
  readonly isMirror: boolean;
  readonly canFinish: boolean;
  readonly needs: Needs;
  readonly storage: PodStorage;
}

export interface PodStorage {
  /** The claims that it names, and those that are made for its generic ephemeral volumes. */
  readonly claims: readonly string[];
  readonly ephemeralClaims: readonly string[];
  readonly hasEmptyDir: boolean;
  readonly hasHostPath: boolean;
}

export interface WorkloadNode {
  readonly name: string;
  readonly labels: StringMap;
  /** Only those that tie it to a Machine. */
  readonly annotations: StringMap;
  readonly providerID: string | undefined;
  /** The status of its Ready condition. `Unknown` means unreachable. */
  readonly ready: string | undefined;
  readonly conditions: readonly Condition[];
  readonly isCordoned: boolean;
  readonly taints: readonly Taint[];
  readonly allocatable: Resources;
  readonly attachedVolumes: readonly string[];
}

export interface Budget extends Identity {
  /** Undefined selects nothing. */
  readonly selector: LabelSelector | undefined;
  readonly unhealthyPolicy: string | undefined;
  readonly isStale: boolean;
  readonly hasFailedSync: boolean;
  readonly allowed: number;
  readonly currentHealthy: number;
  readonly desiredHealthy: number;
  readonly expectedPods: number;
}

/** A ReplicaSet, StatefulSet, DaemonSet or Job. */
export interface PodOwner extends Identity {
  /** Its template sets `nodeName`. */
  readonly pinnedTo: string | undefined;
  readonly startsInOrder: boolean;
  /** Something deletes its Pods once they have finished. */
  readonly isCleanedUp: boolean;
}

export interface Volume {
  readonly name: string;
  /** As a Node lists it. Only for CSI volumes. */
  readonly attachedAs: string | undefined;
  /** As `namespace/name`. */
  readonly claim: string | undefined;
  readonly nodeAffinity: readonly NodeTerm[] | undefined;
}

export interface Attachment {
  readonly name: string;
  readonly node: string;
  readonly volume: string | undefined;
  readonly isAttached: boolean;
}

export interface WorkloadItems {
  readonly nodes: WorkloadNode;
  readonly pods: Pod;
  readonly poddisruptionbudgets: Budget;
  readonly namespaces: {readonly name: string; readonly labels: StringMap};
  readonly daemonsets: PodOwner;
  readonly replicasets: PodOwner;
  readonly statefulsets: PodOwner;
  readonly jobs: PodOwner;
  readonly persistentvolumeclaims: Identity & {readonly volume: string | undefined};
  readonly persistentvolumes: Volume;
  readonly volumeattachments: Attachment;
}

export type WorkloadKind = keyof WorkloadItems;

export type Workload = {readonly [Kind in WorkloadKind]: readonly WorkloadItems[Kind][]} & {
  /** The kinds whose lists are empty only because they could not be read. */
  readonly gaps: Readonly<Partial<Record<WorkloadKind, Gap>>>;
  /** Only for a dump, which cannot tell an object that does not exist from one that was left out: how to make it whole. */
  readonly dumpRemedy?: string;
};

export function idOf({namespace, name}: Identity): string {
  return `${namespace}/${name}`;
}

export function isFinished({phase}: Pod): boolean {
  return phase === 'Succeeded' || phase === 'Failed';
}

export interface DrainRule extends ApiObject {
  readonly behavior: string | undefined;
  readonly order: number;
  /** One entry of each list has to match. An empty list matches everything. */
  readonly machines: readonly {readonly selector: LabelSelector; readonly clusterSelector: LabelSelector}[];
  readonly pods: readonly {readonly selector: LabelSelector; readonly namespaceSelector: LabelSelector}[];
}

export const DRAIN_RULE: ObjectType<DrainRule> = {...coreType<DrainRule>('MachineDrainRule', ''), short: undefined};
