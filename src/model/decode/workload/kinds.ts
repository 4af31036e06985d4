import type {
  V1AttachedVolume,
  V1CSIPersistentVolumeSource,
  V1JobSpec,
  V1Node,
  V1NodeSpec,
  V1NodeStatus,
  V1ObjectMeta,
  V1PersistentVolume,
  V1PersistentVolumeClaimSpec,
  V1PersistentVolumeSpec,
  V1PodDisruptionBudget,
  V1PodDisruptionBudgetSpec,
  V1PodDisruptionBudgetStatus,
  V1StatefulSetSpec,
  V1VolumeAttachmentSource,
  V1VolumeAttachmentSpec,
  V1VolumeAttachmentStatus,
  V1VolumeNodeAffinity,
} from '@kubernetes/client-node';
import * as v from 'valibot';
import {namesOf} from '../../../util/collections.js';
import type {JsonObject} from '../../../util/json.js';
import {count, type Fields, flag, list, maybe, read, section, text} from '../../../util/schema.js';
import type {ApiKind} from '../../kinds.js';
import {isEmptySelector} from '../../selector.js';
import {
  type Attachment,
  type Budget,
  idOf,
  type PodOwner,
  type Volume,
  type Workload,
  type WorkloadItems,
  type WorkloadKind,
  type WorkloadNode,
} from '../../workload.js';
import {conditions, withTimes} from '../conditions.js';
import {carriesStatus, labelSelector, stringMap} from '../metadata.js';
import {podDecoder} from './pod.js';
import {amounts, nodeTerms, taint, toResources} from './scheduling.js';

export interface WorkloadType<Kind extends WorkloadKind = WorkloadKind> extends ApiKind {
  readonly plural: Kind;
  readonly version: 'v1';
  readonly decode: (raw: JsonObject) => WorkloadItems[Kind];
}

const named = v.object({name: v.string(), namespace: v.nullish(v.string(), 'default')} satisfies Fields<V1ObjectMeta>);

const nodeSchema = v.object({
  metadata: v.object({name: v.string(), labels: stringMap, annotations: stringMap} satisfies Fields<V1ObjectMeta>),
  spec: section({providerID: text, unschedulable: flag, taints: list(v.object(taint))} satisfies Fields<V1NodeSpec>),
  status: section({
    allocatable: amounts,
    conditions,
    volumesAttached: list(v.object({name: v.string()} satisfies Fields<V1AttachedVolume>)),
  } satisfies Fields<V1NodeStatus>),
} satisfies Fields<V1Node>);

function decodeNode(raw: JsonObject): WorkloadNode {
  const {
    metadata: {name, labels, annotations},
    spec,
    status,
  } = read(nodeSchema, raw);
  return {
    name,
    labels,
    annotations: Object.fromEntries(
      Object.entries(annotations).filter(([key]) => /\/(machine|cluster-name(space)?)$/.test(key)),
    ),
    providerID: spec.providerID,
    ready: status.conditions.find(({type}) => type === 'Ready')?.status,
    conditions: withTimes(status.conditions, raw),
    isCordoned: spec.unschedulable,
    taints: spec.taints,
    allocatable: toResources(status.allocatable),
    attachedVolumes: namesOf(status.volumesAttached),
  };
}

const tally = v.nullish(v.number(), 0);
const budgetSchema = v.object({
  metadata: v.object({...named.entries, generation: tally}),
  spec: section({
    selector: maybe(labelSelector),
    unhealthyPodEvictionPolicy: text,
  } satisfies Fields<V1PodDisruptionBudgetSpec>),
  status: section({
    observedGeneration: tally,
    disruptionsAllowed: tally,
    currentHealthy: tally,
    desiredHealthy: tally,
    expectedPods: tally,
    conditions,
  } satisfies Fields<V1PodDisruptionBudgetStatus>),
} satisfies Fields<V1PodDisruptionBudget>);

function decodeBudget(raw: JsonObject): Budget {
  const {
    metadata: {generation, ...identity},
    spec,
    status,
  } = read(budgetSchema, raw);
  const {currentHealthy, desiredHealthy, expectedPods} = status;
  const selectsNothing = raw.apiVersion === 'policy/v1beta1' && spec.selector && isEmptySelector(spec.selector);
  return {
    ...identity,
    selector: selectsNothing ? undefined : spec.selector,
    unhealthyPolicy: spec.unhealthyPodEvictionPolicy,
    // One that has no status at all is from a manifest, or has never been looked at.
    isStale: status.observedGeneration < generation || !carriesStatus(raw),
    hasFailedSync: status.conditions.some(({type, reason}) => type === 'DisruptionAllowed' && reason === 'SyncFailed'),
    allowed: status.disruptionsAllowed,
    currentHealthy,
    desiredHealthy,
    expectedPods,
  };
}

const ownerSchema = v.object({
  metadata: v.object({...named.entries, ownerReferences: list(v.unknown())}),
  spec: section({
    podManagementPolicy: text,
    ttlSecondsAfterFinished: count,
    template: section({spec: section({nodeName: text})}),
  } satisfies Fields<V1StatefulSetSpec & V1JobSpec>),
});

function decodePodOwner(raw: JsonObject): PodOwner {
  const {
    metadata: {ownerReferences, ...identity},
    spec,
  } = read(ownerSchema, raw);
  return {
    ...identity,
    pinnedTo: spec.template.spec.nodeName,
    startsInOrder: spec.podManagementPolicy !== 'Parallel',
    isCleanedUp: spec.ttlSecondsAfterFinished !== undefined || ownerReferences.length > 0,
  };
}

const volumeSchema = v.object({
  metadata: named,
  spec: section({
    csi: maybe(v.object({driver: v.string(), volumeHandle: v.string()} satisfies Fields<V1CSIPersistentVolumeSource>)),
    claimRef: maybe(named),
    nodeAffinity: section({required: nodeTerms} satisfies Fields<V1VolumeNodeAffinity>),
  } satisfies Fields<V1PersistentVolumeSpec>),
} satisfies Fields<V1PersistentVolume>);

function decodeVolume(raw: JsonObject): Volume {
  const {
    metadata: {name},
    spec: {csi, claimRef, nodeAffinity},
  } = read(volumeSchema, raw);
  return {
    name,
    attachedAs: csi && `kubernetes.io/csi/${csi.driver}^${csi.volumeHandle}`,
    claim: claimRef && idOf(claimRef),
    nodeAffinity: nodeAffinity.required,
  };
}

const attachmentSchema = v.object({
  metadata: named,
  spec: v.object({
    nodeName: v.string(),
    source: section({persistentVolumeName: text} satisfies Fields<V1VolumeAttachmentSource>),
  } satisfies Fields<V1VolumeAttachmentSpec>),
  status: section({attached: flag} satisfies Fields<V1VolumeAttachmentStatus>),
});

function decodeAttachment(raw: JsonObject): Attachment {
  const {
    metadata: {name},
    spec,
    status,
  } = read(attachmentSchema, raw);
  return {name, node: spec.nodeName, volume: spec.source.persistentVolumeName, isAttached: status.attached};
}

const namespaceSchema = v.object({metadata: v.object({name: v.string(), labels: stringMap})});
const claimSchema = v.object({
  metadata: named,
  spec: section({volumeName: text} satisfies Fields<V1PersistentVolumeClaimSpec>),
});

function decodeClaim(raw: JsonObject): WorkloadItems['persistentvolumeclaims'] {
  const {metadata: identity, spec} = read(claimSchema, raw);
  return {...identity, volume: spec.volumeName};
}

/** Every kind that a forecast reads. The decoders share what they can, so each read needs a set of its own. */
export function workloadTypes(): WorkloadType[] {
  const type = <Kind extends WorkloadKind>(
    apiGroup: string,
    kind: string,
    plural: Kind,
    decode: WorkloadType<Kind>['decode'],
  ): WorkloadType => ({apiGroup, kind, plural, version: 'v1', decode});
  return [
    type('', 'Node', 'nodes', decodeNode),
    type('', 'Pod', 'pods', podDecoder()),
    type('policy', 'PodDisruptionBudget', 'poddisruptionbudgets', decodeBudget),
    type('', 'Namespace', 'namespaces', (raw) => read(namespaceSchema, raw).metadata),
    type('apps', 'DaemonSet', 'daemonsets', decodePodOwner),
    type('apps', 'ReplicaSet', 'replicasets', decodePodOwner),
    type('apps', 'StatefulSet', 'statefulsets', decodePodOwner),
    type('batch', 'Job', 'jobs', decodePodOwner),
    type('', 'PersistentVolumeClaim', 'persistentvolumeclaims', decodeClaim),
    type('', 'PersistentVolume', 'persistentvolumes', decodeVolume),
    type('storage.k8s.io', 'VolumeAttachment', 'volumeattachments', decodeAttachment),
  ];
}

export function assembleWorkload(
  lists: readonly (readonly [WorkloadKind, readonly unknown[]])[],
  gaps: Workload['gaps'],
): Workload {
  return {...Object.fromEntries(lists), gaps} as Workload;
}
