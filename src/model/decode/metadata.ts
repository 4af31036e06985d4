import * as v from 'valibot';
import {isJsonObject, type JsonObject, type StringMap} from '../../util/json.js';
import {
  count,
  flag,
  jsonObject,
  list,
  read,
  record,
  type Schema,
  section,
  text,
  time,
  UNUSUAL,
  withShortcut,
} from '../../util/schema.js';
import {ANNOTATION} from '../keys.js';
import {splitApiVersion} from '../kinds.js';
import type {Metadata, Reference} from '../objects.js';
import type {LabelSelector, Requirement} from '../selector.js';

/** These hold a copy of the whole object and would double the memory a fleet needs. */
const BULKY_KEYS: ReadonlySet<string> = new Set([ANNOTATION.lastApplied, ANNOTATION.conversionData]);

function isPlainMap(map: unknown): map is StringMap {
  if (!isJsonObject(map)) return false;
  for (const key in map) if (typeof map[key] !== 'string' || BULKY_KEYS.has(key)) return false;
  return true;
}

const editedMap: Schema<StringMap> = v.pipe(
  jsonObject,
  v.check((map) => Object.values(map).every((value) => value === null || typeof value !== 'object'), 'map of strings'),
  v.transform((map) => {
    const entries = Object.entries(map as Record<string, string | number | boolean | null>);
    // An edited file may say `key:` or `key: true`. The key is present all the same.
    const kept = entries.filter(([key]) => !BULKY_KEYS.has(key));
    return Object.fromEntries(kept.map(([key, value]) => [key, String(value ?? '')]));
  }),
);

export const stringMap: Schema<StringMap> = withShortcut(editedMap, (map) => (isPlainMap(map) ? map : UNUSUAL));

const referenceFields = {apiGroup: text, apiVersion: text, kind: text, name: text};

function toReference(fields: Record<keyof typeof referenceFields, string | undefined>): Reference {
  const apiGroup = fields.apiGroup ?? splitApiVersion(fields.apiVersion ?? '').apiGroup;
  return {apiGroup, kind: fields.kind ?? '', name: fields.name ?? ''};
}

export const reference: Schema<Reference | undefined> = v.pipe(
  section(referenceFields),
  v.transform((fields) => (fields.name === undefined ? undefined : toReference(fields))),
);

export interface ParsedMetadata {
  readonly identity: Metadata;

  /** Unread: it is half of an object, and seldom needed. */
  readonly managedFields: readonly unknown[];
}

export const metadata: Schema<ParsedMetadata> = v.pipe(
  record({
    name: v.string(),
    namespace: text,
    uid: text,
    resourceVersion: v.nullish(v.union([v.string(), v.number()])),
    generation: count,
    creationTimestamp: time,
    deletionTimestamp: time,
    labels: stringMap,
    annotations: stringMap,
    ownerReferences: list(record({...referenceFields, uid: text, controller: flag})),
    managedFields: v.nullish(v.custom<unknown[]>(Array.isArray, 'list'), []),
  }),
  v.transform((fields) => {
    const {name, namespace = 'default', managedFields} = fields;
    const identity = {
      name,
      namespace,
      uid: fields.uid ?? standInUid(namespace, name),
      resourceVersion: fields.resourceVersion?.toString(),
      generation: fields.generation,
      createdAt: fields.creationTimestamp,
      deletedAt: fields.deletionTimestamp,
      labels: fields.labels,
      annotations: fields.annotations,
      owners: fields.ownerReferences.map((owner) => {
        const {apiGroup, kind, name} = toReference(owner);
        return {apiGroup, kind, name, uid: owner.uid ?? standInUid(namespace, name), isController: owner.controller};
      }),
    };
    return {managedFields, identity};
  }),
);

const withMetadata = record({metadata});

export function decodeMetadata(raw: JsonObject): Metadata {
  return read(withMetadata, raw).metadata.identity;
}

export function carriesStatus({status}: JsonObject): boolean {
  return isJsonObject(status) && Object.keys(status).length > 0;
}

/** Files that were written or scrubbed by hand may have no uids. Names then tie owners together. */
export function standInUid(namespace: string, name: string): string {
  return `${namespace}/${name}`;
}

export const requirements: Schema<Requirement[]> = list(
  record({key: v.string(), operator: v.string(), values: list(v.string())}),
);

export const labelSelector: Schema<LabelSelector> = v.pipe(
  section({matchLabels: stringMap, matchExpressions: requirements}),
  v.transform(({matchLabels, matchExpressions}) => ({labels: matchLabels, requirements: matchExpressions})),
);
