import {describeMark} from '../controllers/common/mark-details.js';
import {isKnownMarkKey} from '../model/keys.js';
import {NOTE} from '../model/replace-note.js';
import {isWrite} from '../operations/marks/edits.js';
import type {MarkPlan} from '../operations/marks/mark-plan.js';
import type {MachineResult, MarkResult} from '../operations/marks/mark-result.js';
import type {ListedMark, MarkList} from '../plan/mark-list.js';
import {targetNameOf} from '../plan/names.js';
import type {Plan} from '../plan/types.js';
import {age, counted, inNamespaces, listed} from '../util/words.js';
import {toDocument} from './documents.js';
import {machineResourceName, type Rendered, type ViewOptions} from './explain-view.js';
import {groupView} from './group-view.js';
import {findingText, notice, paragraphs} from './prose.js';
import {safe} from './safe-text.js';
import type {Style} from './style.js';
import {table} from './table.js';

const MAX_VALUE_LENGTH = 40;

export function markListView(
  list: MarkList,
  {format, hasHeaders, showsNamespace, stdout, stderr}: ViewOptions,
): Rendered {
  const {items} = list;
  const lookAlikes = items.filter(({type}) => type !== 'mark');
  if (format === 'json' || format === 'yaml') return {data: toDocument(list, format), notices: []};
  if (format === 'name') {
    const names = items.flatMap(({type, machine, apiGroup}) =>
      type === 'mark' && machine ? [machineResourceName(machine, apiGroup)] : [],
    );
    const omitted = notice(
      'warning',
      `Left out ${counted(lookAlikes.length, 'look-alike')}, which the table shows.`,
      stderr,
    );
    return {data: [...new Set(names)].join('\n'), notices: lookAlikes.length > 0 ? [omitted] : []};
  }
  if (items.length === 0) return {data: '', notices: []};

  const isWide = format === 'wide';
  const ageOf = ({time, timeSource}: ListedMark): string =>
    time === null
      ? 'unknown'
      : `${timeSource === 'managedFields' ? '>=' : ''}${age(Date.parse(list.evaluatedAt) - Date.parse(time))}`;
  const rows = table(
    [
      {header: 'NAMESPACE', cell: ({namespace}) => namespace, isShown: showsNamespace},
      {header: 'MACHINE', cell: ({machine}) => machine},
      {header: 'NODE', cell: ({node}) => node, isShown: isWide},
      {header: 'GROUP', cell: ({group}) => group && targetNameOf(group)},
      {
        header: 'TYPE',
        cell: ({type}) => type,
        paint: ({type}) => (type === 'mark' ? undefined : stdout.colours.magenta),
      },
      {header: 'KEY', cell: ({key}) => key, isShown: isWide},
      {header: 'AUTHOR', cell: ({author}) => author},
      {header: 'AGE', cell: ageOf},
      {header: 'VALUE', cell: ({value}) => quoted(value, isWide ? Infinity : MAX_VALUE_LENGTH)},
      {header: 'WHAT IT DOES', cell: ({explanation}) => explanation},
    ],
    items,
    {...stdout, isWide, hasHeaders},
  );
  const fixes = lookAlikes.map(
    ({type, key, machine, group, fix}) =>
      `${type === 'replace-note' ? 'Clear' : isKnownMarkKey(key) ? 'Fix' : 'Look at'} the ${type} on ${safe(machine ?? (group ? targetNameOf(group) : ''))}:\n  ${safe(fix)}`,
  );
  return hasHeaders ? {data: paragraphs(rows, fixes), notices: []} : {data: rows, notices: fixes};
}

function quoted(value: string, maxLength: number = MAX_VALUE_LENGTH * 4): string {
  return `"${value.length > maxLength ? `${value.slice(0, maxLength - 3)}...` : value}"`;
}

/** What is about to be written, and where. */
export function markIntent({operation, edits}: MarkPlan, connection: string): string {
  const machines = edits.filter(isWrite).map(({machine}) => machine);
  const verb = operation === 'mark' ? 'Marking' : 'Unmarking';
  return machines.length > 0
    ? `${verb} ${listed(machines)} ${inNamespaces(machines.map(({namespace}) => namespace))} of ${connection}.`
    : '';
}

export function outlookText(
  {plans, findings}: Pick<MarkPlan, 'plans' | 'findings'>,
  style: Style,
  offersScaling: boolean,
): string {
  const surprises = new Set(
    findings
      .filter(({code}) => code === 'mark-not-honoured' || code === 'others-go-too')
      .flatMap(({machines}) => machines),
  );
  const isSurprising = ({machines}: Plan): boolean => machines.some(({name}) => surprises.has(name));
  const views = plans.map((plan) => groupView(plan, {...style, isWide: false, hasHeaders: true}, false));
  // Where other Machines would go, a finding says so, and no command invites it.
  const commands = plans.flatMap((plan) =>
    plan.replicas.command && offersScaling && !isSurprising(plan) ? [`To scale: ${safe(plan.replicas.command)}`] : [],
  );
  return paragraphs(
    ...views,
    findings.map((finding) => findingText(finding, style)),
    commands,
  );
}

export function resultLine({name, result, mark, error}: MachineResult, {dryRun, plans}: MarkResult): string {
  const now = Date.parse(plans[0]?.evaluatedAt ?? '');
  const details =
    mark && `${describeMark(Number.isNaN(now) ? {...mark, time: null} : mark, now)}, value ${quoted(mark.value)}`;
  const suffix = dryRun === 'none' ? '' : ` (${dryRun} dry run)`;
  const text = {
    marked: `marked${suffix}`,
    unmarked:
      mark?.key === NOTE
        ? `no longer has the note of an unfinished replace${suffix}; the count was left as it is`
        : `unmarked${suffix}; it was ${details ?? ''}`,
    'already-marked': `is already ${details ?? ''}; left as it is`,
    'not-marked': 'was not marked',
    'already-deleting': 'is already being deleted; not marked',
    failed: `failed: ${error ?? ''}`,
    'not-attempted': 'was not written',
  }[result];
  return safe(`machine/${name} ${text}`);
}

export function markResultView(result: MarkResult, format: 'json' | 'yaml' | undefined, style: Style): string {
  if (format) return toDocument(result, format);
  if (result.verdict === 'declined' || result.verdict === 'refused') return '';
  const lines = result.machines.map((machine) => resultLine(machine, result));
  // After a dry run or a failure the marks are not all there, and scaling would hit other Machines.
  return paragraphs(
    lines.length > 0 ? lines : 'There are no marks to clear.',
    outlookText(result, style, result.operation === 'mark' && result.verdict === 'done' && result.dryRun === 'none'),
  );
}
