import {isEqual, isJsonObject, type JsonObject, without} from './json.js';

/** The JSON merge patch from one value to another. */
export function mergePatch(from: JsonObject, to: JsonObject): JsonObject {
  const changed = Object.keys({...from, ...to}).filter((key) => !isEqual(from[key], to[key]));
  return Object.fromEntries(
    changed.map((key) => {
      const [was, will] = [from[key], to[key]];
      return [key, isJsonObject(was) && isJsonObject(will) ? mergePatch(was, will) : (will ?? null)];
    }),
  );
}

/** RFC 7386. A list is replaced whole. */
export function patched(target: unknown, patch: unknown): unknown {
  if (!isJsonObject(patch)) return patch;
  const base = without(target);
  return withoutNulls({
    ...base,
    ...Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, patched(base[key], value)])),
  });
}

function withoutNulls(map: unknown): JsonObject {
  return Object.fromEntries(Object.entries(without(map)).filter(([, value]) => value !== null));
}
