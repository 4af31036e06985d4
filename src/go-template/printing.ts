/** How Go writes a value: with `fmt`, as a quoted string, and as JSON. */

import {sumBy} from '../util/collections.js';
import type {StringMap} from '../util/json.js';
import {Allowance, checkNesting, unsupported} from './limits.js';
import {Semver} from './semver.js';
import {integerOf, isList, isMap, isNil, scalarType, sortedEntries} from './values.js';

export function joined(parts: readonly string[], separator: string, allowance: Allowance): string {
  allowance.spendOnText(sumBy(parts, ({length}) => length + separator.length));
  return parts.join(separator);
}

function floatText(value: number): string {
  if (Object.is(value, -0)) return '-0';
  const [digits = '', exponent = ''] = value.toExponential().split('e');
  const isPlain = Number(exponent) >= -4 && Number(exponent) < 6;
  return isPlain ? String(value) : `${digits}e${exponent.charAt(0)}${exponent.slice(1).padStart(2, '0')}`;
}

/** The verb `%v`. */
export function textOf(value: unknown, allowance: Allowance, depth = 0): string {
  checkNesting(depth);
  allowance.spend();
  const inner = (item: unknown): string => textOf(item, allowance, depth + 1);
  if (isNil(value)) return '<nil>';
  if (typeof value === 'number') return floatText(value);
  if (value instanceof Semver) return value.text;
  if (isList(value)) return `[${joined(value.map(inner), ' ', allowance)}]`;
  if (!isMap(value)) return String(integerOf(value) ?? (value as string | boolean));
  return `map[${joined(
    sortedEntries(value, allowance).map(([key, item]) => `${key}:${inner(item)}`),
    ' ',
    allowance,
  )}]`;
}

export function hex(character: string, digits: number): string {
  return (character.codePointAt(0) ?? 0).toString(16).padStart(digits, '0');
}

const NAMED: StringMap = {
  '\x07': 'a',
  '\b': 'b',
  '\f': 'f',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\v': 'v',
  '\\': '\\',
  '"': '"',
};

export function quoted(text: string): string {
  const escape = (character: string): string => {
    if (/\p{Cs}|\p{Cn}/u.test(character)) unsupported('a character that Unicode does not have');
    return (
      NAMED[character] ??
      (character <= '\x7f'
        ? `x${hex(character, 2)}`
        : character.length > 1
          ? `U${hex(character, 8)}`
          : `u${hex(character, 4)}`)
    );
  };
  return `"${text.replace(/["\\]|[^ \p{L}\p{M}\p{N}\p{P}\p{S}]/gu, (character) => `\\${escape(character)}`)}"`;
}

export function jsonOf(value: unknown, allowance: Allowance, depth = 0): string {
  checkNesting(depth);
  allowance.spend();
  const inner = (item: unknown): string => jsonOf(item, allowance, depth + 1);
  if (isNil(value)) return 'null';
  if (value instanceof Semver) return inner(value.text);
  if (isList(value)) return `[${joined(value.map(inner), ',', allowance)}]`;
  if (isMap(value))
    return `{${joined(
      sortedEntries(value, allowance).map(([key, item]) => `${inner(key)}:${inner(item)}`),
      ',',
      allowance,
    )}}`;
  if (typeof value !== 'string')
    return Object.is(value, -0) ? '-0' : String(integerOf(value) ?? (value as number | boolean));
  allowance.spendOnText(value.length);
  // Go 1.22 changed how it writes these two.
  if (/[\b\f]/.test(value)) unsupported('JSON of a control character');
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, (character) => `\\u${hex(character, 4)}`);
}

/** A space stands between two operands unless one is a string. */
export function print(values: readonly unknown[], allowance: Allowance): string {
  const isSpaced = (index: number): boolean =>
    index > 0 && typeof values[index] !== 'string' && typeof values[index - 1] !== 'string';
  return joined(
    values.map((value, index) => (isSpaced(index) ? ' ' : '') + textOf(value, allowance)),
    '',
    allowance,
  );
}

function withVerb(verb: string, value: unknown, allowance: Allowance): string {
  const [type, integer] = [scalarType(value), integerOf(value)];
  const [, zero, width] = /^(0?)([1-9]\d?)d$/.exec(verb) ?? [];
  if (width && integer !== undefined && integer >= 0n) return String(integer).padStart(Number(width), zero || ' ');
  const [isFixed, places = '6'] = /^(?:\.(\d))?f$/.exec(verb) ?? [];
  // Go rounds a tie to the even digit.
  const isTie = typeof value === 'number' && Math.abs(value * 2 ** (Number(places) + 1)) % 2 === 1;
  if (isFixed && typeof value === 'number' && value >= 0 && value < 1e15 && !isTie && !Object.is(value, -0))
    return value.toFixed(Number(places));
  if (verb === 'v') return textOf(value, allowance);
  if (!/^[sqdt]$/.test(verb) || (!type && !isNil(value)) || (verb === 'q' && integer !== undefined))
    unsupported('a verb of printf');
  const text = textOf(value, allowance);
  const fits = verb === 'd' ? integer !== undefined : type === (verb === 't' ? 'bool' : 'string');
  if (!fits) return `%!${verb}(${type ? `${type}=` : ''}${text})`;
  return verb === 'q' ? quoted(text) : text;
}

export function printf(format: string, values: readonly unknown[], allowance: Allowance): string {
  let used = 0;
  const parts = format.split(/(%[\d.]{0,9}[^]?)/).map((part, index) => {
    if (index % 2 === 0) return part;
    const text = part === '%%' ? '%' : withVerb(part.slice(1), values[used++], allowance);
    allowance.spendOnText(text.length);
    return text;
  });
  return used === values.length ? joined(parts, '', allowance) : unsupported('printf with too many or too few values');
}
