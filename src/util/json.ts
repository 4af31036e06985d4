export type StringMap = Readonly<Record<string, string>>;

export type JsonObject = Readonly<Record<string, unknown>>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path inside untyped JSON. */
export function valueAt(root: unknown, ...path: readonly string[]): unknown {
  return path.reduce<unknown>((value, key) => (isJsonObject(value) ? value[key] : undefined), root);
}

export function containsAll(map: StringMap, wanted: StringMap): boolean {
  for (const key in wanted) if (map[key] !== wanted[key]) return false;
  return true;
}
