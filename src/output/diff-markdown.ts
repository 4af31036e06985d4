/** A comment for a pull request: the verdict first, and the details folded. */

import type {ChangeList, ChangePlan} from '../diff/change-plan.js';
import {verdictWords} from '../drain/words.js';
import {withFate} from '../model/fates.js';
import type {Finding} from '../model/findings.js';
import {findingsThatBear} from '../plan/findings/bearing.js';
import {blamedIn} from '../plan/plan.js';
import {counted} from '../util/words.js';
import {
  changeLines,
  type ChangeRow,
  changeRows,
  changeSummary,
  classesText,
  classTotals,
  findingsWorthReading,
  groupNamer,
} from './diff-words.js';
import {paragraphs} from './prose.js';
import {safe} from './safe-text.js';

/** GitHub takes 65,536 characters. The rest is left for whatever a pipeline adds. */
const MAX_BYTES = 60_000;
const MAX_MACHINES = 50;
const MAX_TEXT = 1500;

/** A code span is the one place where neither GitHub nor GitLab makes a link, a mention, an emoji or HTML of text. */
function code(text: string): string {
  const shown = safe(text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}...` : text);
  // A bar would end a table's cell even here, and a backtick the span. The others fool tools that search the raw comment.
  return `\`${shown.replace(/[`|<@]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)}\``;
}

function row(...cells: readonly string[]): string {
  return `| ${cells.join(' | ')} |`;
}

function heading(...names: readonly string[]): string {
  return `${row(...names)}\n${row(...names.map(() => '---'))}`;
}

function findingItem({severity, message, code: id}: Finding): string {
  return `- **${severity}** (${id}): ${code(message)}`;
}

function details(plan: ChangePlan, name: string): string {
  const going = withFate(blamedIn(plan), 'deleting', 'delete', 'maybe', 'later');
  if (going.length + plan.findings.length === 0) return '';
  const hasDrain = plan.workload !== undefined;
  const machines = going
    .slice(0, MAX_MACHINES)
    .map(({name, machine: {node}, fate, explanation, drain}) =>
      row(
        code(name),
        node ? code(node) : '',
        fate,
        ...(hasDrain ? [drain ? code(verdictWords(drain)) : ''] : []),
        code(explanation),
      ),
    );
  return paragraphs(
    `<details><summary>Machines and findings of ${inertName(name)}</summary>`,
    going.length > 0 ? [heading('Machine', 'Node', 'Fate', ...(hasDrain ? ['Drain'] : []), 'Why'), ...machines] : '',
    going.length > MAX_MACHINES ? `${going.length - MAX_MACHINES} more Machines are not listed.` : '',
    plan.findings.map(findingItem),
    '</details>',
  );
}

/** Markdown is not read inside a summary, so only what a Kubernetes name can hold gets there. */
function inertName(name: string): string {
  return `<code>${name.slice(0, 400).replace(/[^\w./-]/g, '?')}</code>`;
}

export function diffMarkdown(list: ChangeList): string {
  // The gravest come first, so that they are the last to be cut.
  const loss = ({plan}: ChangeRow): number =>
    plan ? Math.sign(plan.loss.atMost) * 2 + Math.sign(plan.loss.replaced) : 0;
  const rows = changeRows(list).sort((a, b) => loss(b) - loss(a));
  const nameOf = groupNamer(rows);
  const lines = changeLines(list, rows, true);
  let room = MAX_BYTES - 1000;
  const fitting = (blocks: readonly string[]): string[] =>
    blocks.filter((block) => {
      room -= new TextEncoder().encode(block).length + 2;
      return room >= 0;
    });
  const totals = fitting(classTotals(list).slice(0, 20).map(code));
  const notes = fitting(list.findings.slice(0, 20).map(findingItem));
  const table = fitting(
    lines.map(({name, counts, outcome}) => row(code(name), counts.replace('->', 'to'), code(outcome))),
  );
  const folded = fitting(rows.flatMap(({plan, group}) => (plan && details(plan, nameOf(group))) || []));
  const alarms = [
    ...new Set(list.plans.flatMap((plan) => findingsWorthReading(plan, findingsThatBear(plan))).map(({code}) => code)),
  ];
  return paragraphs(
    `### ${changeSummary(list)}`,
    ...totals,
    classesText(list),
    table.length > 0 ? [heading('Group', 'Replicas', 'What the change does'), ...table] : '',
    alarms.length > 0 ? `**The details have findings that need attention:** ${alarms.join(', ')}.` : '',
    notes,
    ...folded,
    room < 0
      ? `This comment was cut short to fit. It lists ${table.length} of ${counted(lines.length, lines.length < rows.length ? 'line' : 'group')}, and the details of ${folded.length}. Run diff with \`-o wide\` for all of it.`
      : '',
  );
}
