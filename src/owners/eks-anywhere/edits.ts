import {KUBEADM_CONTROL_PLANE} from '../../controllers/control-plane/kubeadm/objects.js';
import {controllerOf} from '../../controllers/registry.js';
import {MACHINE_DEPLOYMENT} from '../../controllers/workers/objects.js';
import type {KindRules} from '../../model/applying.js';
import {type ApiKind, isSameKind} from '../../model/kinds.js';
import {
  type Edit,
  type Effect,
  effectsOfDependency,
  type FieldRules,
  fieldsOf,
  notModelled,
  removalEffect,
  rollout,
} from '../../model/manifest-change.js';
import type {Group} from '../../model/objects.js';
import {referencesIn} from '../../model/references.js';
import {isWithin} from '../../util/differences.js';
import {fieldAt, fieldName, type JsonObject, textAt, valueAt} from '../../util/json.js';
import {
  effectsAt,
  type GroupUnderChange,
  type ImpliedGroup,
  namedEntries,
  type OwnerEdits,
  type Place,
  whilePaused,
} from '../count-effects.js';
import {EKS_CLUSTER, EKS_GROUP, isEksManager} from './cluster.js';
import {isAppliedByEks, NAMESPACE, placeOf} from './owner.js';

const WORKERS = 'spec.workerNodeGroupConfigurations';
const CONTROL_PLANE = 'spec.controlPlaneConfiguration';

/** Each group follows the references of its own entry. */
export const EKS_CLUSTER_RULES: KindRules = {
  isFor: (kind) => isSameKind(kind, EKS_CLUSTER),
  rules: [['elsewhere', WORKERS, CONTROL_PLANE]],
};

export function eksGroups(clusterName: string, namespace: string, {spec}: JsonObject): ImpliedGroup[] {
  const replicas = valueAt(spec, 'controlPlaneConfiguration', 'count');
  return [
    {type: KUBEADM_CONTROL_PLANE, namespace, name: clusterName, clusterName, replicas},
    ...namedEntries(valueAt(spec, 'workerNodeGroupConfigurations')).map(([name, entry]) => ({
      type: MACHINE_DEPLOYMENT,
      namespace,
      name: `${clusterName}-${name}`,
      clusterName,
      replicas: valueAt(entry, 'autoscalingConfiguration') ? undefined : valueAt(entry, 'count'),
    })),
  ];
}

/** What an edit of an EKS Anywhere Cluster, or of a configuration that it refers to, does to one of its groups. */
export function eksEffects(
  {group, proposal}: GroupUnderChange,
  place: {readonly namespace: string | undefined; readonly name: string},
): Effect[] {
  const cluster = proposal.snapshot
    .all(EKS_CLUSTER)
    .find(({namespace, name}) => name === place.name && namespace === (place.namespace ?? namespace));
  const namespace = cluster?.namespace ?? place.namespace ?? 'default';
  const edit = proposal.editOf(EKS_CLUSTER, namespace, place.name);
  const isWorkers = controllerOf(group).role === 'workers';
  const workers = cluster?.workers.find(({name}) => `${cluster.name}-${name}` === group.name);
  const references = [cluster?.datacenter, (isWorkers ? workers : cluster?.controlPlane)?.machineGroupRef];
  const ofConfigs = references.flatMap((one) =>
    effectsOfDependency(one && proposal.editOf({...one, apiGroup: EKS_GROUP}, namespace, one.name)),
  );
  // On Nutanix, one entry is divided among several groups.
  if (isWorkers && !workers)
    return [...(edit && !edit.after ? [removalEffect(edit)] : effectsOfDependency(edit)), ...ofConfigs];
  const {after} = proposal.statesOf(EKS_CLUSTER, namespace, place.name);
  const own =
    workers && isWorkers ? workersPlace(after, workers.name, cluster?.isOnSnow === true) : CONTROL_PLANE_PLACE;
  const effects = [
    ...(edit ? effectsAt(edit, group, own) : []),
    ...(edit && !isWorkers ? firstWorkers(edit) : []),
    ...ofConfigs,
  ];
  const cause = proposal
    .editsWhere(isEksKind)
    .find(
      (one) =>
        (one === edit || isUsedBy(one, after)) && one.differences.some(({field}) => !isWithin(field, 'metadata')),
    );
  const isSettled = effects.some(({type}) => type === 'count' || type === 'removal');
  const all = cause && !isSettled ? [...effects, ...countAppliedAgain(cause, group, after, own)] : effects;
  return textAt(after, 'metadata', 'annotations', `${EKS_GROUP}/paused`) === 'true'
    ? whilePaused(all, `The EKS Anywhere Cluster ${place.name}`)
    : all;
}

function isEksKind({apiGroup}: ApiKind): boolean {
  return apiGroup === EKS_GROUP;
}

function isUsedBy({kind, name}: Edit, cluster: JsonObject | undefined): boolean {
  return referencesIn(cluster?.spec).some((one) => one.kind === kind && one.name === name);
}

/** The controller sleeps until any of its objects is edited, and then applies every count. Upstream: `Reconcile`. */
function countAppliedAgain(
  edit: Edit,
  group: Group,
  cluster: JsonObject | undefined,
  {count = [], doubt}: Place,
): Effect[] {
  const replicas = fieldAt(cluster, count);
  if (
    typeof replicas !== 'number' ||
    replicas === group.replicas ||
    (doubt && !group.provenance.managers.some(isEksManager))
  )
    return [];
  return [
    {
      edit,
      type: 'count',
      field: fieldName(count),
      replicas,
      summary: `EKS Anywhere applies its count of ${replicas} again`,
    },
  ];
}

/** Without workers the control plane takes the Pods, for which its kubeadm configuration drops the taint. */
function firstWorkers(edit: Edit): Effect[] {
  const [had, has] = [edit.before, edit.after].map(
    (raw) => namedEntries(valueAt(raw, 'spec', 'workerNodeGroupConfigurations')).length > 0,
  );
  if (!edit.before || !edit.after || had === has) return [];
  const difference = {field: WORKERS, from: undefined, to: undefined};
  const isSure = textAt(edit.after, 'spec', 'datacenterRef', 'kind') === 'TinkerbellDatacenterConfig';
  const summary = `the cluster ${has ? 'gets its first' : 'loses its last'} worker group`;
  return [isSure ? {...rollout(edit, difference), summary} : notModelled(edit, [difference])];
}

const DEFAULT = {replicas: 1, doubt: 'EKS Anywhere may instead refuse a Cluster without that count.'};
const SHARED: FieldRules = [
  ['holds-back', `metadata.annotations.${EKS_GROUP}/paused`],
  ['elsewhere', 'metadata', WORKERS, CONTROL_PLANE],
];

const CONTROL_PLANE_PLACE: Place = {
  count: ['spec', 'controlPlaneConfiguration', 'count'],
  whenAbsent: () => DEFAULT,
  rules: [
    ['replaces', 'spec.kubernetesVersion'],
    ['nothing', ...fieldsOf(CONTROL_PLANE, 'upgradeRolloutStrategy machineHealthCheck')],
    ['may-replace', CONTROL_PLANE],
    ...SHARED,
  ],
};

function workersPlace(after: JsonObject | undefined, name: string, isOnSnow: boolean): Place {
  const path = ['spec', 'workerNodeGroupConfigurations', {name}];
  const entry = fieldName(path);
  const has = (key: string): boolean => fieldAt(after, [...path, key]) !== undefined;
  const isAutoscaled = has('autoscalingConfiguration');
  return {
    entry: {path, whenGone: `the EKS Anywhere Cluster no longer has the worker group "${name}"`},
    count: [...path, 'count'],
    whenAbsent: () => (isAutoscaled && !isOnSnow ? undefined : DEFAULT),
    ...(isAutoscaled && !isOnSnow
      ? {doubt: 'From v0.19, EKS Anywhere leaves the count of this group to the autoscaler.'}
      : {}),
    rules: [
      [has('kubernetesVersion') ? 'elsewhere' : 'replaces', 'spec.kubernetesVersion'],
      ['nothing', ...fieldsOf(entry, 'autoscalingConfiguration upgradeRolloutStrategy machineHealthCheck')],
      ['may-replace', entry],
      ...SHARED,
    ],
  };
}
export const EKS_ANYWHERE_EDITS: OwnerEdits = {
  isOwnKind: ({apiGroup}) => apiGroup === EKS_GROUP,
  isMap: ({apiGroup}, field) => apiGroup === EKS_GROUP && field === 'spec.workerNodeGroupConfigurations',
  kinds: [EKS_CLUSTER_RULES],
  impliedGroups: (id, manifest) => (isSameKind(id, EKS_CLUSTER) ? eksGroups(id.name, NAMESPACE, manifest) : []),
  groupNamespaces: ({apiGroup}) => (apiGroup === EKS_GROUP ? [NAMESPACE] : undefined),
  effectsOn: (subject) =>
    subject.group.namespace === NAMESPACE || isAppliedByEks(subject.group)
      ? eksEffects(subject, placeOf(subject.group))
      : [],
};
