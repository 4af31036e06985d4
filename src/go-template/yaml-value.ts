/** Reads the text that a template gives, as Cluster API does before it uses it. */

import {parseGoYaml, YamlError} from '../util/yaml.js';
import {Allowance, checkNesting, NotRendered, unsupported} from './limits.js';

/** Go takes some of these for line breaks, and refuses the others. */
const RARE_CHARACTER = /[^\t\n\r -~\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;

/** Go has no key for a null, a list or a map, and writes a float in its own way. */
const RARE_KEY = /^(null|\[object Object\]|NaN|-?\d{7,}|-?\d+\.\d{5,}|[\d.]+e.\d+)$/;
const LIST_AS_KEY = /^[ ?-]{0,200}\[[^\n]{0,200}\] ?:(\s|$)/m;

function check(value: unknown, depth: number, seen: Set<unknown>): void {
  checkNesting(depth);
  if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) unsupported('a very large number');
  if (typeof value !== 'object' || value === null) return;
  // An alias can stand for far more than its text.
  if (seen.has(value)) unsupported('a rare form of YAML');
  seen.add(value);
  if (!Array.isArray(value) && Object.keys(value).some((key) => RARE_KEY.test(key))) unsupported('a rare form of YAML');
  for (const child of Object.values(value)) check(child, depth + 1, seen);
}

export function valueOfYaml(text: string, allowance: Allowance): unknown {
  allowance.spendOnText(text.length);
  try {
    const [value = null, another] = parseGoYaml(text);
    check(value, 0, new Set());
    // Go does not know this escape, so it has to come out as it went in.
    const escapesSlash = text.includes('\\/') && !JSON.stringify(value).includes('\\\\/');
    if (another !== undefined || escapesSlash || RARE_CHARACTER.test(text) || LIST_AS_KEY.test(text))
      unsupported('a rare form of YAML');
    return value;
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new NotRendered('gives a text that does not seem to be YAML, which would stall the topology');
  }
}
