/** Versions and constraints as sprig reads them. Its library differs from npm's, and has changed between releases. */

import {compareText, countWhere} from '../util/collections.js';
import {fail, unsupported} from './limits.js';

const NUMBER = String.raw`(0|[1-9]\d{0,14})`;
const SUFFIX = String.raw`(?:-([\da-zA-Z.-]+))?(?:\+([\da-zA-Z.-]+))?`;
const VERSION = new RegExp(String.raw`^v?${NUMBER}(?:\.${NUMBER})?(?:\.${NUMBER})?${SUFFIX}$`);
const CONSTRAINT = /^(!=|>=|<=|[=<>~^]?)(v?[\d.]*\d)(?:\.[xX*]){0,2}(-[\da-zA-Z.-]+)?(?:\+[\da-zA-Z.-]+)?$/;
const MAX_LENGTH = 256;

export class Semver {
  readonly numbers: readonly number[];
  /** How many of the three numbers were written. */
  readonly stated: number;
  readonly prerelease: string;
  readonly metadata: string;

  constructor(readonly original: string) {
    const [whole, major, minor, patch, prerelease = '', metadata = ''] =
      (original.length <= MAX_LENGTH && VERSION.exec(original)) || [];
    if (!/^v?\d/.test(original)) fail('reads a version that is none');
    const isOdd =
      [prerelease, metadata].some((part) => /^\.|\.\.|\.$/.test(part)) ||
      /(^|\.)(0\d+|\d{16,}|-\d+)(\.|$)/.test(prerelease);
    if (!whole || isOdd) unsupported('a version in a rare form');
    this.numbers = [major, minor, patch].map((part) => Number(part ?? 0));
    this.stated = countWhere([major, minor, patch], (part) => part !== undefined);
    [this.prerelease, this.metadata] = [prerelease, metadata];
  }

  get text(): string {
    return this.numbers.join('.') + (this.prerelease && `-${this.prerelease}`) + (this.metadata && `+${this.metadata}`);
  }

  /** By the first so many numbers alone. */
  compareNumbers(other: Semver, count: number): number {
    return this.numbers.slice(0, count).reduce((order, part, index) => order || part - (other.numbers[index] ?? 0), 0);
  }

  compare(other: Semver): number {
    return this.compareNumbers(other, 3) || comparePrereleases(this.prerelease, other.prerelease);
  }
}

function comparePrereleases(a: string, b: string): number {
  if (!a || !b) return Number(!a) - Number(!b);
  const [first, second] = [a.split('.'), b.split('.')];
  const sortable = (word: string | undefined = ''): string =>
    /^\d+$/.test(word) ? `0${word.padStart(16, '0')}` : word && `1${word}`;
  return (first.length > second.length ? first : second).reduce(
    (order, _, index) => order || compareText(sortable(first[index]), sortable(second[index])),
    0,
  );
}

function holds(operator: string, bound: Semver, version: Semver): boolean {
  const order = version.compare(bound);
  const {stated} = bound;
  const isPartial = stated < 3;
  const bySeries = isPartial ? version.compareNumbers(bound, stated) : order;
  const isRare =
    operator === '!='
      ? isPartial && Boolean(bound.prerelease || version.prerelease)
      : /[~^]/.test(operator) && bound.numbers[0] === 0;
  if (isRare) unsupported('a constraint in a rare form');
  if (operator === '>=') return order >= 0;
  if (operator === '<') return order < 0;
  if (operator === '>') return bySeries > 0;
  if (operator === '<=') return bySeries <= 0;
  if (operator === '!=') return bySeries !== 0;
  const fixed = operator === '^' ? 1 : operator === '~' ? Math.min(stated, 2) : undefined;
  return order >= 0 && (fixed ? version.compareNumbers(bound, fixed) : bySeries) === 0;
}

export function satisfies(constraints: string, text: string): boolean {
  if (constraints.length > MAX_LENGTH) unsupported('a constraint in a rare form');
  const alternatives = constraints.split('||').map((all) =>
    all
      .replace(/^ +| +$/g, '')
      .replace(/([=<>~^]) +(?=[v\d])/g, '$1')
      .split(/ *, *| +/)
      .map((one) => {
        const [, operator = '', numbers, prerelease = ''] = CONSTRAINT.exec(one) ?? [];
        const isPlain = numbers !== undefined && one.replace(/[-+].*/, '').split('.').length <= 3;
        return {
          operator,
          bound: isPlain ? new Semver(numbers + prerelease) : unsupported('a constraint in a rare form'),
        };
      }),
  );
  const version = new Semver(text);
  return alternatives.some((all) => {
    const admitting = countWhere(all, ({bound}) => !version.prerelease || bound.prerelease !== '');
    if (admitting === 0 || !all.every(({operator, bound}) => holds(operator, bound, version))) return false;
    return admitting === all.length || unsupported('constraints that only some releases apply to a pre-release');
  });
}
