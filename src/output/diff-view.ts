import type {ChangeList} from '../diff/change-plan.js';
import {needsAttention} from '../model/findings.js';
import {blamedIn} from '../plan/plan.js';
import {diffMarkdown} from './diff-markdown.js';
import {
  changeLines,
  changeRows,
  changeSummary,
  classesText,
  classTotals,
  findingsWorthReading,
  groupNamer,
} from './diff-words.js';
import {changeListDocument} from './documents/changes.js';
import {groupName} from './documents/plans.js';
import {podTable, workloadText} from './drain-view.js';
import {explainView, FORMATS, type Rendered, type ViewOptions} from './explain-view.js';
import {groupView} from './group-view.js';
import {findingsText, groupFindingsText, paragraphs, wrapped} from './prose.js';
import {safe, serialised} from './safe-text.js';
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
  const sentences = [...classTotals(list), changeSummary(list), classesText(list)];
  if (format === 'name') {
    const plans = list.plans.map((plan) => ({...plan, machines: blamedIn(plan)}));
    const {data, notices: ofPlans} = explainView({...list, plans}, true, {...options, format});
    return {data, notices: [...ofPlans, ...sentences]};
  }
  if (format === 'json' || format === 'yaml')
    return {
      data: serialised(changeListDocument(list, stdout.flags), format),
      notices: list.objects > 0 ? notices : [...notices, changeSummary(list)],
    };

  const rows = changeRows(list);
  const nameOf = groupNamer(rows);
  const tableOptions = {...stdout, isWide: format === 'wide', hasHeaders: true};
  const summary = table(
    [
      {header: 'GROUP', cell: ({name}) => name},
      {header: 'REPLICAS', cell: ({counts}) => counts},
      {header: 'OUTCOME', cell: ({outcome}) => outcome},
    ],
    changeLines(list, rows, hasHeaders && format !== 'wide'),
    {...tableOptions, hasHeaders: false},
  );
  const findings = (style: Style): string[] =>
    list.plans.flatMap((plan) =>
      groupFindingsText(findingsWorthReading(plan), plan, nameOf(groupName(plan.group)), style),
    );
  if (!hasHeaders) return {data: summary, notices: [...findings(stderr), ...notices, ...sentences]};

  const totals = classTotals(list).map((sentence) => stdout.colours.bold(wrapped(safe(sentence), stdout)));
  const verdict = [...totals, summary, stdout.colours.bold(changeSummary(list)), classesText(list)];
  // What the verdict rests on belongs with it. Only remarks go to stderr.
  const causes = findingsText(list.findings.filter(needsAttention), list, stdout);
  const remarks = findingsText(
    list.findings.filter((one) => !needsAttention(one)),
    list,
    stderr,
  );
  if (format === 'wide') {
    const objects = table(
      [
        {header: 'CLASS', cell: (one) => one.class},
        {header: 'KIND', cell: ({kind}) => kind},
        {header: 'NAMESPACE', cell: ({namespace}) => namespace || null},
        {header: 'NAME', cell: ({name}) => name},
      ],
      list.changed,
      tableOptions,
    );
    const rankings =
      list.method === 'manifests' ? [findings(stdout)] : list.plans.map((plan) => groupView(plan, tableOptions));
    return {data: paragraphs(...rankings, list.changed.length > 0 ? objects : '', verdict, causes), notices: remarks};
  }
  const drains = [...new Set(list.plans.map(workloadText))].map((line) => wrapped(safe(line), stdout));
  return {
    data: paragraphs(
      verdict,
      podTable(
        list.plans.flatMap(({machines}) => machines),
        tableOptions,
      ),
      [...causes, ...findings(stdout)],
      drains,
    ),
    notices: remarks,
  };
}
