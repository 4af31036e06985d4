import {describeForecast} from '../drain/words.js';
import {describeRecord} from '../model/records.js';
import {age} from '../util/words.js';
import {serialised} from './safe-text.js';
import type {DeletionListDocument, ListedDeletion} from './documents/listings.js';
import {podTable, workloadText} from './drain-view.js';
import {machineResourceName, type Rendered, type ViewOptions} from './explain-view.js';
import {targetNameOf} from './plan-words.js';
import {paragraphs, wrapped} from './prose.js';
import {safe} from './safe-text.js';
import type {Style} from './style.js';
import {table, type TableOptions} from './table.js';

export function deletionListView(list: DeletionListDocument, options: ViewOptions): Rendered {
  const {format, hasHeaders, stdout} = options;
  if (format === 'json' || format === 'yaml') return {data: serialised(list, format), notices: []};
  if (format === 'name')
    return {data: list.items.map(({name, apiGroup}) => machineResourceName(name, apiGroup)).join('\n'), notices: []};
  const recent = hasHeaders ? recentText(list, stdout) : [];
  if (list.items.length === 0) return {data: paragraphs(recent), notices: []};
  const tableOptions = {...stdout, isWide: format === 'wide', hasHeaders};
  const rows = deletionTable(list, options.showsNamespace, tableOptions);
  return {
    data: hasHeaders
      ? paragraphs(rows, ...list.items.map((item) => deletionDetails(item, tableOptions)), recent)
      : rows,
    notices: [],
  };
}

function stateOfDeletion({uid, phase, heldBy, overdue, report}: ListedDeletion): string {
  return JSON.stringify([uid, phase, heldBy, overdue, report]);
}

export function haveChanged(before: DeletionListDocument, after: DeletionListDocument): boolean {
  return before.items.map(stateOfDeletion).join() !== after.items.map(stateOfDeletion).join();
}

/** For --watch: the deletions that are new or have moved on, and those that are over. */
export function deletionChangesView(
  before: DeletionListDocument,
  after: DeletionListDocument,
  options: ViewOptions,
): Rendered {
  if (options.format === 'json') return deletionListView(after, options);
  if (options.format === 'yaml') return {data: `---\n${serialised(after, 'yaml')}`, notices: []};
  const known = new Set(before.items.map(stateOfDeletion));
  const changed = after.items.filter((item) => !known.has(stateOfDeletion(item)));
  const gone = before.items
    .filter(({uid}) => !after.items.some((item) => item.uid === uid))
    .map(({name}) => safe(`${name} is gone.`));
  const rows = deletionListView({...after, items: changed}, {...options, hasHeaders: false}).data;
  if (options.format === 'name' || !options.hasHeaders) return {data: rows, notices: gone};
  const details = changed.flatMap((item) => diagnosisOf(item, options.stdout));
  return {data: [rows, ...details, ...gone].filter(Boolean).join('\n'), notices: []};
}

function deletionTable(
  {items, evaluatedAt}: DeletionListDocument,
  showsNamespace: boolean,
  options: TableOptions,
): string {
  const since = (time: string): number => Date.parse(evaluatedAt) - Date.parse(time);
  return table(
    [
      {header: 'NAMESPACE', cell: ({namespace}) => namespace, isShown: showsNamespace},
      {header: 'MACHINE', cell: ({name}) => name},
      {header: 'NODE', cell: ({node}) => node, isShown: options.isWide},
      {header: 'GROUP', cell: ({group}) => group && targetNameOf(group)},
      {
        header: 'FOR',
        cell: ({deletedAt}) => age(since(deletedAt)),
        paint: ({overdue}) => (overdue ? options.colours.red : undefined),
      },
      {header: 'PHASE', cell: ({phase}) => phase},
      {header: 'TIMEOUT IN', cell: ({timeoutAt}) => (timeoutAt ? age(-since(timeoutAt)) : 'never')},
      {header: 'WAITING FOR', cell: ({heldBy}) => heldBy},
    ],
    items,
    options,
  );
}

function recentText({recent, evaluatedAt}: DeletionListDocument, style: Style): string[] {
  const lines = recent.map((record) => {
    const {time, group} = record;
    return wrapped(
      safe(
        `${age(Date.parse(evaluatedAt) - Date.parse(time))} ago, ${targetNameOf(group)} in ${group.namespace}: ${describeRecord(record)}`,
      ),
      style,
    );
  });
  return lines.length > 0 ? [style.colours.bold('Recent removals and replacements'), ...lines] : [];
}

function diagnosisOf({name, report, drain}: ListedDeletion, style: Style): string[] {
  return [
    ...(report ? ['Its controller says:', ...report.split('\n').map((line) => `  ${safe(line)}`)] : []),
    ...(drain ? [wrapped(safe(describeForecast(name, drain)), style)] : []),
  ];
}

function deletionDetails(item: ListedDeletion, options: TableOptions): string[] {
  const {name, overdue, heldBy, waysOut} = item;
  const state = overdue
    ? `${name} is held up by ${heldBy}.`
    : `${name} is waiting for ${heldBy}. So far that is normal.`;
  return [
    options.colours.bold(wrapped(safe(state), options)),
    ...diagnosisOf(item, options),
    wrapped(safe(workloadText(item)), options),
    podTable([item], options),
    'Ways to free it, safest first:',
    ...waysOut.flatMap(({action, cost, command}, index) => [
      wrapped(safe(`${index + 1}. ${action} ${cost}`), options),
      ...(command ? [`   ${safe(command)}`] : []),
    ]),
  ];
}
