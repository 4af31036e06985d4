type Named = string | {readonly name: string};

const MAX_LISTED = 5;

/** `a, b and c`, cut short for long lists. The JSON has them all. */
export function listed(items: readonly Named[], conjunction: 'and' | 'or' = 'and'): string {
  const names = items.slice(0, MAX_LISTED).map((item) => (typeof item === 'string' ? item : item.name));
  if (items.length > MAX_LISTED) names.splice(-1, 1, `${items.length - MAX_LISTED + 1} more`);
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} ${conjunction} ${names.at(-1) ?? ''}` : names.join('');
}

/** The items, followed by the verb that agrees with their number. */
export function listedWith(items: readonly Named[], singular: string, plural: string): string {
  return `${listed(items)} ${items.length === 1 ? singular : plural}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
] as const;

/** The largest unit of which there are at least two, much as kubectl shows ages. */
export function age(milliseconds: number): string {
  const seconds = Math.max(milliseconds, 0) / 1000;
  const [unit, size] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ['s', 1];
  return `${Math.floor(seconds / size)}${unit}`;
}

export function inNamespaces(namespaces: readonly string[]): string {
  const distinct = [...new Set(namespaces)];
  return `in namespace${distinct.length > 1 ? 's' : ''} ${listed(distinct)}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
