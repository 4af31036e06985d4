/** Sentences and commands, fitted to the width of the screen. */

import wrapAnsi from 'wrap-ansi';
import type {Finding, Severity} from '../model/findings.js';
import {safe} from './safe-text.js';
import {SEVERITY_COLOURS, type Style} from './style.js';

/** `line` must already be safe. */
export function folded(line: string, width: number): string[] {
  return line.length <= width && isPlainAscii(line) ? [line] : wrapAnsi(line, Math.max(width, 20)).split('\n');
}

export function isPlainAscii(text: string): boolean {
  return /^[ -~]*$/.test(text);
}

/** Wrapped with a hanging indent. `line` must already be safe. */
export function wrapped(line: string, {width}: Pick<Style, 'width'>, indent = ''): string {
  return line && indent + folded(line, width - indent.length - 2).join(`\n${indent}  `);
}

export function sentence(text: string, style: Style, indent = ''): string {
  return wrapped(safe(text), style, indent);
}

/** A word as the shell sees it, with its quotes, and with the short flag whose value it is. */
const SHELL_WORD = /(?:-[a-z] )?(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^ ])+/g;

/** A long command goes on after a backslash, so that it can still be pasted. No word is ever split. */
export function commandText(advice: string, command: string, {width}: Style, indent = ''): string {
  const [lead, whole] = [safe(advice), safe(command)];
  const words = whole.match(SHELL_WORD) ?? [];
  const oneLine = `${indent}${lead && `${lead} `}${whole}`;
  if (oneLine.length <= width) return oneLine;
  const margin = lead ? `${indent}  ` : indent;
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.at(-1);
    if (last === undefined) lines.push(margin + word);
    else if (word !== '&&' && `${last} ${word} \\`.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(`${margin}  ${word}`);
  }
  return `${lead && `${wrapped(lead, {width}, indent)}\n`}${lines.join(' \\\n')}`;
}

export function labelled(
  {severity, message}: Pick<Finding, 'severity' | 'message'>,
  {colours}: Pick<Style, 'colours'>,
): string {
  return `${colours[SEVERITY_COLOURS[severity]](`${severity}:`)} ${safe(message)}`;
}

export function notice(severity: Severity, message: string, style: Style, code?: string): string {
  return wrapped(`${labelled({severity, message}, style)}${code ? style.colours.dim(` [${code}]`) : ''}`, style);
}

/** Joins the blocks that have content, with a blank line between them. */
export function paragraphs(...blocks: readonly (string | readonly string[])[]): string {
  return blocks
    .map((block) => [block].flat().filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
