/** What `kubectl apply` makes of a custom resource, worked out without a server. */

import {inVersion} from '../model/decode/conversion.js';
import type {RawObject} from '../model/decode/decoder.js';
import {lastAppliedTo} from '../model/decode/managed-fields.js';
import {entriesByName} from '../util/differences.js';
import {without} from '../util/json.js';
import {isJsonObject, type JsonObject, valueAt} from '../util/json.js';

export interface ApplyMode {
  readonly isServerSide: boolean;
  readonly fieldManager: string;
}

/** Without a manager, it is the one that kubectl would be. */
export function applyMode(isServerSide: boolean, fieldManager: string | undefined): ApplyMode {
  return {isServerSide, fieldManager: fieldManager || (isServerSide ? 'kubectl' : 'kubectl-client-side-apply')};
}

/**
 * The JSON merge patch of a client-side apply: the manifest, and a null for each field that the original had and it lacks.
 * Upstream: `CreateThreeWayJSONMergePatch`.
 */
function threeWayPatch(original: unknown, manifest: JsonObject): JsonObject {
  const earlier = without(original);
  const dropped = Object.keys(earlier).filter((key) => !Object.hasOwn(manifest, key));
  return Object.fromEntries([
    ...dropped.map((key) => [key, null] as const),
    ...Object.entries(manifest).map(
      ([key, value]) => [key, isJsonObject(value) ? threeWayPatch(earlier[key], value) : value] as const,
    ),
  ]);
}

/** Only the server's own record says what kubectl would remove. Without one, the old manifest stands in, as it does for Helm. */
export function clientSidePatch(live: RawObject, manifest: RawObject, previous: RawObject | undefined): JsonObject {
  const recorded = lastAppliedTo(live) ?? previous;
  const original = recorded && inVersion({apiVersion: live.apiVersion, kind: live.kind, ...recorded}, live.apiVersion);
  const metadata = {
    labels: valueAt(original, 'metadata', 'labels') ?? {},
    annotations: valueAt(original, 'metadata', 'annotations') ?? {},
  };
  const wanted = {...manifest, metadata: {labels: {}, annotations: {}, ...withoutNulls(manifest.metadata)}};
  return threeWayPatch({...without(original, 'status'), metadata}, wanted);
}

function withoutNulls(map: unknown): JsonObject {
  return Object.fromEntries(Object.entries(without(map)).filter(([, value]) => value !== null));
}

/** RFC 7386. A list is replaced whole. */
function patched(target: unknown, patch: unknown): unknown {
  if (!isJsonObject(patch)) return patch;
  const base = without(target);
  return withoutNulls({
    ...base,
    ...Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, patched(base[key], value)])),
  });
}

export function applyLocally(
  live: RawObject,
  {manifest, previous}: {manifest: RawObject; previous: RawObject | undefined},
  mode: ApplyMode,
): RawObject {
  const wanted = inVersion(manifest, live.apiVersion);
  const entries = valueAt(live, 'metadata', 'managedFields');
  if (!mode.isServerSide || !Array.isArray(entries))
    return patched(live, clientSidePatch(live, wanted, previous)) as RawObject;
  const isOurs = (entry: unknown): boolean =>
    valueAt(entry, 'manager') === mode.fieldManager && valueAt(entry, 'operation') === 'Apply';
  const fieldsOf = (test: (entry: unknown) => boolean): unknown[] =>
    entries.filter(test).map((entry) => valueAt(entry, 'fieldsV1'));
  return applied(live, wanted, {ours: fieldsOf(isOurs), theirs: fieldsOf((entry) => !isOurs(entry))}) as RawObject;
}

/** The parts of `managedFields` that cover one value. */
interface Owners {
  readonly ours: readonly unknown[];
  readonly theirs: readonly unknown[];
}

function ownersBelow({ours, theirs}: Owners, key: string): Owners {
  const below = (trees: readonly unknown[]): unknown[] => trees.flatMap((tree) => valueAt(tree, key) ?? []);
  return {ours: below(ours), theirs: below(theirs)};
}

/** A server-side apply removes what this manager alone has set and no longer sets. */
function applied(live: unknown, wanted: unknown, owners: Owners): unknown {
  const isAbsent = wanted === undefined || wanted === null;
  if (isAbsent && owners.ours.length === 0) return live;
  const children = (have: JsonObject, want: JsonObject, keyOf: (name: string) => string): [string, unknown][] =>
    Object.keys({...have, ...want})
      .map((name): [string, unknown] => [name, applied(have[name], want[name], ownersBelow(owners, keyOf(name)))])
      .filter(([, value]) => value !== undefined);
  const owned = [...owners.ours, ...owners.theirs].flatMap((tree) => Object.keys(without(tree)));
  if (isAbsent && owners.theirs.length === 0 && (owned.length === 0 || owned.includes('.'))) return undefined;
  if (isJsonObject(live) && (isAbsent || isJsonObject(wanted)))
    return Object.fromEntries(children(live, without(wanted), (name) => `f:${name}`));
  const [have, want] = [entriesByName(live), entriesByName(wanted ?? [])];
  if (have && want && owned.some((key) => key.startsWith('k:')))
    return children(have, want, (name) => `k:${JSON.stringify({name})}`).map(([, entry]) => entry);
  return wanted ?? live;
}
