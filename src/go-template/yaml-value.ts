/** Reads the text that a template gives, as Cluster API does before it uses it. */

import {parseGoYaml, YamlError} from '../util/yaml.js';
import {Allowance, checkNesting, NotRendered, unsupported} from './limits.js';

/** Go takes some of these for line breaks, and refuses the others. */
const RARE_CHARACTER = /[^\t\n\r -~\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;

function check(value: unknown, depth: number, seen: Set<unknown>): void {
  checkNesting(depth);
  if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) unsupported('a very large number');
  if (typeof value !== 'object' || value === null) return;
  // An alias can stand for far more than its text.
  if (seen.has(value)) unsupported('a rare form of YAML');
  seen.add(value);
  // Go has no key for a null, a list or a map.
  if (Object.keys(value).some((key) => key === 'null' || key === '[object Object]')) unsupported('a rare form of YAML');
  for (const child of Object.values(value)) check(child, depth + 1, seen);
}

export function valueOfYaml(text: string, allowance: Allowance): unknown {
  allowance.spendOnText(text.length);
  try {
    const [value = null, another] = parseGoYaml(text);
    if (another !== undefined || RARE_CHARACTER.test(text)) unsupported('a rare form of YAML');
    check(value, 0, new Set());
    return value;
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new NotRendered('gives a text that the plugin cannot read as YAML');
  }
}
