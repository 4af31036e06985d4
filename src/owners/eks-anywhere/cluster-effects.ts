import {controllerOf} from '../../controllers/registry.js';
import {
  effectsOfDependency,
  removalEffect,
  type Edit,
  type Effect,
  type FieldRules,
} from '../../model/manifest-change.js';
import {fieldAt, fieldName} from '../../util/json.js';
import {effectsAt, fieldsOf, type GroupUnderChange, type Place} from '../count-effects.js';
import {EKS_CLUSTER, EKS_GROUP} from './cluster.js';

const WORKERS = 'spec.workerNodeGroupConfigurations';
const CONTROL_PLANE = 'spec.controlPlaneConfiguration';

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
  if (!edit) return ofConfigs;
  // On Nutanix, one entry is divided among several groups.
  if (isWorkers && !workers) return edit.after ? [...effectsOfDependency(edit), ...ofConfigs] : [removalEffect(edit)];
  return [
    ...effectsAt(
      edit,
      group,
      isWorkers && workers ? workersPlace(edit, workers.name, cluster?.isOnSnow === true) : CONTROL_PLANE_PLACE,
    ),
    ...ofConfigs,
  ];
}

const DEFAULT = {replicas: 1, doubt: 'EKS Anywhere may instead refuse a Cluster without that count.'};
const SHARED: FieldRules = [['elsewhere', 'metadata', WORKERS, CONTROL_PLANE]];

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

function workersPlace({after}: Edit, name: string, isOnSnow: boolean): Place {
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
