/** Decodes MachineSets and MachineDeployments, which have most of their fields in common. */
import * as v from 'valibot';
import {decodeGroup, templateMetadata} from '../../model/decode/group.js';
import {labelSelector} from '../../model/decode/metadata.js';
import {splitApiVersion} from '../../model/kinds.js';
import {isJsonObject, type JsonObject} from '../../util/json.js';
import {count, flag, intOrPercent, jsonObject, read, record, section, text, time} from '../../util/schema.js';
import {MACHINE_DEPLOYMENT, MACHINE_SET, type MachineDeployment, type MachineSet, type Selector} from './objects.js';

const selector = v.pipe(
  labelSelector,
  v.transform(({labels: matchLabels, requirements: matchExpressions}): Selector => {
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
  const group = ref.apiGroup ?? (typeof ref.apiVersion === 'string' ? splitApiVersion(ref.apiVersion).apiGroup : '');
  return {group, kind: ref.kind, name: ref.name, namespace: ref.namespace};
}

const available = {availableReplicas: count};

const machineSetSchema = record({
  spec: record({...templated, deletePolicy: text}),
  status: section({...available, v1beta2: section(available), deprecated: section({v1beta1: section(available)})}),
});

export function decodeMachineSet(raw: JsonObject, apiVersion: string): MachineSet {
  const {spec, status} = read(machineSetSchema, raw);
  const [oldStyle, newStyle] =
    apiVersion === 'v1beta2' ? [status.deprecated.v1beta1, status] : [status, status.v1beta2];
  return {
    type: MACHINE_SET,
    ...decodeGroup(raw, apiVersion),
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

const machineDeploymentSchema = record({
  spec: record({
    ...templated,
    paused: flag,
    strategy,
    remediation,
    rolloutAfter: time,
    rollout: section({after: time, strategy}),
  }),
});

export function decodeMachineDeployment(raw: JsonObject, apiVersion: string): MachineDeployment {
  const {spec} = read(machineDeploymentSchema, raw);
  const {type, rollingUpdate} = apiVersion === 'v1beta2' ? spec.rollout.strategy : spec.strategy;
  return {
    type: MACHINE_DEPLOYMENT,
    ...decodeGroup(raw, apiVersion),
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
