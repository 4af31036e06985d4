import type {Gap} from '../../model/gap.js';
import {ANNOTATION} from '../../model/keys.js';
import {type ApiKind, CORE_GROUP} from '../../model/kinds.js';
import {
  CLUSTER,
  controllingReference,
  hasAnnotation,
  isDeleting,
  isGroup,
  type Machine,
  MACHINE,
} from '../../model/objects.js';
import {inCluster} from '../../model/reads.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggestKeyRemoval} from '../../model/suggestions.js';
import {DRAIN_RULE} from '../../model/workload.js';
import {remember} from '../../util/collections.js';
import {controlPlaneMachines} from '../control-plane/members.js';
import {HEALTH_CHECK} from '../health/objects.js';
import {CORE_PROVIDER} from '../release/cluster-api.js';
import {detectRelease} from '../release/detect.js';
import {Timeline} from '../release/provider.js';
import type {DeletionContext, DeletionPath, DrainRules, MachineApi} from './api.js';
import {deadlineOf, deletionPause, holdInClusterApi, hooksOn, reportedStage} from './hold.js';

interface DeletionRules extends DrainRules {
  readonly hasOwnVolumeWait: boolean;
  readonly looksUpNode: boolean;
  /** A kubeadm member without its cleanup hook has left etcd, so its kubelet can no longer take part in a drain. */
  readonly needsCleanupHook: boolean;
  readonly neverGoesBack: boolean;
}

/** The Machine controller, from v1.0. Only v1.13.4 was run. */
const DELETION_RULES = new Timeline<DeletionRules>(
  {
    isOwnDrain: false,
    canWait: false,
    sparesUnreachable: false,
    hasOwnVolumeWait: false,
    looksUpNode: false,
    needsCleanupHook: false,
    neverGoesBack: false,
  },
  [
    ['v1.3.0', {hasOwnVolumeWait: true}],
    ['v1.7.4', {sparesUnreachable: true}],
    ['v1.7.5', {looksUpNode: true}],
    ['v1.9.0', {isOwnDrain: true, needsCleanupHook: true}],
    ['v1.9.5', {canWait: true}],
    ['v1.14.0', {needsCleanupHook: false, neverGoesBack: true}],
  ],
);

function pathsInClusterApi(sample: Machine, context: DeletionContext): ((machine: Machine) => DeletionPath)[] {
  const {range} = detectRelease(context.snapshot, CORE_PROVIDER, sample);
  return DELETION_RULES.rulesDuring(range).map((rules) => (machine) => deletionPathOf(machine, rules, context));
}

/** Upstream: `reconcileDelete`, with `isNodeDrainAllowed` and `isNodeVolumeDetachingAllowed`. */
function deletionPathOf(machine: Machine, rules: DeletionRules, {snapshot, isEtcdHook}: DeletionContext): DeletionPath {
  const {now} = snapshot;
  const timeLeft = (phase: 'drain' | 'volumes', timeout: number | undefined): number | undefined =>
    timeout && Math.max((deadlineOf(machine, phase) ?? now + timeout) - now, 0);
  const [drainTimeLeft, volumeTimeLeft] = [
    timeLeft('drain', machine.deletion.drainTimeout),
    timeLeft('volumes', machine.deletion.volumeTimeout),
  ];
  const looksUpNode = machine.node === undefined && machine.providerID !== undefined && rules.looksUpNode;
  const untouched = machine.node === undefined && !looksUpNode ? 'it has no Node' : whyNodeIsLeft(machine, snapshot);
  const past = untouched ?? whyPastDraining(machine, rules, now);
  const excluded = hasAnnotation(machine, ANNOTATION.excludeDrain)
    ? `it has the annotation ${ANNOTATION.excludeDrain}`
    : undefined;
  const whyNotDrained = past ?? excluded ?? (drainTimeLeft === 0 ? 'its drain has timed out' : undefined);
  const isWaitSkipped = rules.hasOwnVolumeWait
    ? past || hasAnnotation(machine, ANNOTATION.excludeVolumeWait) || volumeTimeLeft === 0
    : whyNotDrained;
  return {
    rules,
    pause: deletionPause(machine, snapshot),
    preDrainHooks: untouched ? [] : hooksOn(machine, ANNOTATION.preDrainHook, () => true),
    preTerminateHooks: hooksOn(machine, ANNOTATION.preTerminateHook, (key) => !isEtcdHook(key)),
    whyNotDrained,
    waitsForVolumes: !isWaitSkipped,
    drainTimeLeft: whyNotDrained ? undefined : drainTimeLeft,
    // While the wait was part of the drain, that timeout ended both.
    volumeTimeLeft: rules.hasOwnVolumeWait ? volumeTimeLeft : drainTimeLeft && 0,
    looksUpNode,
    gaps: machine.node === undefined && !looksUpNode ? [] : gapsFor(machine, rules, snapshot),
  };
}

/** Upstream: `isDeleteNodeAllowed`. */
function whyNodeIsLeft(machine: Machine, snapshot: Snapshot): string | undefined {
  const cluster = snapshot.clusterOf(machine);
  const reference = cluster?.controlPlaneRef;
  const controlPlane = reference && snapshot.get(reference, machine.namespace, reference.name);
  if (cluster && isDeleting(cluster)) return 'its Cluster is being deleted';
  if (controlPlane && isDeleting(controlPlane)) return 'its control plane is being deleted';
  const members = snapshot.memo(whyNodeIsLeft, () => new Map<string, Machine[]>());
  const others = remember(members, `${machine.namespace}/${machine.clusterName}`, () =>
    controlPlaneMachines(snapshot, machine),
  ).filter((one) => !isDeleting(one) && one.uid !== machine.uid);
  const isKnown = controlPlaneGap(machine, snapshot) === undefined;
  return others.length === 0 && isKnown && !controlPlane?.isHostedControlPlane
    ? 'its Cluster has no other control plane Machine'
    : undefined;
}

function whyPastDraining(machine: Machine, rules: DeletionRules, now: number): string | undefined {
  const hasLeftEtcd =
    controllingReference(machine)?.kind === 'KubeadmControlPlane' &&
    !hasAnnotation(machine, `${ANNOTATION.preTerminateHook}/kcp-cleanup`);
  if (rules.needsCleanupHook && hasLeftEtcd) return "it is a control plane Machine without kubeadm's cleanup hook";
  const isPast = ['etcd', 'infrastructure', 'bootstrap', 'node'].includes(reportedStage(machine, now) ?? '');
  return rules.neverGoesBack && isPast ? 'its deletion is past the drain' : undefined;
}

function controlPlaneGap(machine: Machine, snapshot: Snapshot): Gap | undefined {
  const lacking = (what: string): Gap => ({cause: `the dump does not have ${what}`, remedy: 'Add that to the dump.'});
  const unreadable = (type: ApiKind): Gap | undefined =>
    snapshot.gap(type)?.state === 'unreadable' ? snapshot.gap(type) : undefined;
  const cluster = snapshot.clusterOf(machine);
  if (!cluster) return unreadable(CLUSTER) ?? lacking(`Cluster ${machine.clusterName}`);
  const reference = cluster.controlPlaneRef;
  const controlPlane = reference && snapshot.get(reference, machine.namespace, reference.name);
  if (reference && !controlPlane && !snapshot.isComplete(reference))
    return unreadable(reference) ?? lacking(`the control plane, ${reference.kind} ${reference.name}`);
  const isShort =
    !snapshot.isComplete(MACHINE) &&
    isGroup(controlPlane) &&
    controlPlane.statusReplicas > controlPlaneMachines(snapshot, machine).length;
  return unreadable(MACHINE) ?? (isShort ? lacking("all the control plane's Machines") : undefined);
}

function gapsFor(machine: Machine, rules: DeletionRules, snapshot: Snapshot): Gap[] {
  const ofRules = snapshot.gap(DRAIN_RULE);
  return [
    controlPlaneGap(machine, snapshot) ?? [],
    rules.isOwnDrain && ofRules?.state === 'unreadable' ? ofRules : [],
  ].flat();
}

export const CLUSTER_API: MachineApi = {
  type: MACHINE,
  healthCheck: HEALTH_CHECK,
  otherKinds: ['ClusterClass'],
  hasClusters: true,
  holdOf: holdInClusterApi,
  deletionPaths: pathsInClusterApi,
  drainReads: ({namespace, clusterName}, known) => {
    const reference = known.clusterOf({namespace, clusterName})?.controlPlaneRef;
    return [
      {type: MACHINE, filter: inCluster(namespace, clusterName)},
      {type: DRAIN_RULE, filter: {namespace}},
      ...(reference ? [{type: reference, filter: {namespace, name: reference.name}, takesAnyKind: true}] : []),
    ];
  },
  nodeAnnotations: ({name, namespace, clusterName}) => ({
    [`${CORE_GROUP}/machine`]: name,
    [`${CORE_GROUP}/cluster-name`]: clusterName,
    [`${CORE_GROUP}/cluster-namespace`]: namespace,
  }),
  excludeDrain: ANNOTATION.excludeDrain,
  hookRemoval: (machine, {name}) => suggestKeyRemoval([machine], 'annotations', name),
};
