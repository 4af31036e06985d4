import * as v from 'valibot';
import {decoderOf, type TypeDecoder} from '../../../model/decode/decoder.js';
import {decodeGroup, templateMetadata} from '../../../model/decode/group.js';
import {reference} from '../../../model/decode/metadata.js';
import {CONTROL_PLANE_GROUP, type ObjectType} from '../../../model/kinds.js';
import type {Group, Reference} from '../../../model/objects.js';
import {count, list, read, section, text, time} from '../../../util/schema.js';

/** A control plane of a provider other than kubeadm's. They keep much the same fields, under a few different names. */
export interface ProviderControlPlane extends Group {
  readonly infrastructureTemplate: Reference | undefined;
  /** The reference at the top of its spec, which is the only one that early releases read. */
  readonly formerTemplate: Reference | undefined;
  readonly rolloutAfter: number | undefined;
  /** How it brings outdated members up to date, in the provider's own word. */
  readonly strategy: string | undefined;
  readonly upToDateReplicas: number | undefined;
  /** The controller has seen an earlier spec than this one, so its reports may be out of date. */
  readonly lagsBehindSpec: boolean;
}

export function providerType(
  kind: string,
  versions: readonly string[],
  short?: string,
): ObjectType<ProviderControlPlane> {
  return {apiGroup: CONTROL_PLANE_GROUP, kind, plural: `${kind.toLowerCase()}s`, versions, short};
}

const schema = v.object({
  spec: v.object({
    version: text,
    agentConfig: section({version: text}),
    infrastructureRef: reference,
    infrastructureTemplate: reference,
    machineTemplate: section({
      metadata: templateMetadata,
      infrastructureRef: reference,
      spec: section({infrastructureRef: reference}),
    }),
    rolloutAfter: time,
    upgradeAfter: time,
    rolloutStrategy: section({type: text}),
    updateStrategy: text,
  }),
  status: section({
    observedGeneration: count,
    updatedReplicas: count,
    upToDateReplicas: count,
    conditions: list(section({observedGeneration: count})),
  }),
});

export function providerDecoder(type: ObjectType<ProviderControlPlane>): TypeDecoder {
  return decoderOf(type, (raw, apiVersion): ProviderControlPlane => {
    const {spec, status} = read(schema, raw);
    const {machineTemplate} = spec;
    const group = decodeGroup(raw, apiVersion);
    // k0s says only in its conditions which spec it has seen.
    const seen =
      status.observedGeneration ??
      status.conditions.flatMap((one) => one.observedGeneration ?? []).sort((a, b) => b - a)[0];
    return {
      type,
      ...group,
      templateMetadata: machineTemplate.metadata,
      version: spec.version ?? spec.agentConfig.version,
      infrastructureTemplate:
        machineTemplate.spec.infrastructureRef ??
        machineTemplate.infrastructureRef ??
        spec.infrastructureRef ??
        spec.infrastructureTemplate,
      formerTemplate: spec.infrastructureRef,
      rolloutAfter: spec.rolloutAfter ?? spec.upgradeAfter,
      strategy: spec.updateStrategy ?? spec.rolloutStrategy.type,
      upToDateReplicas: status.upToDateReplicas ?? status.updatedReplicas,
      lagsBehindSpec: seen !== undefined && seen < (group.generation ?? 0),
    };
  });
}
