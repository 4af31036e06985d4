import stringWidth from 'string-width';
import {sumBy} from '../util/collections.js';
import {folded, isPlainAscii} from './prose.js';
import {safe} from './safe-text.js';
import type {Paint, Style} from './style.js';

export interface Column<Row> {
  readonly header: string;
  readonly cell: (row: Row) => string | number | null | undefined;
  readonly paint?: (row: Row) => Paint | undefined;
  readonly isShown?: boolean;
}

export interface TableOptions extends Style {
  readonly isWide: boolean;
  readonly hasHeaders: boolean;
}

/** A last column that has less room than this is not wrapped. */
const MIN_TEXT_WIDTH = 24;

export function displayWidth(text: string): number {
  return isPlainAscii(text) ? text.length : stringWidth(text);
}

export function widest(texts: readonly string[]): number {
  return texts.reduce((width, text) => Math.max(width, displayWidth(text)), 0);
}

export function padded(text: string, width: number): string {
  return text + ' '.repeat(Math.max(width - displayWidth(text), 0));
}

export function table<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  {hasHeaders, isWide, colours, width}: TableOptions,
  isForPeople = hasHeaders,
): string {
  const shown = columns.filter(({isShown = true}) => isShown);
  const body = rows.map((row) =>
    shown.map(({cell, paint}) => (paint?.(row) ?? String)(safe(String(cell(row) ?? '-')))),
  );
  const headers = hasHeaders ? [shown.map(({header}) => colours.bold(header))] : [];
  const lines = [...headers, ...body];
  const widths = shown.map((_, column) => widest(lines.map((cells) => cells[column] ?? '')));
  const margin = sumBy(widths.slice(0, -1), (one) => one + 2);
  const room = isForPeople && !isWide && width - margin >= MIN_TEXT_WIDTH ? width - margin : Infinity;
  const fitted = (cell: string): string =>
    room === Infinity ? cell : folded(cell, room).join(`\n${' '.repeat(margin)}`);
  return lines
    .map((cells) =>
      cells
        .map((cell, column) => (column === shown.length - 1 ? fitted(cell) : padded(cell, widths[column] ?? 0)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
