import * as v from 'valibot';
import {decodeGroup, templateMetadata} from '../../decode/group.js';
import {reference} from '../../decode/metadata.js';
import {CONTROL_PLANE_GROUP, type ObjectType} from '../../model/kinds.js';
import type {Group, Reference} from '../../model/objects.js';
import type {JsonObject} from '../../util/json.js';
import {count, read, section, text} from '../../util/schema.js';

export interface Rke2ControlPlane extends Group {
  readonly infrastructureTemplate: Reference | undefined;
  readonly upToDateReplicas: number | undefined;
  /** The controller has seen an earlier spec than this one, so its reports may be out of date. */
  readonly lagsBehindSpec: boolean;
}

export const RKE2_CONTROL_PLANE: ObjectType<Rke2ControlPlane> = {
  apiGroup: CONTROL_PLANE_GROUP,
  kind: 'RKE2ControlPlane',
  plural: 'rke2controlplanes',
  versions: ['v1alpha1', 'v1beta1', 'v1beta2'],
};

const schema = v.object({
  spec: v.object({
    version: text,
    agentConfig: section({version: text}),
    infrastructureRef: reference,
    machineTemplate: section({
      metadata: templateMetadata,
      infrastructureRef: reference,
      spec: section({infrastructureRef: reference}),
    }),
  }),
  status: section({observedGeneration: count, updatedReplicas: count, upToDateReplicas: count}),
});

export function decodeRke2ControlPlane(raw: JsonObject, apiVersion: string): Rke2ControlPlane {
  const {spec, status} = read(schema, raw);
  const {machineTemplate} = spec;
  const group = decodeGroup(raw, apiVersion);
  return {
    type: RKE2_CONTROL_PLANE,
    ...group,
    templateMetadata: machineTemplate.metadata,
    version: spec.version ?? spec.agentConfig.version,
    infrastructureTemplate:
      machineTemplate.spec.infrastructureRef ?? machineTemplate.infrastructureRef ?? spec.infrastructureRef,
    upToDateReplicas: status.upToDateReplicas ?? status.updatedReplicas,
    lagsBehindSpec: status.observedGeneration !== undefined && !group.hasObservedSpec,
  };
}
