/** Deals with the values in a manifest that are encrypted, or are variables that nobody has filled in. */

import {inVersion} from '../model/decode/conversion.js';
import type {RawObject} from '../model/decode/decoder.js';
import {entriesByName} from '../util/differences.js';
import {isEqual, isJsonObject, type JsonObject, valueAt} from '../util/json.js';
import type {Sides} from './merge.js';

/** No script ever stands in one of these, so `${` or `{{` there is a variable. */
const PLAIN_FIELD =
  /^(?!.*(ConfigSpec|\.values\b|\.variables\b|\.patches\b)).*\.(replicas|quantity|count|version|kubernetesVersion|failureDomain|name|kind|class|clusterName)$/;

export function isEncrypted(value: unknown): boolean {
  return typeof value === 'string' && value.startsWith('ENC[');
}

export interface Readable {
  readonly manifest: RawObject;
  /** The fields that may change, but are given with their present values. */
  readonly unread: readonly {readonly field: string}[];
  /** One of them needs a plain value, and has a variable. */
  readonly isUnfilled: boolean;
}

/** What is unread but as it was before has the value that it has now. `isFilledIn`: the applier fills in variables. */
export function readable({live, manifest, previous}: Sides, isFilledIn: boolean): Readable {
  const unread: {field: string}[] = [];
  let isUnfilled = false;
  const resolve = (wanted: unknown, earlier: unknown, present: unknown, field: string): unknown => {
    const text = JSON.stringify(wanted ?? null);
    if (!/"ENC\[|\$\{|\{\{/.test(text) || isEqual(wanted, present)) return wanted;
    const below = (
      map: JsonObject,
      childrenOf: (value: unknown) => unknown,
      fieldOf: (key: string) => string,
    ): [string, unknown][] =>
      Object.entries(map)
        .map(([key, child]): [string, unknown] => [
          key,
          resolve(child, valueAt(childrenOf(earlier), key), valueAt(childrenOf(present), key), fieldOf(key)),
        ])
        .filter(([, child]) => child !== undefined);
    if (isJsonObject(wanted))
      return Object.fromEntries(
        below(
          wanted,
          (value) => value,
          (key) => (field ? `${field}.${key}` : key),
        ),
      );
    const entries = entriesByName(wanted);
    if (entries && !Object.keys(entries).some((name) => isEncrypted(name) || name.includes('${')))
      return below(entries, entriesByName, (name) => `${field}[${name}]`).map(([, entry]) => entry);

    const isPlain = entries !== undefined || PLAIN_FIELD.test(field);
    const isSecret = text.includes('"ENC[');
    const isAsBefore = previous !== undefined && isEqual(wanted, earlier);
    // A script has such signs of its own.
    if (
      !isSecret &&
      !isPlain &&
      (!text.includes('${') || (previous ? !isAsBefore : JSON.stringify(present ?? null).includes('${')))
    )
      return wanted;
    isUnfilled ||= isPlain && !isSecret && !(isAsBefore && isFilledIn);
    if (!isAsBefore) unread.push({field});
    return present;
  };
  const resolved = resolve(
    manifest,
    previous && inVersion(previous, manifest.apiVersion),
    inVersion(live, manifest.apiVersion),
    '',
  );
  return {manifest: resolved as RawObject, unread, isUnfilled};
}
