/** Go's own functions, and those of sprig that classes use. `and` and `or` are the evaluator's, as they stop early. */

import {sha256} from '@noble/hashes/sha2.js';
import {bytesToHex} from '@noble/hashes/utils.js';
import {sumBy, uniqueBy} from '../util/collections.js';
import type {JsonObject, StringMap} from '../util/json.js';
import {Allowance, fail, unsupported} from './limits.js';
import {firstMatch, isMatch, replaceMatches} from './patterns.js';
import {hex, joined, jsonOf, print, printf, quoted, textOf} from './printing.js';
import {satisfies, Semver} from './semver.js';
import {
  ascii,
  entryOf,
  inGoOrder,
  Int64,
  integerOf,
  isList,
  isMap,
  isNil,
  isTrue,
  keysOf,
  lent,
  scalarType,
  Strings,
  utf8,
} from './values.js';

/** Go converts nothing for a parameter of these types. The last may end in `...`. */
type Parameter = 'string' | 'int' | 'bool' | 'map' | 'any' | 'any...';

export interface TemplateFunction {
  readonly parameters: readonly Parameter[];
  readonly run: (allowance: Allowance, ...values: never[]) => unknown;
}

const taking = (parameters: string, run: TemplateFunction['run']): TemplateFunction => ({
  parameters: parameters.split(' ') as Parameter[],
  run,
});

const wrongType = (): never => fail('gives a function a value of the wrong type');

function areEqual(a: unknown, b: unknown): boolean {
  if (a instanceof Semver || b instanceof Semver) unsupported('a comparison of versions');
  if (isNil(a) || isNil(b)) return isNil(a) && isNil(b);
  const [first, second] = [integerOf(a) ?? a, integerOf(b) ?? b];
  return typeof first === typeof second && typeof first !== 'object'
    ? first === second
    : fail('compares values of unlike types');
}

function orderOf(a: unknown, b: unknown): number {
  const [first, second] = [integerOf(a) ?? a, integerOf(b) ?? b] as [number | string, number | string];
  if (typeof first !== typeof second || !['string', 'number', 'bigint'].includes(typeof first))
    fail('compares values of unlike types');
  return typeof first === 'string'
    ? inGoOrder(first, second as string)
    : Number(first > (second as number)) - Number(first < (second as number));
}

function indexed(holder: unknown, key: unknown): unknown {
  if (typeof holder === 'string') unsupported('an index into a text');
  if (isMap(holder)) return typeof key === 'string' ? entryOf(holder, key) : wrongType();
  if (!isList(holder)) return wrongType();
  const index = integerOf(key) ?? wrongType();
  return index >= 0n && index < holder.length ? lent(holder)[Number(index)] : fail('has an index that is out of range');
}

/** sprig's, which takes the place of Go's own. */
function sliced(whole: unknown, bounds: readonly unknown[]): unknown {
  const list = listOf(whole);
  const [from = 0, to = list.length] = bounds.map((bound) => Number(toInteger(bound)));
  // Past its length a list may still have capacity, and a part of a list of strings follows when that is sorted.
  const isPlain = from >= 0 && from <= to && to <= list.length && list.length > 0 && !(list instanceof Strings);
  return isPlain ? list.slice(from, to) : unsupported('a rare kind of slice');
}

/** sprig's conversion, which makes 0 of whatever it cannot read. */
function toInteger(value: unknown): bigint {
  if (typeof value === 'number')
    return Math.abs(value) < 2 ** 62 ? BigInt(Math.trunc(value)) : unsupported('a very large number');
  if (typeof value !== 'string') return integerOf(value) ?? BigInt(value === true);
  if (/^-?(0|[1-9]\d{0,17})$/.test(value)) return BigInt(value);
  return /^[a-zA-Z]|^$/.test(value) ? 0n : unsupported('a number in a rare form');
}

const arithmetic = (parameters: string, combine: (a: bigint, b: bigint) => bigint): TemplateFunction =>
  taking(
    parameters,
    (_, ...values: unknown[]) =>
      new Int64(values.length > 0 ? values.map(toInteger).reduce((a, b) => BigInt.asIntN(64, combine(a, b))) : 0n),
  );

const listOf = (value: unknown): readonly unknown[] => (isList(value) ? value : wrongType());

function textsOf(value: unknown, allowance: Allowance): string[] {
  return (isList(value) ? value : [value]).filter((item) => !isNil(item)).map((item) => textOf(item, allowance));
}

/** Equal for values that Go's `DeepEqual` takes to be. Lists of two types can look alike. */
function identityOf(value: unknown, allowance: Allowance): string {
  if ((!scalarType(value) && !isNil(value)) || Object.is(value, -0)) unsupported('a comparison of lists or maps');
  const text = textOf(value, allowance);
  allowance.spendOnText(text.length);
  return `${scalarType(value) ?? ''} ${text}`;
}

function replaced(allowance: Allowance, old: string, replacement: string, text: string): string {
  return joined(split(allowance, old, text), replacement, allowance);
}

function split(allowance: Allowance, separator: string, text: string): string[] {
  const parts = text.split(separator || unsupported('an empty separator'));
  allowance.spend(parts.length / 8);
  return parts;
}

function indented(allowance: Allowance, width: bigint, text: string): string {
  if (width < 0n) fail('indents by less than nothing');
  allowance.spendOnText(Number(width));
  const blank = ' '.repeat(Number(width));
  return blank + replaced(allowance, '\n', `\n${blank}`, text);
}

function trimmed(text: string): string {
  let [from, to] = [0, text.length];
  while (/\p{White_Space}/u.test(text.charAt(from))) from++;
  while (to > from && /\p{White_Space}/u.test(text.charAt(to - 1))) to--;
  return text.slice(from, to);
}

function fromBase64(text: string): string {
  if (text.length % 4 > 0 || !/^[\w+/]*={0,2}$/.test(text) || text.includes('_'))
    unsupported('base64 that is not valid');
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const decoded = new TextDecoder('utf-8', {ignoreBOM: true}).decode(bytes);
  return decoded.includes('\ufffd') ? unsupported('base64 of binary data') : decoded;
}

function dug(values: readonly unknown[]): unknown {
  const [keys, fallback, map] = [values.slice(0, -2), values.at(-2), values.at(-1)];
  if (keys.some((key) => typeof key !== 'string')) wrongType();
  let found = map;
  for (const key of keys as string[]) {
    if (!isMap(found)) return wrongType();
    if (!Object.hasOwn(found, key)) return fallback;
    found = found[key];
  }
  return found;
}

const escaping = (escape: (text: string) => string): TemplateFunction =>
  taking('any...', (allowance, ...values: unknown[]) =>
    escape(values.some(isNil) ? unsupported('an escape of a missing value') : print(values, allowance)),
  );
const HTML: StringMap = {'"': '&#34;', "'": '&#39;', '&': '&amp;', '<': '&lt;', '>': '&gt;', '\0': '\ufffd'};

const OF_GO: Readonly<Record<string, TemplateFunction>> = {
  not: taking('any', (allowance, value: unknown) => !isTrue(value, allowance)),
  eq: taking('any any any...', (_, first: unknown, ...others: unknown[]) =>
    others.some((other) => areEqual(first, other)),
  ),
  ne: taking('any any', (_, a: unknown, b: unknown) => !areEqual(a, b)),
  lt: taking('any any', (_, a: unknown, b: unknown) => orderOf(a, b) < 0),
  le: taking('any any', (_, a: unknown, b: unknown) => orderOf(a, b) <= 0),
  gt: taking('any any', (_, a: unknown, b: unknown) => orderOf(a, b) > 0),
  ge: taking('any any', (_, a: unknown, b: unknown) => orderOf(a, b) >= 0),
  len: taking('any', (allowance, value: unknown) =>
    BigInt((typeof value === 'string' ? utf8(value) : isMap(value) ? keysOf(value, allowance) : listOf(value)).length),
  ),
  index: taking('any any...', (_, holder: unknown, ...keys: unknown[]) => keys.reduce(indexed, holder ?? wrongType())),

  print: taking('any...', (allowance, ...values: unknown[]) => print(values, allowance)),
  println: taking(
    'any...',
    (allowance, ...values: unknown[]) =>
      `${joined(
        values.map((value) => textOf(value, allowance)),
        ' ',
        allowance,
      )}\n`,
  ),
  printf: taking('string any...', (allowance, format: string, ...values: unknown[]) =>
    printf(format, values, allowance),
  ),
  html: escaping((text) => text.replace(/["'&<>\0]/g, (character) => HTML[character] ?? '')),
  js: escaping((text) =>
    ascii(text)
      .replace(/[\\'"]/g, '\\$&')
      .replace(/[<>&=]|[^ -\x7f]/g, (character) => `\\u${hex(character, 4).toUpperCase()}`),
  ),
  urlquery: escaping((text) =>
    Array.from(utf8(text), (byte) => String.fromCharCode(byte))
      .join('')
      .replace(/[^\w.~-]/g, (character) => (character === ' ' ? '+' : `%${hex(character, 2).toUpperCase()}`)),
  ),
  call: taking('any any...', wrongType),
};

const OF_SPRIG: Readonly<Record<string, TemplateFunction>> = {
  default: taking('any any...', (allowance, fallback: unknown, given: unknown) =>
    isTrue(given, allowance) ? given : fallback,
  ),
  empty: taking('any', (allowance, value: unknown) => !isTrue(value, allowance)),
  coalesce: taking('any...', (allowance, ...values: unknown[]) => values.find((value) => isTrue(value, allowance))),
  ternary: taking('any any bool', (_, ifSo: unknown, ifNot: unknown, isSo: boolean) => (isSo ? ifSo : ifNot)),
  fail: taking('string', () => fail('calls fail')),

  lower: taking('string', (_, text: string) => ascii(text).toLowerCase()),
  upper: taking('string', (_, text: string) => ascii(text).toUpperCase()),
  trim: taking('string', (_, text: string) => trimmed(text)),
  trimPrefix: taking('string string', (_, start: string, text: string) =>
    text.startsWith(start) ? text.slice(start.length) : text,
  ),
  trimSuffix: taking('string string', (_, end: string, text: string) =>
    text.endsWith(end) ? text.slice(0, text.length - end.length) : text,
  ),
  trunc: taking('int string', (_, length: bigint, text: string) =>
    length < 0n ? ascii(text).slice(Number(length)) : ascii(text).slice(0, Number(length)),
  ),
  contains: taking('string string', (_, part: string, text: string) => text.includes(part)),
  hasPrefix: taking('string string', (_, start: string, text: string) => text.startsWith(start)),
  hasSuffix: taking('string string', (_, end: string, text: string) => text.endsWith(end)),
  replace: taking('string string string', replaced),
  indent: taking('int string', indented),
  nindent: taking('int string', (allowance, width: bigint, text: string) => `\n${indented(allowance, width, text)}`),
  quote: taking('any...', (allowance, ...values: unknown[]) =>
    joined(textsOf(values, allowance).map(quoted), ' ', allowance),
  ),
  squote: taking('any...', (allowance, ...values: unknown[]) =>
    joined(
      textsOf(values, allowance).map((text) => `'${text}'`),
      ' ',
      allowance,
    ),
  ),
  toString: taking('any', (allowance, value: unknown) => textOf(value, allowance)),
  toJson: taking('any', (allowance, value: unknown) => jsonOf(value, allowance)),
  b64enc: taking('string', (_, text: string) =>
    btoa(Array.from(utf8(text), (byte) => String.fromCharCode(byte)).join('')),
  ),
  b64dec: taking('string', (_, text: string) => fromBase64(text)),
  sha256sum: taking('string', (_, text: string) => bytesToHex(sha256(utf8(text)))),

  list: taking('any...', (_, ...values: unknown[]) => values.map((value) => value ?? null)),
  splitList: taking('string string', (allowance, separator: string, text: string) =>
    Strings.from(split(allowance, separator, text)),
  ),
  join: taking('string any', (allowance, separator: string, list: unknown) =>
    joined(textsOf(list, allowance), separator, allowance),
  ),
  slice: taking('any any...', (_, whole: unknown, ...bounds: unknown[]) => sliced(whole, bounds)),
  first: taking('any', (_, list: unknown) => listOf(list)[0]),
  last: taking('any', (_, list: unknown) => listOf(list).at(-1)),
  has: taking('any any', (allowance, wanted: unknown, list: unknown) =>
    listOf(list ?? []).some((item) => identityOf(item, allowance) === identityOf(wanted, allowance)),
  ),
  uniq: taking('any', (allowance, list: unknown) => uniqueBy(listOf(list), (item) => identityOf(item, allowance))),
  sortAlpha: taking('any', (allowance, list: unknown) => {
    const texts = isList(list) ? textsOf(list, allowance) : [textOf(list, allowance)];
    allowance.spendOnText(sumBy(texts, ({length}) => length));
    if (list instanceof Strings && Object.isFrozen(list))
      unsupported('a list that is sorted while its entries are in use');
    // Go sorts such a list in its place, which shows in every variable that holds it.
    return list instanceof Strings ? list.sort(inGoOrder) : Strings.from(texts.sort(inGoOrder));
  }),
  dict: taking('any...', (allowance, ...values: unknown[]) =>
    Object.fromEntries(
      values.flatMap((key, index) =>
        index % 2 === 0 ? [[textOf(key, allowance), index + 1 < values.length ? (values[index + 1] ?? null) : '']] : [],
      ),
    ),
  ),
  get: taking('map string', (_, map: JsonObject | undefined, key: string) =>
    map && Object.hasOwn(map, key) ? map[key] : '',
  ),
  hasKey: taking('map string', (_, map: JsonObject | undefined, key: string) => Object.hasOwn(map ?? {}, key)),
  dig: taking('any any any any...', (_, ...values: unknown[]) => dug(values)),

  int: taking('any', (_, value: unknown) => toInteger(value)),
  add: arithmetic('any...', (a, b) => a + b),
  sub: arithmetic('any any', (a, b) => a - b),
  mul: arithmetic('any any...', (a, b) => a * b),
  div: arithmetic('any any', (a, b) => (b === 0n ? fail('divides by zero') : a / b)),
  min: arithmetic('any any...', (a, b) => (a < b ? a : b)),
  max: arithmetic('any any...', (a, b) => (a > b ? a : b)),

  semver: taking('string', (_, text: string) => new Semver(text)),
  semverCompare: taking('string string', (allowance, constraints: string, version: string) => {
    allowance.spend(constraints.length);
    return satisfies(constraints, version);
  }),
  regexMatch: taking('string string', (allowance, pattern: string, text: string) => isMatch(pattern, text, allowance)),
  regexFind: taking('string string', (allowance, pattern: string, text: string) =>
    firstMatch(pattern, text, allowance),
  ),
  regexReplaceAll: taking('string string string', (allowance, pattern: string, text: string, replacement: string) =>
    replaceMatches(pattern, text, replacement, allowance),
  ),
};

export function functionNamed(name: string): TemplateFunction | undefined {
  return (entryOf(OF_GO, name) ?? entryOf(OF_SPRIG, name)) as TemplateFunction | undefined;
}

const FITS: Readonly<Record<Parameter, (value: unknown) => boolean>> = {
  string: (value) => typeof value === 'string',
  int: (value) => typeof value === 'bigint',
  bool: (value) => typeof value === 'boolean',
  map: (value) => isMap(value) || value === undefined,
  any: () => true,
  'any...': () => true,
};

export function callFunction(
  {parameters, run}: TemplateFunction,
  values: readonly unknown[],
  allowance: Allowance,
): unknown {
  const isOpen = parameters.at(-1) === 'any...';
  if (isOpen ? values.length < parameters.length - 1 : values.length !== parameters.length)
    fail('gives a function too many or too few values');
  if (!parameters.every((type, index) => FITS[type](values[index]))) wrongType();
  const spendOn = (value: unknown): void =>
    allowance.spendOnText(typeof value === 'string' || isList(value) ? value.length : 0);
  values.forEach(spendOn);
  const result = run(allowance, ...(values as never[]));
  spendOn(result);
  return result;
}
