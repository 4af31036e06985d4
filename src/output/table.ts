import stringWidth from 'string-width';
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

const PLAIN_ASCII = /^[ -~]*$/;

export function displayWidth(text: string): number {
  return PLAIN_ASCII.test(text) ? text.length : stringWidth(text);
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
  {hasHeaders, colours}: TableOptions,
): string {
  const shown = columns.filter(({isShown = true}) => isShown);
  const body = rows.map((row) =>
    shown.map(({cell, paint}) => (paint?.(row) ?? String)(safe(String(cell(row) ?? '-')))),
  );
  const headers = hasHeaders ? [shown.map(({header}) => colours.bold(header))] : [];
  const lines = [...headers, ...body];
  const widths = shown.map((_, column) => widest(lines.map((cells) => cells[column] ?? '')));
  return lines
    .map((cells) =>
      cells
        .map((cell, column) => padded(cell, widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
