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
  /** Prose is wrapped to this, on a terminal. Tables and commands never are. */
  readonly width: number | undefined;
}

export interface Stream {
  readonly isTTY?: boolean;
  readonly columns?: number;
}

export function styleFor({isTTY = false, columns}: Stream, env: NodeJS.ProcessEnv, flags: UserFlags = {}): Style {
  return {
    flags,
    colours: picocolors.createColors(isTTY && !env.NO_COLOR && env.TERM !== 'dumb'),
    width: (isTTY && columns) || undefined,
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
