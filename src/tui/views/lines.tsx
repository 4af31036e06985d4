import {Box, Text} from 'ink';
import type {ReactElement} from 'react';
import type {Style} from '../../output/style.js';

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
