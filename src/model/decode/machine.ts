import parseDuration from 'parse-duration';
import * as v from 'valibot';
import {isJsonObject, type JsonObject, textAt, valueAt, without} from '../../util/json.js';
import {count, list, maybe, read, record, section, text, time} from '../../util/schema.js';
import {ANNOTATION, LABEL, resemblesMark} from '../keys.js';
import {API_VERSIONS} from '../kinds.js';
import {type DeletionClock, type FieldWriter, MACHINE, type Machine} from '../objects.js';
import {conditions, SharedConditions, withoutUnreadTime, withTimes} from './conditions.js';
import {decoderOf, type TypeDecoder} from './decoder.js';
import {writersOf} from './managed-fields.js';
import {carriesStatus, metadata, type ParsedMetadata, reference} from './metadata.js';

const duration = v.nullish(v.string());
const oldStyleStatus = {conditions, failureReason: maybe(v.string()), failureMessage: maybe(v.string())};

const machineSchema = record({
  metadata,
  spec: record({
    clusterName: text,
    version: text,
    failureDomain: text,
    providerID: text,
    nodeDrainTimeout: duration,
    nodeVolumeDetachTimeout: duration,
    nodeDeletionTimeout: duration,
    deletion: section({
      nodeDrainTimeoutSeconds: count,
      nodeVolumeDetachTimeoutSeconds: count,
      nodeDeletionTimeoutSeconds: count,
    }),
    infrastructureRef: reference,
    bootstrap: section({configRef: reference}),
  }),
  status: section({
    ...oldStyleStatus,
    phase: text,
    nodeRef: section({name: text}),
    addresses: list(record({address: v.string()})),
    certificatesExpiryDate: time,
    deletion: v.nullish(record({nodeDrainStartTime: time, waitForNodeVolumeDetachStartTime: time})),
    v1beta2: section({conditions}),
    deprecated: section({v1beta1: section(oldStyleStatus)}),
  }),
});

type MachineFields = v.InferOutput<typeof machineSchema>;

export function machineDecoder(): TypeDecoder {
  const shared = new SharedConditions();
  return decoderOf(MACHINE, (raw, apiVersion) => decodeMachine(raw, apiVersion, shared));
}

function decodeMachine(raw: JsonObject, apiVersion: string, shared: SharedConditions): Machine {
  const {metadata: meta, spec, status} = read(machineSchema, raw);
  const [oldStyle, newStyle] =
    apiVersion === 'v1beta2' ? [status.deprecated.v1beta1, status] : [status, status.v1beta2];
  const {name, namespace, uid, resourceVersion, createdAt, deletedAt, labels, annotations, owners} = meta.identity;
  const {hasMarkLikeKey, markWriters} = markTraces(meta);
  // Spelled out: an object built by spreading takes several times the memory, and a fleet has many of these.
  return {
    type: MACHINE,
    apiVersion,
    name,
    namespace,
    uid,
    resourceVersion,
    createdAt,
    deletedAt,
    labels,
    annotations,
    owners,
    clusterName: spec.clusterName ?? labels[LABEL.clusterName] ?? '',
    version: spec.version,
    failureDomain: spec.failureDomain,
    node: status.nodeRef.name,
    providerID: spec.providerID,
    addresses: status.addresses.map(({address}) => address),
    phase: status.phase,
    carriesStatus: carriesStatus(raw),
    hasFailure: oldStyle.failureReason !== undefined || oldStyle.failureMessage !== undefined,
    conditions: {oldStyle: shared.share(oldStyle.conditions), newStyle: shared.share(newStyle.conditions)},
    deletion: deletionClock(spec, status),
    certificatesExpireAt: status.certificatesExpiryDate,
    startedAt: status.nodeRef.name
      ? undefined
      : withTimes(status.conditions, raw).find((one) => one.type === 'InfrastructureReady' && one.status === 'True')
          ?.since,
    infrastructureRef: spec.infrastructureRef,
    configRef: spec.bootstrap.configRef,
    convertedFrom: convertedFrom(valueAt(raw, 'metadata', 'annotations', ANNOTATION.conversionData)),
    hasMarkLikeKey,
    markWriters,
  };
}

const UNTIMED: DeletionClock = {};
const USUAL_NODE_TIMEOUT = 10_000;

function deletionClock(spec: MachineFields['spec'], status: MachineFields['status']): DeletionClock {
  const timeout = (seconds: number | undefined, goDuration: string | null | undefined): number | undefined =>
    seconds === undefined ? (goDuration ? (parseDuration(goDuration) ?? undefined) : undefined) : seconds * 1000;
  const drainTimeout = timeout(spec.deletion.nodeDrainTimeoutSeconds, spec.nodeDrainTimeout) || undefined;
  const volumeTimeout =
    timeout(spec.deletion.nodeVolumeDetachTimeoutSeconds, spec.nodeVolumeDetachTimeout) || undefined;
  const nodeTimeout = timeout(spec.deletion.nodeDeletionTimeoutSeconds, spec.nodeDeletionTimeout) ?? USUAL_NODE_TIMEOUT;
  if (!drainTimeout && !volumeTimeout && nodeTimeout === USUAL_NODE_TIMEOUT && !status.deletion) return UNTIMED;
  const {nodeDrainStartTime, waitForNodeVolumeDetachStartTime} = status.deletion ?? {};
  return {
    drainTimeout,
    volumeTimeout,
    nodeTimeout,
    drainStartedAt: nodeDrainStartTime,
    volumeWaitStartedAt: waitForNodeVolumeDetachStartTime,
  };
}

function convertedFrom(conversionData: unknown): string | undefined {
  if (typeof conversionData !== 'string') return undefined;
  return API_VERSIONS.findLast((version) => conversionData.includes(`"apiVersion":"cluster.x-k8s.io/${version}"`));
}

const NO_TRACES = {hasMarkLikeKey: false, markWriters: {annotations: {}, labels: {}}};

export function markTraces({identity, managedFields}: ParsedMetadata): Pick<Machine, 'hasMarkLikeKey' | 'markWriters'> {
  if (!Object.keys(identity.annotations).some(resemblesMark) && !Object.keys(identity.labels).some(resemblesMark))
    return NO_TRACES;
  const writersIn = (place: 'annotations' | 'labels'): Record<string, FieldWriter> =>
    Object.fromEntries(
      Object.keys(identity[place])
        .filter(resemblesMark)
        .flatMap((key) =>
          writersOf(managedFields, ['metadata', place, key])
            .slice(0, 1)
            .map((writer) => [key, writer]),
        ),
    );
  return {hasMarkLikeKey: true, markWriters: {annotations: writersIn('annotations'), labels: writersIn('labels')}};
}

/**
 * A Machine's managedFields are read only to tell who set a mark, and once it has a Node, the times of its conditions only where something is amiss.
 * Any other object is returned as it is.
 */
export function withoutUnreadFields(raw: JsonObject): JsonObject {
  const hasTrace = (map: string): boolean => Object.keys(without(valueAt(raw, 'metadata', map))).some(resemblesMark);
  if (raw.kind !== MACHINE.kind || !isJsonObject(raw.metadata) || hasTrace('annotations') || hasTrace('labels'))
    return raw;
  const trimmed = {...raw, metadata: without(raw.metadata, 'managedFields')};
  const all = valueAt(raw, 'status', 'conditions');
  if (!textAt(raw, 'status', 'nodeRef', 'name') || !Array.isArray(all)) return trimmed;
  return {...trimmed, status: {...without(raw.status, 'nodeInfo'), conditions: all.map(withoutUnreadTime)}};
}
