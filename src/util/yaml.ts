import {legacyHookDecode} from '@exodus/bytes/encoding-lite.js';
import {CORE_SCHEMA, loadAll, YAMLException, type Type} from 'js-yaml';
import * as yaml from 'js-yaml';

/** UTF-8, or UTF-16 with a byte order mark as PowerShell writes it. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** Says where and why, but unlike js-yaml never quotes the text: it may hold a credential. */
export class YamlError extends Error {
  readonly problem: 'too-deep' | 'repeated-key' | 'syntax';

  constructor({reason, mark}: YAMLException) {
    const line = ((mark as {line: number} | undefined)?.line ?? 0) + 1;
    super(`${reason.replace(/ ["!<].*/s, '')} at line ${line}`);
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

export function parseYaml(text: string): unknown[] {
  try {
    return loadAll(text, null, {schema: SCHEMA});
  } catch (error) {
    throw error instanceof YAMLException ? new YamlError(error) : error;
  }
}
