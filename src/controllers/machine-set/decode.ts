import * as v from 'valibot';
import {decodeGroup} from '../../decode/group.js';
import type {JsonObject} from '../../util/json.js';
import {count, read, section, text} from '../../util/schema.js';
import {templated, toTemplate} from '../common/workers/decode.js';
import {MACHINE_SET, type MachineSet} from '../common/workers/objects.js';

const available = {availableReplicas: count};

const machineSetSchema = v.object({
  spec: v.object({...templated, deletePolicy: text}),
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
