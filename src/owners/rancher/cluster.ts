import * as v from 'valibot';
import {conditions} from '../../model/decode/conditions.js';
import {decoderOf} from '../../model/decode/decoder.js';
import {provenanceIn} from '../../model/decode/managed-fields.js';
import {decodeMetadata, reference} from '../../model/decode/metadata.js';
import {isSameKind, type ObjectType} from '../../model/kinds.js';
import type {ApiObject, Group, Identity, Provenance, Reference} from '../../model/objects.js';
import {Snapshot} from '../../model/snapshot.js';
import type {StringMap} from '../../util/json.js';
import {count, flag, list, read, section} from '../../util/schema.js';

export interface RancherPool {
  readonly name: string;
  readonly quantity: number | undefined;
  readonly drains: boolean;
  readonly machineConfig: Reference | undefined;
  readonly provenance: Provenance;
}

export interface RancherCluster extends ApiObject {
  readonly pools: readonly RancherPool[];
  /** Rancher could not turn the spec into Cluster API's objects, as when any one pool is invalid. */
  readonly isRejected: boolean;
}

export const RANCHER_CLUSTER: ObjectType<RancherCluster> = {
  apiGroup: 'provisioning.cattle.io',
  kind: 'Cluster',
  plural: 'clusters',
};

export const POOL_LABEL = 'rke.cattle.io/rke-machine-pool-name';

const pool = v.object({
  name: v.nullish(v.string(), ''),
  quantity: count,
  drainBeforeDelete: flag,
  machineConfigRef: reference,
});
const schema = v.object({
  spec: section({rkeConfig: section({machinePools: list(pool)})}),
  status: section({conditions}),
});

export const RANCHER_DECODER = decoderOf(RANCHER_CLUSTER, (raw, apiVersion): RancherCluster => {
  const {spec, status} = read(schema, raw);
  const provenanceAt = provenanceIn(raw);
  return {
    type: RANCHER_CLUSTER,
    apiVersion,
    ...decodeMetadata(raw),
    pools: spec.rkeConfig.machinePools.map(({name, quantity, drainBeforeDelete, machineConfigRef}) => ({
      name,
      quantity,
      drains: drainBeforeDelete,
      machineConfig: machineConfigRef,
      provenance: provenanceAt('spec', 'rkeConfig', 'machinePools', {name}, 'quantity'),
    })),
    isRejected: status.conditions.some(({type, status}) => type === 'RKECluster' && status === 'False'),
  };
});

const OBJECT_SET = 'objectset.rio.cattle.io';

/** What Rancher puts on the groups that it makes for this Cluster. */
export function rancherTrace({namespace, name}: Identity): StringMap {
  return {
    [`${OBJECT_SET}/owner-gvk`]: `${RANCHER_CLUSTER.apiGroup}/v1, Kind=Cluster`,
    [`${OBJECT_SET}/owner-namespace`]: namespace,
    [`${OBJECT_SET}/owner-name`]: name,
  };
}

/** The group's own name is shortened with a hash when it is long, so it cannot be parsed. */
export function poolNameOf({templateMetadata, labels}: Group): string | undefined {
  return templateMetadata.labels[POOL_LABEL] ?? labels[POOL_LABEL];
}

export function rancherClusterOf(group: Group, snapshot: Snapshot): Identity | undefined {
  const {annotations, namespace, clusterName} = group;
  if (annotations[`${OBJECT_SET}/owner-gvk`] === `${RANCHER_CLUSTER.apiGroup}/v1, Kind=Cluster`) {
    return {
      namespace: annotations[`${OBJECT_SET}/owner-namespace`] ?? namespace,
      name: annotations[`${OBJECT_SET}/owner-name`] ?? clusterName,
    };
  }
  const cluster = poolNameOf(group) === undefined ? undefined : snapshot.clusterOf(group);
  const reference = cluster?.owners.find((owner) => isSameKind(owner, RANCHER_CLUSTER));
  return reference && {namespace, name: reference.name};
}
