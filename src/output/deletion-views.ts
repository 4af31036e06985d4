import type {PastCause} from '../controllers/past-causes.js';
import {describeForecast} from '../drain/words.js';
import {describeRecord} from '../model/records.js';
import {idOf} from '../model/workload.js';
import {countWhere, groupBy} from '../util/collections.js';
import {age, counted, listed, listedWith} from '../util/words.js';
import type {DeletionListDocument, ListedDeletion, StuckDocument} from './documents/listings.js';
import {podTable, workloadText} from './drain-view.js';
import {machineResourceName, type Rendered, type ViewOptions} from './explain-view.js';
import {targetNameOf} from './plan-words.js';
import {commandText, paragraphs, sentence, wrapped} from './prose.js';
import {safe, serialised} from './safe-text.js';
import type {Style} from './style.js';
import {table, type TableOptions} from './table.js';

export function deletionListView(list: DeletionListDocument, options: ViewOptions): Rendered {
  const {format, hasHeaders, stdout} = options;
  if (format === 'json' || format === 'yaml') return {data: serialised(list, format), notices: []};
  if (format === 'name')
    return {data: list.items.map(({name, apiGroup}) => machineResourceName(name, apiGroup)).join('\n'), notices: []};
  const stuck = list.stuck.map((one) => stuckText(one, list, stdout));
  const others = hasHeaders ? [...stuck, goneText(list, stdout), recentText(list, stdout)] : [];
  const notices = hasHeaders ? [] : stuck.flat();
  if (list.items.length === 0) return {data: paragraphs(...others), notices};
  const tableOptions = {...stdout, isWide: format === 'wide', hasHeaders};
  const rows = deletionTable(list, options.showsNamespace, tableOptions);
  return {
    data: hasHeaders
      ? paragraphs(
          stdout.colours.bold(verdictText(list)),
          rows,
          ...[...groupBy(list.items, diagnosisKey).values()].map((alike) => deletionDetails(alike, tableOptions)),
          ...others,
        )
      : rows,
    notices,
  };
}

function verdictText({items}: DeletionListDocument): string {
  const late = countWhere(items, ({overdue}) => overdue);
  const deleting = `${counted(items.length, 'Machine')} ${items.length === 1 ? 'is' : 'are'} being deleted`;
  if (late === 0) return `${deleting}, and so far that is going normally.`;
  return `${deleting}, and ${items.length === 1 ? 'it' : late} ${late === 1 ? 'is' : 'are'} stuck.`;
}

/** Deletions that are held alike are explained once. A forecast is of one Machine alone. */
function diagnosisKey({uid, overdue, heldBy, cause, report, deletedFirst, drain, waysOut}: ListedDeletion): string {
  return drain
    ? uid
    : JSON.stringify([overdue, heldBy, cause, report, deletedFirst, waysOut.map(({action}) => action)]);
}

function stateOfDeletion({uid, phase, heldBy, overdue, report}: ListedDeletion): string {
  return JSON.stringify([uid, phase, heldBy, overdue, report]);
}

export function haveChanged(before: DeletionListDocument, after: DeletionListDocument): boolean {
  const stateOfList = ({items, stuck}: DeletionListDocument): string =>
    JSON.stringify([items.map(stateOfDeletion), stuck.map(idOf)]);
  return stateOfList(before) !== stateOfList(after);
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
  const stuck = after.stuck.filter(
    (one) => !before.stuck.some((other) => other.kind === one.kind && idOf(other) === idOf(one)),
  );
  const {data: rows, notices} = deletionListView({...after, items: changed, stuck}, {...options, hasHeaders: false});
  if (options.format === 'name' || !options.hasHeaders) return {data: rows, notices: [...notices, ...gone]};
  const details = changed.flatMap((item) => diagnosisOf(item, options.stdout));
  return {data: [rows, ...details, ...notices, ...gone].filter(Boolean).join('\n'), notices: []};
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
      {header: 'WAITING FOR', cell: ({heldBy}) => heldBy, isShown: options.isWide || !options.hasHeaders},
    ],
    items,
    options,
  );
}

const CAUSE_WORDS: Readonly<Record<PastCause['code'], string>> = {
  'health-check': 'a health check',
  'scale-down': 'a scale-down',
  rollout: 'a rollout',
  'direct-delete': 'a direct deletion',
  'group-deleted': 'the deletion of its group',
};

function causeText(cause: PastCause | null): string {
  return cause
    ? `The cause ${cause.isSure ? 'is' : 'is probably'} ${CAUSE_WORDS[cause.code]}: ${cause.evidence}.`
    : 'Nothing shows the cause.';
}

function lostText(lost: readonly string[]): string {
  return lost.length > 0
    ? `It may still need what was deleted before it: ${listed(lost)}. Put that back if you can.`
    : '';
}

function stuckText(
  {kind, namespace, name, deletedAt, report, deletedFirst, command}: StuckDocument,
  {evaluatedAt}: DeletionListDocument,
  style: Style,
): string[] {
  const state = `${kind} ${namespace}/${name} has been deleting for ${age(Date.parse(evaluatedAt) - Date.parse(deletedAt))}, and none of its Machines is going.`;
  return [
    style.colours.bold(sentence(state, style)),
    sentence(report ? `Its controller says: ${report}` : '', style, '  '),
    sentence(lostText(deletedFirst), style, '  '),
    command ? commandText('See its finalizers with:', command, style, '  ') : '',
  ].filter(Boolean);
}

function goneText({gone, evaluatedAt}: DeletionListDocument, style: Style): string[] {
  const lines = gone.map(({name, node, time, cause}) =>
    wrapped(
      safe(
        `${age(Date.parse(evaluatedAt) - Date.parse(time))} ago, ${name}${node && node !== name ? ` (Node ${node})` : ''}. ${causeText(cause)}`,
      ),
      style,
    ),
  );
  return lines.length > 0 ? [style.colours.bold('Gone in the last hour, as far as Events show'), ...lines] : [];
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
    ...(report
      ? [
          'Its controller says:',
          ...report.split('\n').map((line) => sentence(line.trimStart(), style, ' '.repeat(2 + line.search(/[^ ]|$/)))),
        ]
      : []),
    ...(drain ? [sentence(describeForecast(name, drain), style)] : []),
  ];
}

function deletionDetails(alike: readonly ListedDeletion[], options: TableOptions): string[] {
  const [item] = alike;
  if (!item) return [];
  const {overdue, heldBy, waysOut, phase} = item;
  const state = `${listedWith(alike, 'is', 'are')} ${overdue ? 'held up by' : 'waiting for'} ${heldBy}.`;
  // The first sentence has named the hook, and the command has to.
  const hooks = phase.endsWith('hook') || phase === 'etcd' ? (heldBy.match(/\S+\.hook\.\S*\w/g) ?? []) : [];
  const shortened = (text: string): string =>
    hooks.length === 1
      ? text.replace(`the hook ${hooks.join()}`, 'that hook').replace(`the owner of ${hooks.join()}`, 'its owner')
      : text;
  return [
    options.colours.bold(sentence(state, options)),
    sentence(causeText(item.cause), options),
    sentence(lostText(item.deletedFirst), options),
    ...diagnosisOf(hooks.length > 0 && !options.isWide ? {...item, report: null} : item, options),
    sentence(workloadText(item), options),
    podTable([item], options),
    'Ways to free it, safest first:',
    ...waysOut.flatMap(({action, cost}, index) => [
      sentence(`${index + 1}. ${shortened(action)} ${cost}`, options),
      ...[...new Set(alike.flatMap((one) => one.waysOut[index]?.command ?? []))].map((command) =>
        commandText('', command, options, '   '),
      ),
    ]),
  ];
}
