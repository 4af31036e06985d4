/** The labels and annotations that Cluster API and its neighbours give meaning to. */

export const MARK = 'cluster.x-k8s.io/delete-machine';
export const LEGACY_MARK = 'cluster.k8s.io/delete-machine';

/** Under the prefixes of Cluster API and OpenShift, any word for deleting may be an attempt at a mark. */
const MARK_LIKE =
  /delete.?machine|machine.?delete$|k8s\.io\/delete-me$|^((machine\.)?clusters?\.(x-)?k8s|machine\.openshift)\.io\/(del|remove|destroy|scale.?down)/i;

/** True for the mark itself, other vendors' keys and near misses such as `delete_machine`. */
export function resemblesMark(key: string): boolean {
  return MARK_LIKE.test(key);
}

/** Cluster API's keys of every age, OpenShift's, and slips of the pen for them. */
const MEANT_AS_MARK =
  /^((cluster\.(x-)?k8s\.io|machine\.openshift\.io)\/(cluster-api-)?)?(delete[-_.]?machines?|machine[-_.]?delete)$|^machineset\.clusters?\.k8s\.io\/delete-me$|^(cluster\.(x-)?k8s|machine\.openshift)\.io\/(delete?|remove)([-_.]?(me|node|mach\w*))?$/i;

/** Whether someone who wrote this wanted the Machine gone. A key such as `do-not-delete-machine` only resembles a mark. */
export function isMeantAsMark(key: string, value: string | undefined): boolean {
  return isKnownMarkKey(key) && !/^(false|no|off|never|0)$/i.test(value ?? '');
}

export function isKnownMarkKey(key: string): boolean {
  return MEANT_AS_MARK.test(key);
}

export const LABEL = {
  clusterName: 'cluster.x-k8s.io/cluster-name',
  controlPlane: 'cluster.x-k8s.io/control-plane',
  deploymentName: 'cluster.x-k8s.io/deployment-name',
  poolName: 'cluster.x-k8s.io/pool-name',
  drain: 'cluster.x-k8s.io/drain',
  provider: 'cluster.x-k8s.io/provider',
  watchFilter: 'cluster.x-k8s.io/watch-filter',
  templateHash: 'machine-template-hash',
  topologyOwned: 'topology.cluster.x-k8s.io/owned',
  topologyDeployment: 'topology.cluster.x-k8s.io/deployment-name',
  topologyPool: 'topology.cluster.x-k8s.io/pool-name',
} as const;

const IN_PLACE = 'in-place-updates.internal.cluster.x-k8s.io';

export const ANNOTATION = {
  paused: 'cluster.x-k8s.io/paused',
  disableCreate: 'cluster.x-k8s.io/disable-machine-create',
  skipPreflightChecks: 'machineset.cluster.x-k8s.io/skip-preflight-checks',
  remediate: 'cluster.x-k8s.io/remediate-machine',
  skipRemediation: 'cluster.x-k8s.io/skip-remediation',
  remediationFor: 'controlplane.cluster.x-k8s.io/remediation-for',
  deferUpgrade: 'topology.cluster.x-k8s.io/defer-upgrade',
  holdUpgradeSequence: 'topology.cluster.x-k8s.io/hold-upgrade-sequence',
  upgradeConcurrency: 'topology.cluster.x-k8s.io/upgrade-concurrency',
  conversionData: 'cluster.x-k8s.io/conversion-data',
  clonedFromName: 'cluster.x-k8s.io/cloned-from-name',
  clonedFromGroupKind: 'cluster.x-k8s.io/cloned-from-groupkind',
  replicasManagedBy: 'cluster.x-k8s.io/replicas-managed-by',
  excludeDrain: 'machine.cluster.x-k8s.io/exclude-node-draining',
  excludeVolumeWait: 'machine.cluster.x-k8s.io/exclude-wait-for-node-volume-detach',
  nodePool: 'hypershift.openshift.io/nodePool',
  revision: 'machinedeployment.clusters.x-k8s.io/revision',
  desiredReplicas: 'machinedeployment.clusters.x-k8s.io/desired-replicas',
  maxReplicas: 'machinedeployment.clusters.x-k8s.io/max-replicas',
  clusterConfiguration: 'controlplane.cluster.x-k8s.io/kubeadm-cluster-configuration',
  remediationInProgress: 'controlplane.cluster.x-k8s.io/remediation-in-progress',
  chosenForScaleDown: 'kubeadm.controlplane.cluster.x-k8s.io/delete-for-scale-down',
  upgradeStep: 'topology.internal.cluster.x-k8s.io/upgrade-step',
  pendingHooks: 'runtime.cluster.x-k8s.io/pending-hooks',
  updateInProgress: `${IN_PLACE}/update-in-progress`,
  moveTo: `${IN_PLACE}/move-machines-to-machineset`,
  receiveFrom: `${IN_PLACE}/receive-machines-from-machinesets`,
  pendingAcknowledgeMove: `${IN_PLACE}/pending-acknowledge-move`,
  acknowledgedMove: `${IN_PLACE}/acknowledged-move`,
  preDrainHook: 'pre-drain.delete.hook.machine.cluster.x-k8s.io',
  preTerminateHook: 'pre-terminate.delete.hook.machine.cluster.x-k8s.io',

  lastApplied: 'kubectl.kubernetes.io/last-applied-configuration',
} as const;

const READ_BY_CONTROLLERS =
  /(^|\.)(x-k8s\.io|(rke|provisioning)\.cattle\.io|(hypershift|machine)\.openshift\.io|anywhere\.eks\.amazonaws\.com)\//;
/** They identify, record, pause or tune. A mark only reorders, and the plan shows that. */
const DELETES_NOTHING =
  /\/((cluster|deployment|set|pool|control-plane)-name|revision(-history)?|(desired|max)-replicas|owned|provider|paused|delete-machine|exclude-[\w-]+|upgrade-(concurrency|step)|skip-preflight-checks|cluster-api-autoscaler-node-group-m..-size|cloned-from-\w+|v1\w+)$|(^|\.)(node|clusterctl|hook\.(machine|cluster))\.cluster\.x-k8s\.io\//;

/** Whether a controller may act on this label or annotation in a way that deletes Machines. */
export function steersController(key: string): boolean {
  return READ_BY_CONTROLLERS.test(key) && !DELETES_NOTHING.test(key);
}

/** HyperShift runs Cluster API under this name, beside each hosted control plane. */
export const HOSTED_DEPLOYMENT = 'cluster-api';
