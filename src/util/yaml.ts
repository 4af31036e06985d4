import {CORE_SCHEMA, loadAll, Type, YAMLException, type LoadOptions} from 'js-yaml';
import * as yaml from 'js-yaml';

const ENCODINGS_BY_MARK: Readonly<Record<string, string>> = {'255,254': 'utf-16le', '254,255': 'utf-16be'};

/** UTF-8, or UTF-16 with a byte order mark as PowerShell writes it. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(ENCODINGS_BY_MARK[bytes.subarray(0, 2).join()]).decode(bytes);
}

/** Says where and why, but unlike js-yaml never quotes the text: it may hold a credential. */
export class YamlError extends Error {
  readonly problem: 'too-deep' | 'repeated-key' | 'syntax';

  constructor({reason, mark}: YAMLException) {
    const line = ((mark as {line: number} | undefined)?.line ?? 0) + 1;
    // Whatever js-yaml quotes comes after a colon, a quotation mark or the start of a tag.
    super(`${reason.replace(/ ?[^\w ,;'()-].*/s, '')} at line ${line}`);
    // js-yaml has no error codes.
    this.problem = reason.includes('maxDepth')
      ? 'too-deep'
      : reason.startsWith('duplicated')
        ? 'repeated-key'
        : 'syntax';
  }
}

/** Times stay strings, as in JSON. */
const SCHEMA = CORE_SCHEMA.extend({implicit: [(yaml as unknown as {types: {merge: Type}}).types.merge]});

export function parseYaml(text: string, options: LoadOptions = {schema: SCHEMA}): unknown[] {
  try {
    return loadAll(text, null, options);
  } catch (error) {
    throw error instanceof YAMLException ? new YamlError(error) : error;
  }
}

const OLD_BOOLEANS = new Type('tag:yaml.org,2002:bool', {
  kind: 'scalar',
  resolve: (word: string) =>
    /^([yYnN]|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|[Tt]rue|TRUE|[Ff]alse|FALSE)$/.test(word),
  construct: (word: string) => /^(y|t|on)/i.test(word),
});

/** Go drops every underscore, and reads a leading 0 as octal. */
function goNumber(word: string): number | undefined {
  if (/^[-+]?\.(inf|Inf|INF)$|^\.(nan|NaN|NAN)$/.test(word)) return NaN;
  const [, sign, digits = ''] = /^([-+]?)(.*)$/s.exec(/^[-+\d]/.test(word) ? word.replaceAll('_', '') : word) ?? [];
  if (!/^(0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?)$/.test(digits)) return undefined;
  const size = Number(digits.replace(/^0(?=[0-7]+$)/, '0o'));
  return Number.isFinite(size) ? (sign === '-' ? 0 - size : size) : undefined;
}

const GO_NUMBERS = ['int', 'float'].map(
  (tag) =>
    new Type(`tag:yaml.org,2002:${tag}`, {
      kind: 'scalar',
      resolve: (word: string | null) => goNumber(word ?? '') !== undefined,
      construct: goNumber,
    }),
);

const GO_SCHEMA = SCHEMA.extend({implicit: [OLD_BOOLEANS, ...GO_NUMBERS]});

/** As kubectl and the controllers read YAML: `yes` is true, `010` is 8, and of a repeated key the last counts. */
export function parseGoYaml(text: string): unknown[] {
  return parseYaml(text, {schema: GO_SCHEMA, json: true});
}
