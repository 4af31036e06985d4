import {dump} from 'js-yaml';

/** Control characters, line separators and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const UNSAFE_IN_DOCUMENTS = /(?![\n\t])[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const NAMED: Readonly<Record<string, string>> = {'\n': '\\n', '\r': '\\r', '\t': '\\t'};

const unicodeEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line that cannot drive a terminal. Everything from a cluster, a file or a user passes through here. */
export function safe(text: string): string {
  return text.replace(UNSAFE, (character) => NAMED[character] ?? unicodeEscape(character));
}

function hasUnsafe(text: string): boolean {
  return text.search(UNSAFE_IN_DOCUMENTS) >= 0;
}

/** For JSON and double-quoted YAML, where an escape means the same as the character. */
function escapeInDocument(document: string): string {
  return document.replace(UNSAFE_IN_DOCUMENTS, unicodeEscape);
}

export function serialised(value: unknown, format: 'json' | 'yaml'): string {
  if (format === 'json') return escapeInDocument(JSON.stringify(value, null, 2));
  const options = {noRefs: true, lineWidth: -1, quotingType: '"'} as const;
  const plain = dump(value, options);
  return (hasUnsafe(plain) ? escapeInDocument(dump(value, {...options, forceQuotes: true})) : plain).trimEnd();
}
