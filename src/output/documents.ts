import {dump} from 'js-yaml';
import {escapeInDocument, hasUnsafe} from './safe-text.js';

export function serialised(value: unknown, format: 'json' | 'yaml'): string {
  if (format === 'json') return escapeInDocument(JSON.stringify(value, null, 2));
  const options = {noRefs: true, lineWidth: -1, quotingType: '"'} as const;
  const plain = dump(value, options);
  return (hasUnsafe(plain) ? escapeInDocument(dump(value, {...options, forceQuotes: true})) : plain).trimEnd();
}
