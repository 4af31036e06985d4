import {areEquivalent} from './equality.js';
import {isJsonObject, valueAt, type JsonObject} from './json.js';

/** One value that differs. `field` reads like `spec.pools[web].quantity`. */
export interface Difference {
  readonly field: string;
  readonly from: unknown;
  readonly to: unknown;
}

/** An empty value equals an absent one, and the entries of a list go by their names where they have them. */
export function differences(from: unknown, to: unknown, field = ''): Difference[] {
  if (from === to) return [];
  const within = (a: JsonObject, b: JsonObject, fieldOf: (key: string) => string): Difference[] =>
    [...new Set([...Object.keys(a), ...Object.keys(b)])].flatMap((key) =>
      differences(Object.hasOwn(a, key) ? a[key] : undefined, Object.hasOwn(b, key) ? b[key] : undefined, fieldOf(key)),
    );
  const [oldMap, newMap] = [from ?? {}, to ?? {}];
  if (isJsonObject(oldMap) && isJsonObject(newMap))
    return within(oldMap, newMap, (key) => (field ? `${field}.${key}` : key));
  const [oldEntries, newEntries] = [entriesByName(from ?? []), entriesByName(to ?? [])];
  if (oldEntries && newEntries) return within(oldEntries, newEntries, (name) => `${field}[${name}]`);
  // A label or an annotation, such as a mark, counts by being there.
  const isPresenceChange = /\.(labels|annotations)\./.test(field) && typeof (from ?? to) === 'string';
  return !isPresenceChange && areEquivalent(from, to) ? [] : [{field, from, to}];
}

/** Undefined unless this is a list whose entries all have names of their own. */
export function entriesByName(list: unknown): JsonObject | undefined {
  if (!Array.isArray(list)) return undefined;
  const named = list.flatMap((entry: unknown) => {
    const name = valueAt(entry, 'name');
    return typeof name === 'string' ? [[name, entry] as const] : [];
  });
  const entries = Object.fromEntries(named);
  return Object.keys(entries).length === list.length ? entries : undefined;
}

/** Whether a field is this one, or lies inside it. */
export function isWithin(field: string, outer: string): boolean {
  return field.startsWith(outer) && /^$|[.[]/.test(field.charAt(outer.length));
}
