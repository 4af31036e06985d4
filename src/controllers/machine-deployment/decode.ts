import * as v from 'valibot';
import {decodeGroup} from '../../decode/group.js';
import type {JsonObject} from '../../util/json.js';
import {flag, intOrPercent, read, section, text, time} from '../../util/schema.js';
import {templated, toTemplate} from '../common/workers/decode.js';
import {MACHINE_DEPLOYMENT, type MachineDeployment} from '../common/workers/objects.js';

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
