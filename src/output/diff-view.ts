import type {ChangeList} from '../diff/change-plan.js';
import {diffMarkdown} from './diff-markdown.js';
import {changeRows, changeSummary, findingsWorthReading, groupNamer} from './diff-words.js';
import {serialised} from './safe-text.js';
import {changeListDocument, groupName} from './documents/plans.js';
import {podTable, workloadText} from './drain-view.js';
import {explainView, FORMATS, type Rendered, type ViewOptions} from './explain-view.js';
import {groupView} from './group-view.js';
import {findingsText, groupFindingsText, paragraphs, wrapped} from './prose.js';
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
  const notices = findingsText(list.findings, list, stderr);
  if (format !== 'table' && format !== 'wide') {
    const rendered =
      format === 'name'
        ? explainView(list, true, {...options, format})
        : {data: serialised(changeListDocument(list, stdout.flags), format), notices};
    return list.objects > 0 ? rendered : {...rendered, notices: [...rendered.notices, changeSummary(list)]};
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
    list.plans.flatMap((plan) =>
      groupFindingsText(findingsWorthReading(plan), plan, nameOf(groupName(plan.group)), style),
    );
  if (!hasHeaders) return {data: summary, notices: [...findings(stderr), ...notices]};
  const verdict = stdout.colours.bold(changeSummary(list));
  if (format === 'wide')
    return {
      data: paragraphs(...list.plans.map((plan) => groupView(plan, tableOptions)), [summary, verdict]),
      notices,
    };
  const drains = [...new Set(list.plans.map(workloadText))].map((line) => wrapped(safe(line), stdout));
  return {
    data: paragraphs(
      [summary, verdict],
      podTable(
        list.plans.flatMap(({machines}) => machines),
        tableOptions,
      ),
      findings(stdout),
      drains,
    ),
    notices,
  };
}
