import cliTruncate from 'cli-truncate';
import wrapAnsi from 'wrap-ansi';
import {safe} from '../output/safe-text.js';
import {displayWidth, padded} from '../output/table.js';

export function clip(text: string, width: number, position: 'start' | 'middle' | 'end' = 'end'): string {
  return displayWidth(text) <= width ? text : cliTruncate(text, Math.max(width, 1), {position});
}

export function fit(text: string, width: number): string {
  return padded(clip(text, width), width);
}

export function wrap(text: string, width: number, indent = ''): string[] {
  const lines = wrapAnsi(text, Math.max(width - indent.length, 10), {hard: true}).split('\n');
  return lines.map((line, index) => (index > 0 ? indent + line : line));
}

/** Cuts names to a width at the place that leaves the most of them distinct. */
export function shortener(names: readonly string[], width: number): (name: string) => string {
  const long = names.map(safe).filter((name) => displayWidth(name) > width);
  const [first = ''] = long;
  let shared = 0;
  while (shared < first.length && long.every((name) => name[shared] === first[shared])) shared++;
  // Names that share both a long start and a long end differ right after the start.
  const around = (name: string): string => clip(`…${name.slice(Math.max(shared - 3, 0))}`, width);
  const positions = width < 12 ? (['start', 'middle'] as const) : (['middle', 'start'] as const);
  const cuts = [
    ...positions.map(
      (position) =>
        (name: string): string =>
          clip(name, width, position),
    ),
    around,
  ];
  let [best, most] = [around, -1];
  for (const cut of cuts) {
    const distinct = new Set(long.map(cut)).size;
    if (distinct > most) [best, most] = [cut, distinct];
    if (distinct === long.length) break;
  }
  return (name) => (displayWidth(safe(name)) > width ? best(safe(name)) : safe(name));
}

export function rule(label: string, width: number): string {
  const start = clip(label ? `── ${label} ` : '', width);
  return start + '─'.repeat(Math.max(width - displayWidth(start), 0));
}
