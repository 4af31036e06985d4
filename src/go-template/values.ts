/**
 * Go's values. A number is a float64, as every number in a variable is, and a bigint is an int.
 * Undefined is a key that a map lacks, and null is a nil that it holds.
 */

import {compareText} from '../util/collections.js';
import {isJsonObject, type JsonObject, type StringMap} from '../util/json.js';
import {Allowance, unsupported} from './limits.js';
import {Semver} from './semver.js';

/** What sprig's arithmetic gives. It compares with an int, but does not pass for one. */
export class Int64 {
  readonly value: bigint;

  constructor(value: bigint) {
    this.value = BigInt.asIntN(64, value);
  }
}

/** A list that a function has made of strings. Unlike any other it can be changed, by sorting. */
export class Strings extends Array<string> {
  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }
}

/** Go hands out an entry of such a list by its place, so that sorting the list later would change the entry. */
export function lent(list: readonly unknown[]): readonly unknown[] {
  return list instanceof Strings ? Object.freeze(list) : list;
}

export function isNil(value: unknown): value is null | undefined {
  return value === undefined || value === null;
}

export function isMap(value: unknown): value is JsonObject {
  return isJsonObject(value) && !(value instanceof Int64 || value instanceof Semver);
}

export function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

/** A key such as `constructor` is a key like any other. */
export function entryOf(map: JsonObject, key: string): unknown {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

export function integerOf(value: unknown): bigint | undefined {
  return value instanceof Int64 ? value.value : typeof value === 'bigint' ? value : undefined;
}

export function isTrue(value: unknown, allowance: Allowance): boolean {
  if (isList(value)) return value.length > 0;
  return isMap(value) ? keysOf(value, allowance).length > 0 : Boolean(integerOf(value) ?? value);
}

export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** For what Go does byte by byte, or by tables of Unicode that differ between releases. */
export function ascii(text: string): string {
  return /[^\0-\x7f]/.test(text) ? unsupported('a function on text that is not ASCII') : text;
}

/** Go compares bytes. JavaScript agrees, except beyond the basic plane. */
export function inGoOrder(a: string, b: string): number {
  return /[\ud800-\udfff]/.test(a + b) ? unsupported('an order of rare characters') : compareText(a, b);
}

export function keysOf(map: JsonObject, allowance: Allowance): string[] {
  const keys = Object.keys(map);
  allowance.spend(keys.length / 8);
  return keys;
}

export function sortedEntries(map: JsonObject, allowance: Allowance): [string, unknown][] {
  const keys = Object.keys(map);
  allowance.spend(keys.length + keys.join('').length / 32);
  return keys.sort(inGoOrder).map((key) => [key, map[key]]);
}

/** The name of a plain value's type. Undefined for any other. */
export function scalarType(value: unknown): string | undefined {
  const names: StringMap = {string: 'string', boolean: 'bool', number: 'float64', bigint: 'int'};
  return value instanceof Int64 ? 'int64' : names[typeof value];
}
