import picocolors from 'picocolors';
import type {Fate} from '../model/fates.js';
import type {Severity} from '../model/findings.js';
import type {UserFlags} from './suggestions.js';

export type Paint = (text: string) => string;

/** How text is shown to this user, on one stream. */
export interface Style {
  /** What the commands in it repeat. */
  readonly flags: UserFlags;
  readonly colours: ReturnType<typeof picocolors.createColors>;
  /** Prose, commands and a table's last column are wrapped to this. */
  readonly width: number;
  /** For --no-headers: each finding stands alone, on one line. */
  readonly isForScript?: boolean;
}

export interface Stream {
  readonly isTTY?: boolean;
  readonly columns?: number;
}

/** Longer lines are hard to read, in a log as on a terminal. */
const MAX_WIDTH = 100;

export function forScript(style: Style): Style {
  return {...style, width: Infinity, isForScript: true};
}

export function styleFor({isTTY = false, columns}: Stream, env: NodeJS.ProcessEnv, flags: UserFlags = {}): Style {
  return {
    flags,
    colours: picocolors.createColors(isTTY && !env.NO_COLOR && env.TERM !== 'dumb'),
    width: isTTY ? Math.min(columns || MAX_WIDTH, MAX_WIDTH) : Number(env.COLUMNS) || MAX_WIDTH,
  };
}

/** No yellow, which is lost on a light background. The word always says as much as its colour. */
export const FATE_COLOURS = {
  deleting: 'red',
  delete: 'red',
  maybe: 'magenta',
  later: 'magenta',
  keep: 'green',
} as const satisfies Record<Fate, string>;
export const SEVERITY_COLOURS = {info: 'cyan', warning: 'magenta', error: 'red'} as const satisfies Record<
  Severity,
  string
>;
