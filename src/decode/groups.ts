import * as v from 'valibot';
import {LABEL} from '../model/keys.js';
import {CORE_GROUP, splitApiVersion, type ApiVersion} from '../model/kinds.js';
import type {
  GroupObject,
  KubeadmControlPlane,
  MachineDeployment,
  MachinePool,
  MachineSet,
  Selector,
} from '../model/objects.js';
import {isJsonObject, valueAt, type JsonObject} from '../util/json.js';
import {count, flag, intOrPercent, jsonObject, list, read, section, text, time} from '../util/schema.js';
import {conditions} from './conditions.js';
import {managersOf} from './managed-fields.js';
import {metadata, reference, stringMap} from './metadata.js';

const templateMetadata = section({labels: stringMap, annotations: stringMap});

const scalableSchema = v.object({
  metadata,
  spec: v.object({clusterName: text, replicas: count}),
  status: section({replicas: count, observedGeneration: count, conditions, v1beta2: section({conditions})}),
});

type Scalable = Omit<Pick<MachinePool, keyof GroupObject>, 'kind' | 'templateMetadata' | 'version'>;

function readScalable(raw: JsonObject, apiVersion: ApiVersion): Scalable {
  const {metadata: meta, spec, status} = read(scalableSchema, raw);
  const owningCluster = meta.identity.owners.find(({kind, group}) => kind === 'Cluster' && group === CORE_GROUP);
  const newStyleConditions = apiVersion === 'v1beta2' ? status.conditions : status.v1beta2.conditions;
  return {
    apiVersion,
    ...meta.identity,
    clusterName: spec.clusterName ?? owningCluster?.name ?? meta.identity.labels[LABEL.clusterName] ?? '',
    replicas: spec.replicas ?? 1,
    statusReplicas: status.replicas ?? 0,
    hasObservedSpec: status.observedGeneration === meta.generation,
    reportsPaused: newStyleConditions.some(({type, status}) => type === 'Paused' && status === 'True'),
    replicaManagers: managersOf(meta.managedFields, ['f:spec', 'f:replicas']),
  };
}

const selector = v.pipe(
  section({
    matchLabels: stringMap,
    matchExpressions: list(v.object({key: v.string(), operator: v.string(), values: list(v.string())})),
  }),
  v.transform(({matchLabels, matchExpressions}): Selector => {
    const equalities = matchExpressions.filter(({operator, values}) => operator === 'In' && values.length === 1);
    return {
      labels: {...matchLabels, ...Object.fromEntries(equalities.map(({key, values}) => [key, values.join()]))},
      hasUnsupportedExpression: equalities.length < matchExpressions.length,
    };
  }),
);

const templated = {
  selector,
  template: section({metadata: templateMetadata, spec: jsonObject}),
  deletion: section({order: text}),
};

type Template = Pick<MachineSet, 'templateMetadata' | 'templateSpec' | 'version'>;

function toTemplate({metadata: meta, spec}: v.InferOutput<typeof templated.template>): Template {
  const bootstrap = isJsonObject(spec.bootstrap) ? spec.bootstrap : {};
  return {
    templateMetadata: meta,
    templateSpec: {
      ...spec,
      infrastructureRef: withoutApiVersion(spec.infrastructureRef),
      bootstrap: {...bootstrap, configRef: withoutApiVersion(bootstrap.configRef)},
    },
    version: typeof spec.version === 'string' ? spec.version : undefined,
  };
}

/** No release treats a new API version of the same template as a change. */
function withoutApiVersion(ref: unknown): JsonObject | undefined {
  if (!isJsonObject(ref)) return undefined;
  const group = ref.apiGroup ?? (typeof ref.apiVersion === 'string' ? splitApiVersion(ref.apiVersion).group : '');
  return {group, kind: ref.kind, name: ref.name, namespace: ref.namespace};
}

const available = {availableReplicas: count};

const machineSetSchema = v.object({
  spec: v.object({...templated, deletePolicy: text}),
  status: section({...available, v1beta2: section(available), deprecated: section({v1beta1: section(available)})}),
});

export function readMachineSet(raw: JsonObject, apiVersion: ApiVersion): MachineSet {
  const {spec, status} = read(machineSetSchema, raw);
  const [oldStyle, newStyle] =
    apiVersion === 'v1beta2' ? [status.deprecated.v1beta1, status] : [status, status.v1beta2];
  return {
    kind: 'MachineSet',
    ...readScalable(raw, apiVersion),
    ...toTemplate(spec.template),
    selector: spec.selector,
    order: spec.deletion.order ?? spec.deletePolicy,
    availableReplicas: {oldStyle: oldStyle.availableReplicas ?? 0, newStyle: newStyle.availableReplicas ?? 0},
  };
}

const remediation = section({maxInFlight: intOrPercent});

const strategy = section({
  type: v.nullish(v.picklist(['RollingUpdate', 'OnDelete', ''], 'strategy')),
  rollingUpdate: section({maxSurge: intOrPercent, maxUnavailable: intOrPercent, deletePolicy: text}),
  remediation,
});

const machineDeploymentSchema = v.object({
  spec: v.object({
    ...templated,
    paused: flag,
    strategy,
    remediation,
    rolloutAfter: time,
    rollout: section({after: time, strategy}),
  }),
});

export function readMachineDeployment(raw: JsonObject, apiVersion: ApiVersion): MachineDeployment {
  const {spec} = read(machineDeploymentSchema, raw);
  const {type, rollingUpdate} = apiVersion === 'v1beta2' ? spec.rollout.strategy : spec.strategy;
  return {
    kind: 'MachineDeployment',
    ...readScalable(raw, apiVersion),
    ...toTemplate(spec.template),
    selector: spec.selector,
    order: spec.deletion.order ?? rollingUpdate.deletePolicy,
    strategy: type === 'OnDelete' ? type : 'RollingUpdate',
    maxSurge: rollingUpdate.maxSurge ?? 1,
    maxUnavailable: rollingUpdate.maxUnavailable ?? 0,
    maxRemediationsInFlight: spec.remediation.maxInFlight ?? spec.strategy.remediation.maxInFlight,
    isRolloutPaused: spec.paused,
    rolloutAfter: spec.rollout.after ?? spec.rolloutAfter,
  };
}

const machinePoolSchema = v.object({
  spec: v.object({
    template: section({metadata: templateMetadata, spec: section({version: text, infrastructureRef: reference})}),
  }),
});

export function readMachinePool(raw: JsonObject, apiVersion: ApiVersion): MachinePool {
  const {template} = read(machinePoolSchema, raw).spec;
  return {
    kind: 'MachinePool',
    ...readScalable(raw, apiVersion),
    templateMetadata: template.metadata,
    version: template.spec.version,
    infrastructureKind: template.spec.infrastructureRef?.kind,
  };
}

const surgeStrategy = section({rollingUpdate: section({maxSurge: intOrPercent})});
const certificateWindow = section({certificatesExpiryDays: count});

const controlPlaneSchema = v.object({
  spec: v.object({
    version: text,
    kubeadmConfigSpec: jsonObject,
    infrastructureTemplate: reference,
    machineTemplate: section({
      metadata: templateMetadata,
      infrastructureRef: reference,
      spec: section({infrastructureRef: reference}),
    }),
    upgradeAfter: time,
    rolloutAfter: time,
    rolloutBefore: certificateWindow,
    rolloutStrategy: surgeStrategy,
    rollout: section({after: time, before: certificateWindow, strategy: surgeStrategy}),
  }),
  status: section({version: text, updatedReplicas: count, upToDateReplicas: count}),
});

export function readControlPlane(raw: JsonObject, apiVersion: ApiVersion): KubeadmControlPlane {
  const {spec, status} = read(controlPlaneSchema, raw);
  const {machineTemplate, rollout} = spec;
  const externalEtcd = valueAt(spec.kubeadmConfigSpec, 'clusterConfiguration', 'etcd', 'external');
  const maxSurge = rollout.strategy.rollingUpdate.maxSurge ?? spec.rolloutStrategy.rollingUpdate.maxSurge ?? 1;
  return {
    kind: 'KubeadmControlPlane',
    ...readScalable(raw, apiVersion),
    templateMetadata: machineTemplate.metadata,
    version: spec.version,
    infrastructureTemplate:
      machineTemplate.spec.infrastructureRef ?? machineTemplate.infrastructureRef ?? spec.infrastructureTemplate,
    kubeadmConfig: spec.kubeadmConfigSpec,
    hasExternalEtcd: isJsonObject(externalEtcd) && (apiVersion !== 'v1beta2' || Object.keys(externalEtcd).length > 0),
    maxSurge: Number(maxSurge),
    rolloutAfter: rollout.after ?? spec.rolloutAfter ?? spec.upgradeAfter,
    certificateWindowDays: rollout.before.certificatesExpiryDays ?? spec.rolloutBefore.certificatesExpiryDays,
    runningVersion: status.version,
    upToDateReplicas: status.upToDateReplicas ?? status.updatedReplicas,
  };
}
