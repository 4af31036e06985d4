import type {ChangeList} from '../change/types.js';
import {diffMarkdown} from './diff-markdown.js';
import {changeRows, findingsWorthReading, groupNamer, verdictOf} from './diff-words.js';
import {podTable, workloadText} from './drain-view.js';
import {explainView, FORMATS, type Rendered, type ViewOptions} from './explain-view.js';
import {groupView} from './group-view.js';
import {findingText, paragraphs, wrapped} from './prose.js';
import {safe} from './safe-text.js';
import type {Style} from './style.js';
import {table} from './table.js';

export const DIFF_FORMATS = [...FORMATS, 'markdown'] as const;

export function diffView(
  list: ChangeList,
  options: Omit<ViewOptions, 'format'> & {readonly format: (typeof DIFF_FORMATS)[number]},
): Rendered {
  const {format, hasHeaders, stdout, stderr} = options;
  if (format === 'markdown') return {data: diffMarkdown(list), notices: []};
  const notices = list.findings.map((finding) => findingText(finding, stderr));
  if (format !== 'table' && format !== 'wide') {
    const rendered = explainView(list, true, {...options, format});
    return list.diff.objects > 0 ? rendered : {...rendered, notices: [...rendered.notices, verdictOf(list)]};
  }
  const rows = changeRows(list);
  const nameOf = groupNamer(rows);
  const tableOptions = {...stdout, isWide: format === 'wide', hasHeaders: true};
  const summary = table(
    [
      {header: 'GROUP', cell: ({group}) => nameOf(group)},
      {header: 'REPLICAS', cell: ({counts}) => counts},
      {header: 'OUTCOME', cell: ({outcome}) => outcome},
    ],
    rows,
    {...tableOptions, hasHeaders: false},
  );
  const findings = (style: Style): string[] =>
    list.items.flatMap((plan) =>
      findingsWorthReading(plan).map((one) =>
        findingText({...one, message: `${nameOf(plan.target)}: ${one.message}`}, style),
      ),
    );
  if (!hasHeaders) return {data: summary, notices: [...findings(stderr), ...notices]};
  const verdict = stdout.colours.bold(verdictOf(list));
  if (format === 'wide')
    return {
      data: paragraphs(...list.items.map((plan) => groupView(plan, tableOptions, false)), [summary, verdict]),
      notices,
    };
  const drains = [...new Set(list.items.map(workloadText))].map((line) => wrapped(safe(line), stdout));
  return {
    data: paragraphs(
      [summary, verdict],
      podTable(
        list.items.flatMap(({machines}) => machines),
        tableOptions,
      ),
      findings(stdout),
      drains,
    ),
    notices,
  };
}
