import {Box, useInput, useStdout, type Key} from 'ink';
import {useEffect, useState, useSyncExternalStore, type ReactElement} from 'react';
import type {Style} from '../../output/style.js';
import type {Store} from '../store.js';
import {rankingOf} from '../lists.js';
import {rule} from '../text.js';
import {headerLine, hintLine, statusLine} from './chrome.js';
import {GroupsScreen} from './groups-screen.js';
import {Lines, type Area} from './parts.js';
import {overlayText} from './overlay-text.js';
import {RankingScreen} from './ranking-screen.js';

const SMALLEST = {columns: 50, rows: 16};

const NAMED_KEYS: Partial<Record<keyof Key, string>> = {
  upArrow: '<up>',
  downArrow: '<down>',
  pageUp: '<page-up>',
  pageDown: '<page-down>',
  home: '<home>',
  end: '<end>',
  return: '<enter>',
  escape: '<escape>',
  backspace: '<backspace>',
  delete: '<backspace>',
};

const CONTROL_KEYS: Readonly<Record<string, string>> = {
  '\r': '<enter>',
  '\n': '<enter>',
  '\u007F': '<backspace>',
  '\u0003': '<ctrl-c>',
};

/** Fast typing and pastes arrive as one piece of input. */
function keysIn(input: string, key: Key): string[] {
  const named = Object.entries(NAMED_KEYS).find(([flag]) => key[flag as keyof Key]);
  if (named) return [named[1]];
  if (key.ctrl || key.meta) return key.ctrl && input === 'c' ? ['<ctrl-c>'] : [];
  return [...input].map((character) => CONTROL_KEYS[character] ?? character).filter((one) => one >= ' ');
}

function useSize(): {columns: number; rows: number} {
  const {stdout} = useStdout();
  const measure = (): {columns: number; rows: number} => ({columns: stdout.columns || 80, rows: stdout.rows || 24});
  const [size, setSize] = useState(measure);
  useEffect(() => {
    const resize = (): void => setSize(measure());
    stdout.on('resize', resize);
    return () => void stdout.off('resize', resize);
  }, [stdout]);
  return size;
}

export function App({store, colours}: {readonly store: Store; readonly colours: Style['colours']}): ReactElement {
  const state = useSyncExternalStore(store.subscribe, () => store.state);
  const {columns, rows} = useSize();
  const isTooSmall = columns < SMALLEST.columns || rows < SMALLEST.rows;
  // The last row stays empty. If it is used, Ink clears the whole terminal for every frame.
  const area: Area = {width: columns, height: rows - 4, colours};
  const overlay = state.overlay && !isTooSmall ? overlayText(state.overlay, state, store.backend, area) : undefined;
  const viewport = {
    pageSize: Math.floor(area.height / 2),
    overlayOverflow: Math.max((overlay?.lines.length ?? 0) - (area.height - 1), 0),
  };
  useInput((input, key) => {
    // What cannot be seen must not be confirmed.
    for (const one of keysIn(input, key))
      if (!isTooSmall || one === 'q' || one === '<ctrl-c>') store.press(one, viewport);
  });
  useEffect(() => store.shown());
  if (isTooSmall) return <Lines height={2} lines={[`Needs ${SMALLEST.columns}x${SMALLEST.rows}.`, 'q quits.']} />;

  const ranking = rankingOf(state);
  const screen = ranking ? (
    <RankingScreen state={state} ranking={ranking} area={area} />
  ) : (
    <GroupsScreen state={state} area={area} />
  );
  const overlayLines = overlay && [
    colours.bold(rule(overlay.title, columns)),
    ...overlay.lines.slice(Math.min(state.overlayTop, viewport.overlayOverflow)),
  ];
  return (
    <Box flexDirection="column" width={columns}>
      <Lines height={1} lines={[headerLine(store, area)]} />
      {overlayLines ? <Lines height={area.height} lines={overlayLines} /> : screen}
      <Lines height={2} lines={[statusLine(store, area) || ' ', hintLine(store, area, viewport)]} />
    </Box>
  );
}
