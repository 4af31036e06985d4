import * as v from 'valibot';
import {type JsonObject, listAt, valueAt} from '../../util/json.js';
import {count, flag, list, maybe, read, section, text} from '../../util/schema.js';
import {ANNOTATION} from '../keys.js';
import {CLUSTER, type Cluster, type Topology, type TopologyEntry} from '../objects.js';
import {conditions, withTimes} from './conditions.js';
import {decoderOf} from './decoder.js';
import {provenanceIn} from './managed-fields.js';
import {carriesStatus, metadata, reference} from './metadata.js';

const topologyEntries = list(v.object({name: v.string(), replicas: count}));

const topologySchema = v.object({
  class: text,
  classNamespace: text,
  classRef: section({name: text, namespace: text}),
  version: text,
  controlPlane: section({replicas: count}),
  workers: section({machineDeployments: topologyEntries, machinePools: topologyEntries}),
});

/** A list from v1beta2 on, and a map by name before. */
const failureDomains = v.nullish(
  v.union(
    [
      v.array(v.object({name: v.string(), controlPlane: flag})),
      v.pipe(
        v.record(v.string(), section({controlPlane: flag})),
        v.transform((domains) => Object.entries(domains).map(([name, domain]) => ({name, ...domain}))),
      ),
    ],
    'list or map of failure domains',
  ),
  [],
);

const clusterSchema = v.object({
  metadata,
  spec: section({
    paused: flag,
    controlPlaneRef: reference,
    infrastructureRef: reference,
    controlPlaneEndpoint: section({host: text}),
    topology: maybe(topologySchema),
  }),
  status: section({
    conditions,
    failureDomains,
    infrastructureReady: flag,
    initialization: section({infrastructureProvisioned: flag}),
  }),
});

const REPORTS = ['InfrastructureReady', 'ControlPlaneInitialized', 'RemoteConnectionProbe', 'Deleting'];

/** For each entry of a topology's list, whether its upgrade is held back. */
export function heldEntries(entries: readonly unknown[]): boolean[] {
  const has = (entry: unknown, key: string): boolean => valueAt(entry, 'metadata', 'annotations', key) !== undefined;
  const first = entries.findIndex((entry) => has(entry, ANNOTATION.holdUpgradeSequence));
  return entries.map((entry, index) => has(entry, ANNOTATION.deferUpgrade) || (first >= 0 && index >= first));
}

export const CLUSTER_DECODER = decoderOf(CLUSTER, decodeCluster);

function decodeCluster(raw: JsonObject, apiVersion: string): Cluster {
  const {metadata: meta, spec, status} = read(clusterSchema, raw);
  return {
    type: CLUSTER,
    apiVersion,
    ...meta.identity,
    isPaused: spec.paused,
    controlPlaneRef: spec.controlPlaneRef,
    infrastructureRef: spec.infrastructureRef,
    controlPlaneDomains: status.failureDomains.filter(({controlPlane}) => controlPlane).map(({name}) => name),
    carriesStatus: carriesStatus(raw),
    hasInfrastructure: status.infrastructureReady || status.initialization.infrastructureProvisioned,
    hasEndpoint: spec.controlPlaneEndpoint.host !== undefined,
    reports: withTimes(status.conditions, raw).filter(({type}) => REPORTS.includes(type)),
    topology: spec.topology && {
      ...toTopology(spec.topology, raw, meta.identity.namespace),
      report: status.conditions.find(({type}) => type === 'TopologyReconciled'),
    },
  };
}

function toTopology(
  topology: v.InferOutput<typeof topologySchema>,
  raw: JsonObject,
  namespace: string,
): Omit<Topology, 'report'> {
  const provenanceAt = provenanceIn(raw);
  const entries = (field: keyof typeof topology.workers): TopologyEntry[] => {
    const held = heldEntries(listAt(raw, 'spec', 'topology', 'workers', field));
    return topology.workers[field].map(({name, replicas}, index) => ({
      name,
      replicas,
      isHeld: held[index] === true,
      provenance: provenanceAt('spec', 'topology', 'workers', field, {name}, 'replicas'),
    }));
  };
  return {
    clusterClass: {
      namespace: topology.classRef.namespace ?? topology.classNamespace ?? namespace,
      name: topology.classRef.name ?? topology.class ?? '',
    },
    version: topology.version,
    controlPlane: {
      name: 'controlPlane',
      ...topology.controlPlane,
      provenance: provenanceAt('spec', 'topology', 'controlPlane', 'replicas'),
    },
    machineDeployments: entries('machineDeployments'),
    machinePools: entries('machinePools'),
  };
}
