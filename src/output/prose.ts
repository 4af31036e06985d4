import wrapAnsi from 'wrap-ansi';
import type {Finding, Severity} from '../model/findings.js';
import type {Plan} from '../plan/plan.js';
import {type FindingDocument, findingDocuments} from './documents/plans.js';
import {safe} from './safe-text.js';
import {SEVERITY_COLOURS, type Style} from './style.js';
import type {Occasion} from './suggestions.js';

/** Wrapped with a hanging indent. `line` must already be safe. */
export function wrapped(line: string, {width}: Style): string {
  return width === undefined ? line : wrapAnsi(line, Math.max(width - 2, 20)).replaceAll('\n', '\n  ');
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

export function findingsText(findings: readonly Finding[], occasion: Occasion, style: Style): string[] {
  return findingDocuments(findings, occasion, style.flags).map((one) => findingText(one, style));
}

/** With the name of the group before each message, where several groups share a screen. */
export function groupFindingsText(findings: readonly Finding[], plan: Plan, name: string, style: Style): string[] {
  return findingsText(
    findings.map((one) => ({...one, message: `${name}: ${one.message}`})),
    plan,
    style,
  );
}

function findingText({severity, message, code, fix}: FindingDocument, style: Style): string {
  // That one's command lowers the count, which must not pass for a harmless fix.
  const label = code === 'replicas-owned-elsewhere' ? 'Instead' : 'Fix';
  return [notice(severity, message, style, code), ...(fix ? [`  ${label}: ${safe(fix)}`] : [])].join('\n');
}

/** Joins the blocks that have content, with a blank line between them. */
export function paragraphs(...blocks: readonly (string | readonly string[])[]): string {
  return blocks
    .map((block) => [block].flat().filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
