import {areEquivalent, isEqual} from './json.js';
import {isJsonObject, type JsonObject, textAt, valueAt} from './json.js';

/** One value that differs. `field` reads like `spec.pools[web].quantity`. */
export interface Difference {
  readonly field: string;
  readonly from: unknown;
  readonly to: unknown;
  /** Only the order of a list differs, or an empty value stands against an absent one. Some programs ignore that. */
  readonly isOfForm?: boolean;
  /** The API version in which the two sides are held cannot show it. */
  readonly isHidden?: boolean;
  /** A sentence, if the applier may not make this change. */
  readonly doubt?: string | undefined;
}

/** An object's metadata means the same whether it is empty or absent. */
const METADATA = /(^|\.)metadata(\.labels|\.annotations)?$/;

/**
 * The entries of a list go by their names where they have them.
 * Order and emptiness count, except in the lists that `isMap` knows to be maps.
 */
export function differences(before: unknown, after: unknown, isMap: (field: string) => boolean): Difference[] {
  const within = (a: JsonObject, b: JsonObject, fieldOf: (key: string) => string): Difference[] =>
    [...new Set([...Object.keys(a), ...Object.keys(b)])].flatMap((key) =>
      compare(valueAt(a, key) ?? undefined, valueAt(b, key) ?? undefined, fieldOf(key)),
    );

  const compare = (from: unknown, to: unknown, field: string): Difference[] => {
    if (from === to) return [];
    const ofForm = [{field, from, to, isOfForm: true}];
    const isOneAbsent = from === undefined || to === undefined;

    const [oldMap, newMap] = [from ?? {}, to ?? {}];
    if (isJsonObject(oldMap) && isJsonObject(newMap)) {
      const inner = within(oldMap, newMap, (key) => (field ? `${field}.${key}` : key));
      return isOneAbsent && Object.keys({...oldMap, ...newMap}).length === 0 && !METADATA.test(field) ? ofForm : inner;
    }

    const [oldEntries, newEntries] = [entriesByName(from ?? []), entriesByName(to ?? [])];
    if (oldEntries && newEntries) {
      const inner = within(oldEntries, newEntries, (name) => `${field}[${name}]`);
      const isReordered = !isEqual(namesIn(from, newEntries), namesIn(to, oldEntries));
      return !isMap(field) && (isReordered || (isOneAbsent && inner.length === 0)) ? [...inner, ...ofForm] : inner;
    }

    if (isEqual(from, to)) return [];
    // A label or an annotation, such as a mark, counts by being there.
    return areEquivalent(from, to) && !/\.(labels|annotations)\./.test(field) ? ofForm : [{field, from, to}];
  };
  return compare(before, after, '');
}

/** The names in a list that are among these entries too, in the list's order. */
function namesIn(list: unknown, entries: JsonObject): string[] {
  const names = Array.isArray(list) ? list.map((entry) => textAt(entry, 'name') ?? '') : [];
  return names.filter((name) => Object.hasOwn(entries, name));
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

export function overlaps(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}
