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

/** As kubectl reads its own files: `yes` is true, and of a repeated key the last counts. */
export function parseGoYaml(text: string): unknown[] {
  return parseYaml(text, {schema: SCHEMA.extend({implicit: [OLD_BOOLEANS]}), json: true});
}
