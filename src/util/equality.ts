import {isJsonObject, valueAt} from './json.js';
import {compareText} from './order.js';

/** Sees each value that is not a list or a map, and each empty list. Undefined drops it. */
export type LeafRule = (value: unknown, key: string, parentKey: string) => unknown;

export const dropEmpty: LeafRule = (value) =>
  value === null || value === '' || Array.isArray(value) ? undefined : value;

/** Compares JSON the way Go compares the structs behind it: an empty value equals an absent one. */
export function areEquivalent(a: unknown, b: unknown, leafRule: LeafRule = dropEmpty): boolean {
  // Far cheaper, and the usual case: objects that were copied from one another.
  if (JSON.stringify(a) === JSON.stringify(b)) return true;
  const canonical = (value: unknown, key: string, parentKey: string): unknown => {
    if (Array.isArray(value) && value.length > 0) return value.map((item) => canonical(item, key, parentKey));
    if (!isJsonObject(value)) return leafRule(value, key, parentKey);
    const entries = Object.entries(value)
      .map(([childKey, child]) => [childKey, canonical(child, childKey, key)] as const)
      .filter(([, child]) => child !== undefined)
      .sort(([first], [second]) => compareText(first, second));
    return entries.length > 0 ? {entries} : undefined;
  };
  return JSON.stringify(canonical(a, '', '')) === JSON.stringify(canonical(b, '', ''));
}

/** Compares JSON as the API server stores it: the order of keys and a null do not count, but an empty value does. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => isEqual(item, b[index]));
  if (!isJsonObject(a) || !isJsonObject(b)) return (a ?? null) === (b ?? null);
  return Object.keys({...a, ...b}).every((key) => isEqual(valueAt(a, key), valueAt(b, key)));
}

export function without(object: unknown, ...keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(isJsonObject(object) ? object : {}).filter(([key]) => !keys.includes(key)));
}
