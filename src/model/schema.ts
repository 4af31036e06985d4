/** The building blocks for reading Kubernetes objects. Every field may be absent or null, as the API allows. */
import * as v from 'valibot';
import {ANNOTATION} from './keys.js';
import {splitApiVersion} from './kinds.js';
import {isJsonObject} from './objects.js';
import type {JsonObject, Metadata, Reference, StringMap} from './objects.js';

type Schema<Output> = v.GenericSchema<unknown, Output>;

/** Says which field is wrong and what belongs there, but never quotes the value: it may be a secret. */
export class MalformedObject extends Error {}

export function read<Output>(schema: Schema<Output>, input: unknown): Output {
  const result = v.safeParse(schema, input, {abortEarly: true, message: ({expected}) => expected ?? 'valid'});
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue) ?? 'the document';
  const expected = issue.message === 'Object' ? 'map' : issue.message === 'Array' ? 'list' : issue.message;
  throw new MalformedObject(issue.input === undefined ? `${field} is missing` : `${field} is not a valid ${expected}`);
}

export function maybe<Output>(schema: Schema<Output>): Schema<Output | undefined> {
  return v.pipe(
    v.nullish(schema, null),
    v.transform((value) => value ?? undefined),
  );
}

/** An object whose fields are all optional, so that an absent one reads as an empty one. */
export function section<Entries extends v.ObjectEntries>(
  entries: Entries,
): Schema<v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  return v.nullish<Schema<v.InferOutput<v.ObjectSchema<Entries, undefined>>>, object>(v.object(entries), {});
}

export function list<Output>(item: Schema<Output>): Schema<Output[]> {
  return v.nullish(v.array(item), []);
}

/** Go writes no difference between an empty string and an absent one. */
export const text: Schema<string | undefined> = v.pipe(
  v.nullish(v.string(), ''),
  v.transform((value) => value || undefined),
);

export const flag: Schema<boolean> = v.nullish(v.boolean(), false);

const wholeNumber: Schema<number> = v.pipe(v.number(), v.integer('count'), v.minValue(0, 'count'));
export const count: Schema<number | undefined> = maybe(wholeNumber);

export const intOrPercent: Schema<number | string | undefined> = maybe(
  v.union([wholeNumber, v.pipe(v.string(), v.regex(/^\d+%?$/, 'count or percentage'))], 'count or percentage'),
);

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

export function parseTime(value: string): number | undefined {
  const day = RFC_3339.exec(value)?.[1];
  const instant = Date.parse(value);
  if (day === undefined || Number.isNaN(instant)) return undefined;
  // Date.parse would turn the 30th of February into a day in March.
  const dayOfMonth = Number(day.slice(-2));
  return dayOfMonth <= 28 || new Date(day).getUTCDate() === dayOfMonth ? instant : undefined;
}

export function formatTime(instant: number): string {
  return `${new Date(instant).toISOString().slice(0, -'.000Z'.length)}Z`;
}

export const time: Schema<number | undefined> = maybe(
  v.pipe(
    v.string('RFC 3339 time'),
    v.transform((value) => parseTime(value) ?? NaN),
    v.number('RFC 3339 time'),
  ),
);

export const jsonObject: Schema<JsonObject> = v.nullish(v.custom<JsonObject>(isJsonObject, 'map'), {});

/** These hold a copy of the whole object and would double the memory a fleet needs. */
const BULKY_KEYS: ReadonlySet<string> = new Set([ANNOTATION.lastApplied, ANNOTATION.conversionData]);

export const stringMap: Schema<StringMap> = v.pipe(
  jsonObject,
  v.check((map) => Object.values(map).every((value) => value === null || typeof value !== 'object'), 'map of strings'),
  v.transform((map) => {
    const entries = Object.entries(map as Record<string, string | number | boolean | null>);
    // An edited file may say `key:` or `key: true`. The key is present all the same.
    if (entries.every(([key, value]) => typeof value === 'string' && !BULKY_KEYS.has(key))) return map as StringMap;
    const kept = entries.filter(([key]) => !BULKY_KEYS.has(key));
    return Object.fromEntries(kept.map(([key, value]) => [key, String(value ?? '')]));
  }),
);

const referenceFields = {apiGroup: text, apiVersion: text, kind: text, name: text};

function toReference(fields: Record<keyof typeof referenceFields, string | undefined>): Reference {
  const group = fields.apiGroup ?? splitApiVersion(fields.apiVersion ?? '').group;
  return {group, kind: fields.kind ?? '', name: fields.name ?? ''};
}

export const reference: Schema<Reference | undefined> = v.pipe(
  section(referenceFields),
  v.transform((fields) => (fields.name === undefined ? undefined : toReference(fields))),
);

export interface ParsedMetadata {
  readonly identity: Metadata;
  readonly generation: number | undefined;
  /** Unread: it is half of an object, and seldom needed. */
  readonly managedFields: readonly unknown[];
}

export const metadata: Schema<ParsedMetadata> = v.pipe(
  v.object({
    name: v.string(),
    namespace: text,
    uid: text,
    resourceVersion: v.nullish(v.union([v.string(), v.number()])),
    generation: count,
    creationTimestamp: time,
    deletionTimestamp: time,
    labels: stringMap,
    annotations: stringMap,
    ownerReferences: list(v.object({...referenceFields, uid: text, controller: flag})),
    managedFields: v.nullish(v.custom<unknown[]>(Array.isArray, 'list'), []),
  }),
  v.transform(({name, namespace = 'default', ...fields}) => ({
    generation: fields.generation,
    managedFields: fields.managedFields,
    identity: {
      name,
      namespace,
      // Files that were written or scrubbed by hand may have no uids. Names then tie owners together.
      uid: fields.uid ?? `${namespace}/${name}`,
      resourceVersion: fields.resourceVersion?.toString(),
      createdAt: fields.creationTimestamp,
      deletedAt: fields.deletionTimestamp,
      labels: fields.labels,
      annotations: fields.annotations,
      owners: fields.ownerReferences.map((owner) => {
        const {group, kind, name} = toReference(owner);
        return {group, kind, name, uid: owner.uid ?? `${namespace}/${name}`, isController: owner.controller};
      }),
    },
  })),
);
