/** Regular expressions, by a port of Go's own engine. A search takes no longer than the program's size times the text's length. */

import {RE2JS, RE2JSException} from 're2js';
import {Allowance, fail, OverLimit, unsupported} from './limits.js';
import {joined} from './printing.js';
import {ascii, entryOf} from './values.js';

const MAX_PATTERN = 1000;
const STATES_PER_STEP = 16;

/** Undefined if the pattern is not valid. */
function compiled(pattern: string, allowance: Allowance): RE2JS | undefined {
  if (pattern.length > MAX_PATTERN)
    throw new OverLimit(`has a pattern of more than ${MAX_PATTERN} characters, which is the limit`);
  // The first two depend on the release of Go. The last can take long to compile.
  if (/\(\?<|\\[pPC]|\{\d{3}[^]*\{\d{2}|,\d{3}[^]*\{\d/.test(pattern)) unsupported('a rare kind of pattern');
  try {
    const program = RE2JS.compile(ascii(pattern));
    allowance.spend(pattern.length + program.programSize());
    return program;
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return undefined;
  }
}

function spendOnSearch(program: RE2JS, length: number, allowance: Allowance): void {
  allowance.spend(1 + (program.programSize() * length) / STATES_PER_STEP);
}

/** sprig takes a pattern that is not valid to match nothing. */
export function isMatch(pattern: string, text: string, allowance: Allowance): boolean {
  const program = compiled(pattern, allowance);
  if (program) spendOnSearch(program, text.length, allowance);
  return program?.matcher(text).find() ?? false;
}

export function firstMatch(pattern: string, text: string, allowance: Allowance): string {
  const program = compiled(pattern, allowance) ?? fail('has a pattern that is not valid');
  spendOnSearch(program, text.length, allowance);
  const matcher = program.matcher(text);
  return matcher.find() ? (matcher.group() ?? '') : '';
}

export function replaceMatches(pattern: string, text: string, replacement: string, allowance: Allowance): string {
  const program = compiled(pattern, allowance) ?? fail('has a pattern that is not valid');
  const [matcher, names] = [program.matcher(ascii(text)), program.namedGroups()];
  const group = (name: string): string => {
    const index = /^(0|[1-9]\d{0,7})$/.test(name) ? Number(name) : entryOf(names, name);
    const found = typeof index === 'number' && index <= program.groupCount() ? (matcher.group(index) ?? '') : '';
    allowance.spendOnText(found.length);
    return found;
  };
  const parts: string[] = [];
  let copied = 0;
  for (let from = 0; from <= text.length; from = Math.max(copied, from + 1)) {
    spendOnSearch(program, text.length - from, allowance);
    if (!matcher.find(from)) break;
    const [start, end] = [matcher.start(), matcher.end()];
    parts.push(text.slice(copied, start));
    allowance.spendOnText(replacement.length);
    // An empty match right after another is not replaced.
    if (end > copied || start === 0)
      parts.push(
        ascii(replacement).replace(/\$(?:\$|(\w+)|\{(\w+)\})/g, (_, bare?: string, braced?: string) =>
          (bare ?? braced) ? group(bare ?? braced ?? '') : '$',
        ),
      );
    copied = end;
  }
  return joined([...parts, text.slice(copied)], '', allowance);
}
