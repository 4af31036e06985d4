import * as v from 'valibot';
import {decodeGroup, templateMetadata} from '../../decode/group.js';
import {reference} from '../../decode/metadata.js';
import {coreType, type ObjectType} from '../../model/kinds.js';
import type {Group, Reference} from '../../model/objects.js';
import type {JsonObject} from '../../util/json.js';
import {list, read, section, text} from '../../util/schema.js';

export interface MachinePool extends Group {
  readonly infrastructureKind: string | undefined;
  readonly templates: readonly (Reference | undefined)[];
  readonly nodes: readonly string[];
}

export const MACHINE_POOL: ObjectType<MachinePool> = {
  ...coreType<MachinePool>('MachinePool', 'mp'),
  // Up to v0.3.
  formerApiGroup: 'exp.cluster.x-k8s.io',
};

const machinePoolSchema = v.object({
  spec: v.object({
    template: section({
      metadata: templateMetadata,
      spec: section({version: text, infrastructureRef: reference, bootstrap: section({configRef: reference})}),
    }),
  }),
  status: section({nodeRefs: list(v.object({name: text}))}),
});

export function decodeMachinePool(raw: JsonObject, apiVersion: string): MachinePool {
  const {spec, status} = read(machinePoolSchema, raw);
  const {template} = spec;
  return {
    type: MACHINE_POOL,
    ...decodeGroup(raw, apiVersion),
    templateMetadata: template.metadata,
    version: template.spec.version,
    infrastructureKind: template.spec.infrastructureRef?.kind,
    templates: [template.spec.infrastructureRef, template.spec.bootstrap.configRef],
    nodes: status.nodeRefs.flatMap(({name}) => name ?? []),
  };
}
