import * as v from 'valibot';
import {ANNOTATION, LABEL, resemblesMark} from './keys.js';
import {API_VERSIONS, type ApiVersion} from './kinds.js';
import {isJsonObject, valueAt, type FieldWriter, type JsonObject, type Machine} from './objects.js';
import {
  conditions,
  list,
  maybe,
  metadata,
  read,
  reference,
  section,
  text,
  time,
  type ParsedMetadata,
} from './schema.js';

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

export function readMachine(raw: JsonObject, apiVersion: ApiVersion): Machine {
  const {metadata: meta, spec, status} = read(machineSchema, raw);
  const [oldStyle, newStyle] =
    apiVersion === 'v1beta2' ? [status.deprecated.v1beta1, status] : [status, status.v1beta2];
  return {
    kind: 'Machine',
    apiVersion,
    ...meta.identity,
    clusterName: spec.clusterName ?? meta.identity.labels[LABEL.clusterName] ?? '',
    version: spec.version,
    failureDomain: spec.failureDomain,
    node: status.nodeRef.name,
    providerID: spec.providerID,
    addresses: status.addresses.map(({address}) => address),
    phase: status.phase,
    hasFailure: oldStyle.failureReason !== undefined || oldStyle.failureMessage !== undefined,
    conditions: {oldStyle: oldStyle.conditions, newStyle: newStyle.conditions},
    certificatesExpireAt: status.certificatesExpiryDate,
    infrastructureRef: spec.infrastructureRef,
    configRef: spec.bootstrap.configRef,
    convertedFrom: convertedFrom(valueAt(raw, 'metadata', 'annotations', ANNOTATION.conversionData)),
    markWriters: {annotations: markWriters(meta, 'annotations'), labels: markWriters(meta, 'labels')},
  };
}

function convertedFrom(conversionData: unknown): ApiVersion | undefined {
  if (typeof conversionData !== 'string') return undefined;
  return API_VERSIONS.findLast((version) => conversionData.includes(`"apiVersion":"cluster.x-k8s.io/${version}"`));
}

const NO_WRITERS: Readonly<Record<string, FieldWriter>> = {};

function markWriters(meta: ParsedMetadata, place: 'annotations' | 'labels'): Readonly<Record<string, FieldWriter>> {
  const writers = Object.keys(meta.identity[place])
    .filter(resemblesMark)
    .flatMap((key) => {
      const entry = meta.managedFields.find(({fieldsV1}) =>
        isJsonObject(valueAt(fieldsV1, 'f:metadata', `f:${place}`, `f:${key}`)),
      );
      return entry ? [[key, {manager: entry.manager, time: entry.time}] as const] : [];
    });
  return writers.length > 0 ? Object.fromEntries(writers) : NO_WRITERS;
}
