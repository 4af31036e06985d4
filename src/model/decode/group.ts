import {type JsonObject, valueAt} from '../../util/json.js';
import {count, read, record, section, text} from '../../util/schema.js';
import {LABEL} from '../keys.js';
import {isSameKind} from '../kinds.js';
import {CLUSTER, type Group} from '../objects.js';
import {conditions} from './conditions.js';
import {provenanceIn} from './managed-fields.js';
import {metadata, stringMap} from './metadata.js';

export const templateMetadata = section({labels: stringMap, annotations: stringMap});

const groupSchema = record({
  metadata,
  spec: record({clusterName: text, replicas: count}),
  status: section({
    replicas: count,
    readyReplicas: count,
    availableReplicas: count,
    observedGeneration: count,
    version: text,
    conditions,
    v1beta2: section({conditions}),
    deprecated: section({v1beta1: section({conditions})}),
  }),
});

const DRAIN_TIMEOUTS = [
  ['template', 'spec', 'nodeDrainTimeout'],
  ['template', 'spec', 'deletion', 'nodeDrainTimeoutSeconds'],
  ['machineTemplate', 'nodeDrainTimeout'],
  ['machineTemplate', 'spec', 'deletion', 'nodeDrainTimeoutSeconds'],
];

/** The fields that Cluster API's contracts put in the same place for every kind of group. */
export function decodeGroup(raw: JsonObject, apiVersion: string): Omit<Group, 'type' | 'templateMetadata' | 'version'> {
  const {metadata: meta, spec, status} = read(groupSchema, raw);
  const owningCluster = meta.identity.owners.find((owner) => isSameKind(owner, CLUSTER));
  const [oldStyle, newStyle] =
    apiVersion === 'v1beta2' ? [status.deprecated.v1beta1, status] : [status, status.v1beta2];
  return {
    apiVersion,
    ...meta.identity,
    clusterName: spec.clusterName ?? owningCluster?.name ?? meta.identity.labels[LABEL.clusterName] ?? '',
    replicas: spec.replicas ?? 1,
    statesCount: spec.replicas !== undefined,
    statusReplicas: status.replicas ?? 0,
    readyReplicas: Math.max(status.readyReplicas ?? 0, status.availableReplicas ?? 0),

    hasObservedSpec: status.observedGeneration === meta.identity.generation,
    conditions: {oldStyle: oldStyle.conditions, newStyle: newStyle.conditions},
    provenance: provenanceIn(raw)('spec', 'replicas'),
    runningVersion: status.version,
    limitsDrain: DRAIN_TIMEOUTS.some((path) => valueAt(raw.spec, ...path) !== undefined),
  };
}
