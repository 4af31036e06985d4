import * as v from 'valibot';
import {conditions} from '../../model/decode/conditions.js';
import {decoderOf} from '../../model/decode/decoder.js';
import {provenanceIn} from '../../model/decode/managed-fields.js';
import {metadata, reference} from '../../model/decode/metadata.js';
import type {ObjectType} from '../../model/kinds.js';
import type {ApiObject, FieldManager, Provenance, Reference} from '../../model/objects.js';
import {count, list, maybe, read, section, text} from '../../util/schema.js';

export interface EksCount {
  readonly count: number | undefined;
  readonly machineGroupRef: Reference | undefined;
  readonly provenance: Provenance;
}

export interface EksCluster extends ApiObject {
  readonly controlPlane: EksCount;
  readonly workers: readonly (EksCount & {readonly name: string; readonly isAutoscaled: boolean})[];
  readonly datacenter: Reference | undefined;
  readonly isOnSnow: boolean;
  /** The configuration with which EKS Anywhere has Flux apply this object. */
  readonly gitOpsName: string | undefined;
  readonly hasFailure: boolean;
  readonly hasPendingEdit: boolean;
  readonly isControlPlaneUnready: boolean;
}

export const EKS_GROUP = 'anywhere.eks.amazonaws.com';
export function isEksManager({name}: FieldManager): boolean {
  return name === 'eks-a-controller';
}

export const EKS_CLUSTER: ObjectType<EksCluster> = {apiGroup: EKS_GROUP, kind: 'Cluster', plural: 'clusters'};

const workers = v.object({
  name: v.nullish(v.string(), ''),
  count,
  machineGroupRef: reference,
  autoscalingConfiguration: maybe(v.object({})),
});
const schema = v.object({
  metadata,
  spec: section({
    controlPlaneConfiguration: section({count, machineGroupRef: reference}),
    workerNodeGroupConfigurations: list(workers),
    datacenterRef: section({kind: text, name: text}),
    gitOpsRef: section({name: text}),
  }),
  status: section({failureMessage: text, reconciledGeneration: count, conditions}),
});

export const EKS_DECODER = decoderOf(EKS_CLUSTER, (raw, apiVersion): EksCluster => {
  const {metadata: meta, spec, status} = read(schema, raw);
  const provenanceAt = provenanceIn(raw);
  return {
    type: EKS_CLUSTER,
    apiVersion,
    ...meta.identity,
    controlPlane: {
      ...spec.controlPlaneConfiguration,
      provenance: provenanceAt('spec', 'controlPlaneConfiguration', 'count'),
    },
    workers: spec.workerNodeGroupConfigurations.map(({name, count, machineGroupRef, autoscalingConfiguration}) => ({
      name,
      count,
      machineGroupRef,
      isAutoscaled: autoscalingConfiguration !== undefined,
      provenance: provenanceAt('spec', 'workerNodeGroupConfigurations', {name}, 'count'),
    })),
    datacenter: read(reference, spec.datacenterRef),
    isOnSnow: spec.datacenterRef.kind === 'SnowDatacenterConfig',
    gitOpsName: spec.gitOpsRef.name,
    hasFailure: status.failureMessage !== undefined,
    hasPendingEdit: (status.reconciledGeneration ?? Infinity) < (meta.identity.generation ?? 0),
    isControlPlaneUnready: status.conditions.some(
      ({type, status}) => type === 'ControlPlaneReady' && status === 'False',
    ),
  };
});
