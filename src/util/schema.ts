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

const CONFIG: v.Config<v.BaseIssue<unknown>> = {abortEarly: true, message: ({expected}) => expected ?? 'valid'};

export function read<Output>(schema: Schema<Output>, input: unknown): Output {
  const result = v.safeParse(schema, input, CONFIG);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue) ?? 'the document';
  const expected = issue.message === 'Object' ? 'map' : issue.message === 'Array' ? 'list' : issue.message;
  throw new MalformedObject(issue.input === undefined ? `${field} is missing` : `${field} is not a valid ${expected}`);
}

export const UNUSUAL = Symbol('unusual');

/** Reads the usual values in one step, and leaves the others and all errors to the schema. A fleet has half a million fields. */
export function withShortcut<Output>(
  schema: Schema<Output>,
  shortcut: (value: unknown) => Output | typeof UNUSUAL,
): Schema<Output> {
  const run = schema['~run'].bind(schema);
  const runQuickly: typeof run = (dataset, config) => {
    const value = shortcut(dataset.value);
    return value === UNUSUAL ? run(dataset, config) : {typed: true, value};
  };
  return Object.assign(schema, {'~run': runQuickly});
}

export function maybe<Output>(
  schema: Schema<Output>,
  shortcut: (value: unknown) => Output | typeof UNUSUAL = () => UNUSUAL,
): Schema<Output | undefined> {
  const whole = v.pipe(
    v.nullish(schema, null),
    v.transform((value) => value ?? undefined),
  );
  return withShortcut<Output | undefined>(whole, (value) => (value === null ? undefined : shortcut(value)));
}

const ABSENT = {};

/** An object whose fields are all optional, so that an absent one reads as an empty one. */
export function section<Entries extends v.ObjectEntries>(
  entries: Entries,
): Schema<v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  type Output = v.InferOutput<v.ObjectSchema<Entries, undefined>>;
  const object = v.object(entries);
  // All absent ones share what an empty one reads as.
  let empty: v.SafeParseResult<typeof object> | undefined;
  return withShortcut(v.nullish<Schema<Output>, object>(object, ABSENT), (value) => {
    if (value !== ABSENT) return UNUSUAL;
    empty ??= v.safeParse(object, ABSENT);
    return empty.success ? empty.output : UNUSUAL;
  });
}

export function list<Output>(item: Schema<Output>): Schema<Output[]> {
  return v.nullish(v.array(item), []);
}

/** Go writes no difference between an empty string and an absent one. */
export const text: Schema<string | undefined> = withShortcut(
  v.pipe(
    v.nullish(v.string(), ''),
    v.transform((value) => value || undefined),
  ),
  (value) => (typeof value === 'string' ? value || undefined : UNUSUAL),
);

export const flag: Schema<boolean> = v.nullish(v.boolean(), false);

const wholeNumber: Schema<number> = v.pipe(v.number(), v.integer('count'), v.minValue(0, 'count'));
export const count: Schema<number | undefined> = maybe(wholeNumber, (value) =>
  typeof value === 'number' && Number.isInteger(value) && value >= 0 ? value : UNUSUAL,
);

export const intOrPercent: Schema<number | string | undefined> = maybe(
  v.union([wholeNumber, v.pipe(v.string(), v.regex(/^\d+%?$/, 'count or percentage'))], 'count or percentage'),
);

export const time: Schema<number | undefined> = maybe(
  v.pipe(
    v.string('RFC 3339 time'),
    v.transform((value) => parseTime(value) ?? NaN),
    v.number('RFC 3339 time'),
  ),
  (value) => (typeof value === 'string' ? parseTime(value) : undefined) ?? UNUSUAL,
);

export const jsonObject: Schema<JsonObject> = v.nullish(v.custom<JsonObject>(isJsonObject, 'map'), {});

/** JSON that was left in an annotation, which anyone may have changed since. */
export function readStored<Output>(schema: Schema<Output>, json: unknown): Output | undefined {
  if (typeof json !== 'string' || nestsDeeperThan(json, MAX_DEPTH)) return undefined;
  const result = v.safeParse(schema, tryJson(json));
  return result.success ? result.output : undefined;
}
