/** Findings as text. Each kind appears once, however many Machines or groups it is about. */

import type {Finding} from '../model/findings.js';
import type {Suggestion} from '../model/suggestions.js';
import {groupBy} from '../util/collections.js';
import {listed} from '../util/words.js';
import {type FindingDocument, findingDocuments} from './documents/plans.js';
import {commandText, notice, sentence} from './prose.js';
import {safe} from './safe-text.js';
import type {Style} from './style.js';
import type {Occasion} from './suggestions.js';

export interface FindingsOf {
  readonly findings: readonly Finding[];
  readonly occasion: Occasion;
  /** The group's name, where several groups share a screen. */
  readonly name?: string | undefined;
}

interface Shown extends FindingDocument {
  readonly name: string | undefined;
  readonly lead: string;
}

const INSPECT = 'To see more:';
const READING_VERBS: readonly Suggestion['verb'][] = ['describe', 'explain', 'deletions', 'upcoming', 'marks'];

function leadOf({code, suggestion}: Finding): string {
  if (suggestion && READING_VERBS.includes(suggestion.verb)) return INSPECT;
  // That one's command lowers the count, which must not pass for a harmless fix.
  return code === 'replicas-owned-elsewhere' ? 'Instead:' : 'Fix:';
}

export function findingsText(findings: readonly Finding[], occasion: Occasion, style: Style): string[] {
  return jointFindingsText([{findings, occasion}], style);
}

export function jointFindingsText(groups: readonly FindingsOf[], style: Style): string[] {
  const shown = groups.flatMap(({findings, occasion, name}) =>
    findings.flatMap((one) =>
      findingDocuments([one], occasion, style.flags).map((document): Shown => ({...document, name, lead: leadOf(one)})),
    ),
  );
  return [...groupBy(shown, (one) => (style.isForScript ? one : `${one.severity} ${one.code}`)).values()].map(
    (ofKind) => kindText(ofKind, style),
  );
}

/** Those that differ in nothing but one Machine's name, or in their group, share a sentence. */
function kindText(ofKind: readonly Shown[], style: Style): string {
  const wording = ({message, machines: [only, other]}: Shown): string =>
    only && !other ? message.replaceAll(only, '') : message;
  const lines = [...groupBy(ofKind, wording).values()].flatMap(([first, ...others], index) => {
    if (!first) return [];
    const rest = [
      ...new Set(others.flatMap(({message, machines, name}) => (message === first.message ? (name ?? []) : machines))),
    ];
    const text = `${first.name ? `${first.name}: ` : ''}${first.message}${rest.length > 0 ? ` The same goes for ${listed(rest)}.` : ''}`;
    const commands = new Set((first.lead === INSPECT ? [first] : [first, ...others]).flatMap(({fix}) => fix ?? []));
    return [
      index === 0 ? notice(first.severity, text, style, first.code) : sentence(text, style, '  '),
      ...[...commands].map((command) => commandText(first.lead, command, style, '  ')),
    ];
  });
  return lines.join('\n');
}

/** `how` completes "..., which ... shows". */
export function leftOutText(count: number, how: string, {colours}: Style): string {
  return count > 0
    ? colours.dim(
        safe(`There ${count === 1 ? 'is 1 more finding' : `are ${count} more findings`}, which ${how} shows.`),
      )
    : '';
}
