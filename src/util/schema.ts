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

type Shortcut<Output> = (value: unknown) => Output | typeof UNUSUAL;

/** The shortcut hangs on the function, as `v.pipe` would copy it from the schema to one that does more. */
type Run<Output> = Schema<Output>['~run'] & {readonly shortcut?: Shortcut<Output>};

/** Reads the usual values in one step, and leaves the others and all errors to the schema. A fleet has half a million fields. */
export function withShortcut<Output>(schema: Schema<Output>, shortcut: Shortcut<Output>): Schema<Output> {
  const run = schema['~run'].bind(schema);
  const runQuickly: typeof run = (dataset, config) => {
    const value = shortcut(dataset.value);
    return value === UNUSUAL ? run(dataset, config) : {typed: true, value};
  };
  return Object.assign(schema, {'~run': Object.assign(runQuickly, {shortcut})});
}

function shortcutTo<Output>(schema: Schema<Output>): Shortcut<Output> {
  const run: Shortcut<Output> = (value) => {
    const result = schema['~run']({value}, CONFIG);
    return result.issues ? UNUSUAL : result.value;
  };
  return (schema['~run'] as Run<Output>).shortcut ?? run;
}

type Entries = Readonly<Record<string, Schema<unknown>>>;
type ObjectOf<Of extends Entries> = v.InferOutput<v.ObjectSchema<Of, undefined>>;

/** `v.object` for what a fleet has many of. What an absent field reads as is worked out once, and shared. */
export function record<Of extends Entries>(entries: Of): Schema<ObjectOf<Of>> {
  let fields: {key: string; shortcut: Shortcut<unknown>; absent: unknown}[] | undefined;
  return withShortcut<ObjectOf<Of>>(v.object(entries), (input) => {
    if (!isJsonObject(input)) return UNUSUAL;
    fields ??= Object.entries(entries).map(([key, schema]) => {
      const alone = v.safeParse(v.object({field: schema}), {}, CONFIG);
      return {key, shortcut: shortcutTo(schema), absent: alone.success ? alone.output.field : UNUSUAL};
    });
    const output: Record<string, unknown> = {};
    for (const {key, shortcut, absent} of fields) {
      const given = input[key];
      const value = given === undefined ? absent : shortcut(given);
      if (value === UNUSUAL) return UNUSUAL;
      output[key] = value;
    }
    return output as ObjectOf<Of>;
  });
}

export function maybe<Output>(
  schema: Schema<Output>,
  shortcut: Shortcut<Output> = shortcutTo(schema),
): Schema<Output | undefined> {
  const whole = v.pipe(
    v.nullish(schema, null),
    v.transform((value) => value ?? undefined),
  );
  return withShortcut<Output | undefined>(whole, (value) =>
    value === null || value === undefined ? undefined : shortcut(value),
  );
}

/** An object whose fields are all optional, so that an absent one reads as an empty one. */
export function section<Of extends Entries>(entries: Of): Schema<ObjectOf<Of>> {
  const whole = record(entries);
  return withShortcut(v.nullish(whole, {}), shortcutTo(whole));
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
