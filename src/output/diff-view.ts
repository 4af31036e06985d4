import type {ChangeList} from '../diff/change-plan.js';
import {type Finding, needsAttention} from '../model/findings.js';
import {findingsThatBear} from '../plan/findings/bearing.js';
import {blamedIn} from '../plan/plan.js';
import {countWhere, sumBy} from '../util/collections.js';
import {diffMarkdown} from './diff-markdown.js';
import {
  changeLines,
  changeRows,
  changeSummary,
  classesText,
  classTotals,
  findingsWorthReading,
  groupNamer,
  isSaidInTheRow,
} from './diff-words.js';
import {changeListDocument} from './documents/changes.js';
import {groupName} from './documents/plans.js';
import {podTable, workloadText} from './drain-view.js';
import {explainView, FORMATS, type Rendered, type ViewOptions} from './explain-view.js';
import {findingsText, jointFindingsText, leftOutText} from './finding-views.js';
import {groupView} from './group-view.js';
import {paragraphs, sentence} from './prose.js';
import {serialised} from './safe-text.js';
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
  const isWide = format === 'wide';
  const tableOptions = {...stdout, isWide, hasHeaders: true};
  const summary = table(
    [
      {header: 'GROUP', cell: ({name}) => name},
      {header: 'REPLICAS', cell: ({counts}) => counts},
      {header: 'OUTCOME', cell: ({outcome}) => outcome},
    ],
    changeLines(list, rows, hasHeaders && !isWide),
    {...tableOptions, hasHeaders: false},
    hasHeaders,
  );
  const ofGroups = list.plans.map((plan) => ({
    findings: findingsWorthReading(plan, isWide || !hasHeaders ? plan.findings : findingsThatBear(plan)),
    occasion: plan,
    name: nameOf(groupName(plan.group)),
  }));
  if (!hasHeaders) return {data: summary, notices: [...jointFindingsText(ofGroups, stderr), ...notices, ...sentences]};

  const verdict = [changeSummary(list), ...classTotals(list)].map((line) =>
    stdout.colours.bold(sentence(line, stdout)),
  );
  // What the verdict rests on belongs with it. Only remarks go to stderr.
  const causes = findingsText(list.findings.filter(needsAttention), list, stdout);
  // Without a server, every run merges the manifests itself.
  const isStanding = ({code}: Finding): boolean => code === 'merged-locally' && !list.snapshot.origin.isLive && !isWide;
  const remarks = findingsText(
    list.findings.filter((one) => !needsAttention(one) && !isStanding(one)),
    list,
    stderr,
  );
  if (isWide) {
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
      list.method === 'manifests'
        ? [jointFindingsText(ofGroups, stdout)]
        : list.plans.map((plan) => groupView(plan, tableOptions));
    return {
      data: paragraphs(verdict, summary, causes, ...rankings, [
        classesText(list),
        list.changed.length > 0 ? objects : '',
      ]),
      notices: remarks,
    };
  }
  const drains = [...new Set(list.plans.map(workloadText))].map((line) => sentence(line, stdout));
  const leftOut =
    countWhere(list.findings, isStanding) +
    sumBy(
      ofGroups,
      ({occasion, findings}) =>
        countWhere(occasion.findings, (one) => !isSaidInTheRow(occasion, one)) - findings.length,
    );
  return {
    data: paragraphs(
      verdict,
      summary,
      podTable(
        list.plans.flatMap(({machines}) => machines),
        tableOptions,
      ),
      [
        ...causes,
        ...jointFindingsText(ofGroups, stdout),
        list.changed.some((one) => one.class !== 'judged') || list.unread > 0 ? classesText(list) : '',
        leftOutText(leftOut, '-o wide', stdout),
      ],
      drains,
    ),
    notices: remarks,
  };
}
