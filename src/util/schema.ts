/** The building blocks for reading Kubernetes documents. Every field may be absent or null, as the API allows. */
import * as v from 'valibot';
import {isJsonObject, type JsonObject, MAX_DEPTH, nestsDeeperThan, tryJson} from './json.js';
import {parseTime} from './time.js';

export type Schema<Output> = v.GenericSchema<unknown, Output>;

/** The entries of a schema for an API's type. A field that the type lacks, or a plain one of another type, does not compile. */
export type Fields<Api> = {readonly [Key in keyof Api]?: Schema<Decoded<NonNullable<Api[Key]>>>};
type Decoded<Value> = Value extends string | number | boolean ? Value | null | undefined : unknown;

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

export const time: Schema<number | undefined> = maybe(
  v.pipe(
    v.string('RFC 3339 time'),
    v.transform((value) => parseTime(value) ?? NaN),
    v.number('RFC 3339 time'),
  ),
);

export const jsonObject: Schema<JsonObject> = v.nullish(v.custom<JsonObject>(isJsonObject, 'map'), {});

/** JSON that was left in an annotation, which anyone may have changed since. */
export function readStored<Output>(schema: Schema<Output>, json: unknown): Output | undefined {
  if (typeof json !== 'string' || nestsDeeperThan(json, MAX_DEPTH)) return undefined;
  const result = v.safeParse(schema, tryJson(json));
  return result.success ? result.output : undefined;
}
