import {safe} from '../../output/safe-text.js';
import type {Paint} from '../../output/style.js';
import {sumBy} from '../../util/collections.js';
import {fit} from '../text.js';

export interface GridColumn<Row> {
  readonly header: string;
  /** 0 hides the column. */
  readonly width: number;
  readonly cell: (row: Row) => string | number | null | undefined;
  readonly paint?: (row: Row) => Paint | undefined;
}

const GAP = 2;

export function spanOf(columns: readonly {readonly width: number}[]): number {
  return sumBy(columns, ({width}) => (width > 0 ? width + GAP : 0));
}

/** Unlike a printed table, a grid keeps its widths while it scrolls, and cuts what does not fit. */
export function gridLine<Row>(columns: readonly GridColumn<Row>[], row?: Row): string {
  const cells = columns
    .filter(({width}) => width > 0)
    .map(({header, width, cell, paint}) =>
      row === undefined ? fit(header, width) : (paint?.(row) ?? String)(fit(safe(String(cell(row) ?? '-')), width)),
    );
  return cells.join(' '.repeat(GAP));
}
