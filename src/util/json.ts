import {compareText} from './collections.js';

export type StringMap = Readonly<Record<string, string>>;

export type JsonObject = Readonly<Record<string, unknown>>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path inside untyped JSON. */
export function valueAt(root: unknown, ...path: readonly (string | number)[]): unknown {
  return path.reduce(childOf, root);
}

function childOf(value: unknown, key: string | number): unknown {
  if (typeof key === 'number') return Array.isArray(value) ? value[key] : undefined;
  return isJsonObject(value) ? value[key] : undefined;
}

/** The keys to a field. An entry of a list goes by its name. */
export type FieldPath = readonly (string | {readonly name: string})[];

export function fieldAt(root: unknown, path: FieldPath): unknown {
  const child = (value: unknown, key: FieldPath[number]): unknown => {
    if (typeof key === 'string') return valueAt(value, key);
    return Array.isArray(value) ? value.find((entry) => valueAt(entry, 'name') === key.name) : undefined;
  };
  return path.reduce(child, root);
}

/** Such as `spec.pools[web].quantity`. */
export function fieldName(path: FieldPath): string {
  return path.map((key, index) => (typeof key !== 'string' ? `[${key.name}]` : index > 0 ? `.${key}` : key)).join('');
}

export function textAt(root: unknown, ...path: readonly (string | number)[]): string | undefined {
  const value = valueAt(root, ...path);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function containsAll(map: StringMap, wanted: StringMap): boolean {
  for (const key in wanted) if (map[key] !== wanted[key]) return false;
  return true;
}

/** Judges the text, because JSON.parse has no limit of its own and would spend gigabytes on a file of brackets. */
export function nestsDeeperThan(json: string, levels: number): boolean {
  let [depth, isInString] = [0, false];
  for (let index = 0; index < json.length; index++) {
    const character = json[index];
    if (character === '"') isInString = !isInString;
    else if (isInString) index += Number(character === '\\');
    else if (character === '}' || character === ']') depth--;
    else if ((character === '{' || character === '[') && ++depth > levels) return true;
  }
  return false;
}

/** Cluster API's deepest objects nest about 25 levels, and its CRDs about 45. */
export const MAX_DEPTH = 100;

export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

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

/** The same text for values that differ only in the order of their keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value ?? null, (_, child: unknown) =>
    isJsonObject(child) ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => compareText(a, b))) : child,
  );
}

export function listAt(root: unknown, ...path: readonly string[]): readonly unknown[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value : [];
}
