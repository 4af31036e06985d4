import * as v from 'valibot';
import {ANNOTATION, LABEL, resemblesMark} from '../model/keys.js';
import {API_VERSIONS} from '../model/kinds.js';
import {MACHINE, type FieldWriter, type Machine} from '../model/objects.js';
import {valueAt, type JsonObject} from '../util/json.js';
import {list, maybe, read, section, text, time} from '../util/schema.js';
import {conditions, SharedConditions} from './conditions.js';
import {decoderOf, type TypeDecoder} from './decoder.js';
import {writersOf} from './managed-fields.js';
import {carriesStatus, metadata, reference, type ParsedMetadata} from './metadata.js';

const oldStyleStatus = {conditions, failureReason: maybe(v.string()), failureMessage: maybe(v.string())};

const machineSchema = v.object({
  metadata,
  spec: v.object({
    clusterName: text,
    version: text,
    failureDomain: text,
    providerID: text,
    infrastructureRef: reference,
    bootstrap: section({configRef: reference}),
  }),
  status: section({
    ...oldStyleStatus,
    phase: text,
    nodeRef: section({name: text}),
    addresses: list(v.object({address: v.string()})),
    certificatesExpiryDate: time,
    v1beta2: section({conditions}),
    deprecated: section({v1beta1: section(oldStyleStatus)}),
  }),
});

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
    certificatesExpireAt: status.certificatesExpiryDate,
    infrastructureRef: spec.infrastructureRef,
    configRef: spec.bootstrap.configRef,
    convertedFrom: convertedFrom(valueAt(raw, 'metadata', 'annotations', ANNOTATION.conversionData)),
    hasMarkLikeKey,
    markWriters,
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
