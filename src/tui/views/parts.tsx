/** What the screens are built from: a block of lines, a grid, and scrolling. */
import {Box, Text} from 'ink';
import type {ReactElement} from 'react';
import type {Style} from '../../output/style.js';
import {safe} from '../../output/safe-text.js';
import type {Paint} from '../../output/style.js';
import {sumBy} from '../../util/collections.js';
import {fit} from '../text.js';
import {useState} from 'react';

export interface Area {
  readonly width: number;
  readonly height: number;
  readonly colours: Style['colours'];
}

/** Lines that already fit, in a box of a fixed height. One text node, as Ink lays out every node on every frame. */
export function Lines({lines, height}: {readonly lines: readonly string[]; readonly height: number}): ReactElement {
  return (
    <Box height={height} flexShrink={0}>
      <Text>{lines.slice(0, height).join('\n')}</Text>
    </Box>
  );
}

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

/** The first visible row, moved no more than it takes to keep the cursor in view. */
export function useScroll(cursor: number, height: number, count: number): number {
  const [previous, setPrevious] = useState(0);
  const top = Math.max(Math.min(Math.max(previous, cursor - height + 1), cursor, count - height), 0);
  // React's way to derive state from the last render: it renders again before anything is drawn.
  if (top !== previous) setPrevious(top);
  return top;
}
