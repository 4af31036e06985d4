import * as v from 'valibot';
import {decodeGroup, templateMetadata} from '../../decode/group.js';
import {reference} from '../../decode/metadata.js';
import {coreType, type ObjectType} from '../../model/kinds.js';
import type {Group} from '../../model/objects.js';
import type {JsonObject} from '../../util/json.js';
import {read, section, text} from '../../util/schema.js';

export interface MachinePool extends Group {
  readonly infrastructureKind: string | undefined;
}

export const MACHINE_POOL: ObjectType<MachinePool> = {
  ...coreType<MachinePool>('MachinePool', 'mp'),
  // Up to v0.3.
  formerApiGroup: 'exp.cluster.x-k8s.io',
};

const machinePoolSchema = v.object({
  spec: v.object({
    template: section({metadata: templateMetadata, spec: section({version: text, infrastructureRef: reference})}),
  }),
});

export function decodeMachinePool(raw: JsonObject, apiVersion: string): MachinePool {
  const {template} = read(machinePoolSchema, raw).spec;
  return {
    type: MACHINE_POOL,
    ...decodeGroup(raw, apiVersion),
    templateMetadata: template.metadata,
    version: template.spec.version,
    infrastructureKind: template.spec.infrastructureRef?.kind,
  };
}
