/** What each way of applying makes of a custom resource, worked out without a server. */

import {CLIENT_SIDE, serverSideWay, type Way} from '../model/applying.js';
import {inVersion} from '../model/decode/conversion.js';
import type {RawObject} from '../model/decode/decoder.js';
import {lastAppliedTo} from '../model/decode/managed-fields.js';
import {groupBy} from '../util/collections.js';
import {entriesByName} from '../util/differences.js';
import {isJsonObject, type JsonObject, textAt, valueAt, without} from '../util/json.js';
import {mergePatch, patched} from '../util/merge-patch.js';

/** Without flags, the way is read from each object. A manager alone is kubectl's client-side one under another name. */
export function statedWay(isServerSide: boolean, manager: string | undefined): Way | undefined {
  if (isServerSide) return serverSideWay(manager || 'kubectl');
  return manager ? {...CLIENT_SIDE, manager} : undefined;
}

export interface Sides {
  readonly live: RawObject;
  readonly manifest: RawObject;
  readonly previous: RawObject | undefined;
}

/** What the object may become. There are several results where nothing shows what the applier set before. */
export function resultsOf(way: Way, {live, manifest, previous}: Sides): RawObject[] {
  const [wanted, earlier] = [manifest, previous].map((raw) => raw && inVersion(raw, live.apiVersion)) as [
    RawObject,
    RawObject?,
  ];
  const threeWay = (original: JsonObject | undefined): unknown =>
    patched(live, threeWayPatch(asOriginal(original, live), withMaps(wanted)));
  const results = (): unknown[] => {
    if (way.merge === 'none') return [live];
    if (way.merge === 'replace' || way.merge === 'recreate') return [replaced(live, wanted)];
    // Only the server's own record says what kubectl would remove. Without one, the old manifest stands in.
    if (way.merge === 'client-side') return [threeWay(lastAppliedTo(live) ?? earlier)];
    if (way.merge === 'two-way' && earlier) return [patched(live, mergePatch(withMaps(earlier), withMaps(wanted)))];
    const owners = ownersOf(live, way);
    if (owners)
      return [
        applied(live, wanted, owners, false),
        ...(way.mayConflict || way.merge === 'two-way' ? [applied(live, wanted, owners, true)] : []),
      ];
    const original = earlier ?? lastAppliedTo(live);
    return original
      ? [threeWay(original)]
      : [threeWay(undefined), {...replaced(live, wanted), metadata: valueAt(threeWay(undefined), 'metadata')}];
  };
  return results().map((result) => withDefaults(live, result, '') as RawObject);
}

/** So that a patch removes single labels, and never those of others with them. */
function withMaps(raw: JsonObject): JsonObject {
  const [labels, annotations] = ['labels', 'annotations'].map((key) => valueAt(raw, 'metadata', key) ?? {});
  return {...without(raw, 'status'), metadata: {labels, annotations}};
}

function asOriginal(original: JsonObject | undefined, {apiVersion, kind}: RawObject): JsonObject {
  return withMaps(original ? inVersion({apiVersion, kind, ...original}, apiVersion) : {});
}

/** The manifest, and a null for each field that the original had and it lacks. Upstream: `CreateThreeWayJSONMergePatch`. */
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

function replaced(live: RawObject, wanted: RawObject): JsonObject {
  return {
    ...without(patched({}, wanted)),
    metadata: {...without(live.metadata), ...without(withMaps(wanted).metadata)},
    status: live.status,
  };
}

/** What the webhooks and controllers of Cluster API put back at once. */
const FILLED_IN =
  /^spec\.(selector|controlPlaneEndpoint)\b|Ref\.namespace$|^(spec\.template\.)?metadata\.labels\.(topology\.)?cluster\.x-k8s\.io\/(cluster-name|(deployment|set)-name|owned)$/;

function withDefaults(live: unknown, result: unknown, field: string): unknown {
  const isOfTopology = (key: string): boolean =>
    /^(controlPlane|infrastructure)Ref$/.test(key) && valueAt(result, 'topology') !== undefined;
  if (!isJsonObject(live)) return result ?? (FILLED_IN.test(field) ? live : undefined);
  if (live === result || (result !== undefined && !isJsonObject(result))) return result;
  const kept = Object.entries(live).flatMap(([key, value]) => {
    const own = valueAt(result, key);
    const child = isOfTopology(key) ? (own ?? value) : withDefaults(value, own, field ? `${field}.${key}` : key);
    return child === undefined ? [] : [[key, child] as const];
  });
  const isGone = result === undefined && (kept.length === 0 || field.endsWith('Ref'));
  return isGone ? undefined : {...result, ...Object.fromEntries(kept)};
}

/** The parts of `managedFields` that cover one value. */
interface Owners {
  readonly ours: readonly unknown[];
  readonly theirs: readonly unknown[];
}

/** Whether the applier would first make fields of another entry its own, which a dry run cannot show. */
export function takesFieldsOver(live: RawObject, way: Way): boolean {
  return entriesIn(live).some((entry) => isTakenOver(entry, way) && !isOwnEntry(entry, way));
}

function entriesIn(live: RawObject): unknown[] {
  return [valueAt(live, 'metadata', 'managedFields') ?? []].flat();
}

function isOwnEntry(entry: unknown, {manager, merge}: Way): boolean {
  return valueAt(entry, 'manager') === manager && (merge === 'two-way' || valueAt(entry, 'operation') === 'Apply');
}

function isTakenOver(entry: unknown, {takesOver}: Way): boolean {
  return takesOver?.test(textAt(entry, 'manager') ?? '') === true && valueAt(entry, 'subresource') === undefined;
}

function ownersOf(live: RawObject, way: Way): Owners | undefined {
  const sorted = groupBy(entriesIn(live), (entry) => isOwnEntry(entry, way) || isTakenOver(entry, way));
  const fieldsOf = (isOurs: boolean): unknown[] =>
    (sorted.get(isOurs) ?? []).map((entry) => valueAt(entry, 'fieldsV1'));
  return sorted.size > 0 ? {ours: fieldsOf(true), theirs: fieldsOf(false)} : undefined;
}

function ownersBelow({ours, theirs}: Owners, key: string): Owners {
  const below = (trees: readonly unknown[]): unknown[] => trees.flatMap((tree) => valueAt(tree, key) ?? []);
  return {ours: below(ours), theirs: below(theirs)};
}

/** A server-side apply removes what this manager alone has set and no longer sets. One that `yields` leaves the values of others. */
function applied(live: unknown, wanted: unknown, owners: Owners, yields: boolean): unknown {
  const isAbsent = wanted === undefined || wanted === null;
  if (isAbsent && owners.ours.length === 0) return live;
  const children = (have: JsonObject, want: JsonObject, keyOfChild: (name: string) => string): [string, unknown][] =>
    Object.keys({...have, ...want})
      .map((name): [string, unknown] => [
        name,
        applied(have[name], want[name], ownersBelow(owners, keyOfChild(name)), yields),
      ])
      .filter(([, value]) => value !== undefined);
  const owned = [...owners.ours, ...owners.theirs].flatMap((tree) => Object.keys(without(tree)));
  if (isAbsent && owners.theirs.length === 0 && (owned.length === 0 || owned.includes('.'))) return undefined;
  if (isJsonObject(live) && (isAbsent || isJsonObject(wanted))) {
    const kept = children(live, without(wanted), (name) => `f:${name}`);
    return isAbsent && kept.length === 0 ? undefined : Object.fromEntries(kept);
  }
  const [have, want] = [entriesByName(live), entriesByName(wanted ?? [])];
  if (have && want && owned.some((key) => key.startsWith('k:')))
    return children(have, want, (name) => `k:${JSON.stringify({name})}`).map(([, entry]) => entry);
  return yields && owners.theirs.length > 0 ? live : (wanted ?? live);
}
