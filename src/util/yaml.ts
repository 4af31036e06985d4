import {legacyHookDecode} from '@exodus/bytes/encoding-lite.js';
import {CORE_SCHEMA, loadAll, YAMLException, type Type} from 'js-yaml';
import * as yaml from 'js-yaml';

/** UTF-8, or UTF-16 with a byte order mark as PowerShell writes it. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** Says where and why, but unlike js-yaml never quotes the text: it may hold a credential. */
export class YamlError extends Error {}

/** Times stay strings, as in JSON. */
const SCHEMA = CORE_SCHEMA.extend({implicit: [(yaml as unknown as {types: {merge: Type}}).types.merge]});

export function parseYaml(text: string): unknown[] {
  try {
    return loadAll(text, null, {schema: SCHEMA});
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = (error.mark as {line: number} | undefined)?.line ?? 0;
    throw new YamlError(`${error.reason.replace(/ ["!<].*/s, '')} at line ${line + 1}`);
  }
}
