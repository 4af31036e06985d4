import type {Finding} from '../model/findings.js';
import {describeHold, isHeld} from '../model/hold-note.js';
import {isKnownMarkKey} from '../model/keys.js';
import {describeMark} from '../model/mark-details.js';
import {NOTE} from '../model/replace-note.js';
import type {DryRun} from '../model/suggestions.js';
import {age, counted, inNamespaces, listed} from '../util/words.js';
import type {MarkOutcome} from '../write/mark/steps/write-marks.js';
import type {WriteResult} from '../write/runner.js';
import type {WritePlan} from '../write/write-plan.js';
import type {ListedMark, MarkListDocument} from './documents/listings.js';
import {failureOf, markResultDocument} from './documents/results.js';
import {machineResourceName, type Rendered, type ViewOptions} from './explain-view.js';
import {findingsText} from './finding-views.js';
import {groupView} from './group-view.js';
import {targetNameOf} from './plan-words.js';
import {commandText, notice, paragraphs} from './prose.js';
import {safe, serialised} from './safe-text.js';
import type {Style} from './style.js';
import type {UserFlags} from './suggestions.js';
import {table} from './table.js';

const MAX_VALUE_LENGTH = 40;

export function markListView(
  list: MarkListDocument,
  {format, hasHeaders, showsNamespace, stdout, stderr}: ViewOptions,
): Rendered {
  const {items} = list;
  const lookAlikes = items.filter(({type}) => type !== 'mark');
  if (format === 'json' || format === 'yaml') return {data: serialised(list, format), notices: []};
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
  const isBrief = hasHeaders && !isWide;
  const story = ({explanation, author, value}: ListedMark): string =>
    [explanation, author && `set by ${author}`, value && `value ${quoted(value, MAX_VALUE_LENGTH)}`]
      .filter(Boolean)
      .join('; ');
  const ageOf = ({time, timeSource}: ListedMark): string =>
    time === null
      ? 'unknown'
      : `${timeSource === 'managedFields' ? '>=' : ''}${age(Date.parse(list.evaluatedAt) - Date.parse(time))}`;
  const rows = table(
    [
      {header: 'NAMESPACE', cell: ({namespace}) => namespace, isShown: showsNamespace},
      {header: 'MACHINE', cell: ({machine}) => machine},
      {header: 'NODE', cell: ({node}) => node, isShown: isWide},
      {
        header: 'GROUP',
        cell: ({group}) => group && targetNameOf(group),
        isShown: !isBrief || items.some(({machine}) => !machine),
      },
      {
        header: 'TYPE',
        cell: ({type}) => type,
        paint: ({type}) => (type === 'mark' ? undefined : stdout.colours.magenta),
      },
      {header: 'KEY', cell: ({key}) => key, isShown: isWide},
      {header: 'AUTHOR', cell: ({author}) => author, isShown: !isBrief},
      {header: 'AGE', cell: ageOf},
      {header: 'VALUE', cell: ({value}) => quoted(value, isWide ? Infinity : MAX_VALUE_LENGTH), isShown: !isBrief},
      {header: 'WHAT IT DOES', cell: (item) => (isBrief ? story(item) : item.explanation)},
    ],
    items,
    {...stdout, isWide, hasHeaders},
  );
  const fixes = lookAlikes.map(
    ({type, key, machine, group, fix}) =>
      `${type === 'replace-note' || type === 'hold' ? 'Clear' : isKnownMarkKey(key) ? 'Fix' : 'Look at'} the ${type} on ${safe(machine ?? (group ? targetNameOf(group) : ''))}:\n${commandText('', fix, hasHeaders ? stdout : stderr, '  ')}`,
  );
  return hasHeaders ? {data: paragraphs(rows, fixes), notices: []} : {data: rows, notices: fixes};
}

function quoted(value: string, maxLength: number = MAX_VALUE_LENGTH * 4): string {
  return `"${value.length > maxLength ? `${value.slice(0, maxLength - 3)}...` : value}"`;
}

/** What is about to be written, and where. */
export function markIntent({operation, writes, snapshot}: WritePlan): string {
  const machines = writes.flatMap((write) => (write.operation === 'scale' ? [] : write.machine));
  const verb = operation === 'mark' ? 'Marking' : 'Unmarking';
  const place = `${inNamespaces(machines.map(({namespace}) => namespace))} of ${snapshot.origin.description}`;
  return machines.length > 0 ? safe(`${verb} ${listed(machines)} ${place}.`) : '';
}

/** Each group's next scale-down. What is said about the write itself comes before the last command. */
export function nextScaleDownText({plans, snapshot}: WritePlan, findings: readonly Finding[], style: Style): string {
  const [options, about] = [{...style, isWide: false, hasHeaders: true}, findingsText(findings, {snapshot}, style)];
  const views = plans.map((plan) => groupView(plan, options, plan === plans.at(-1) ? about : []));
  return paragraphs(...views, plans.length === 0 ? about : []);
}

export function markResultLines({journal, plan, dryRun}: WriteResult, flags: UserFlags): string[] {
  return [...journal.marks.values()].map((outcome) => resultLine(outcome, plan.snapshot.now, dryRun, flags));
}

function resultLine(outcome: MarkOutcome, now: number, dryRun: DryRun, flags: UserFlags): string {
  const {
    machine: {name},
    result,
    mark,
  } = outcome;
  const details = mark && `${describeMark(mark, now)}, value ${quoted(mark.value)}`;
  const suffix = dryRun === 'none' ? '' : ` (${dryRun} dry run)`;
  const isNote = mark?.key === NOTE;
  const cleared = isHeld(outcome.edit.machine)
    ? describeHold(outcome.edit.machine)
    : isNote && 'the note of an unfinished replace';
  const text = {
    marked: `marked${suffix}`,
    unmarked: cleared
      ? `no longer has ${cleared}${suffix}; the count was left as it is`
      : `unmarked${suffix}; it was ${details ?? ''}`,
    'already-marked': `is already ${details ?? ''}; left as it is`,
    'not-marked': 'was not marked',
    'already-deleting': 'is already being deleted; not marked',
    failed: `failed: ${failureOf(outcome, flags) ?? ''}`,
    'not-attempted': 'was not written',
  }[result];
  return safe(`machine/${name} ${text}`);
}

export function markResultView(result: WriteResult, format: 'json' | 'yaml' | undefined, style: Style): string {
  const {plan, verdict} = result;
  if (format) return serialised(markResultDocument(result, style.flags), format);
  if (verdict === 'declined' || verdict === 'refused') return '';
  const lines = markResultLines(result, style.flags);
  return paragraphs(
    lines.length > 0 ? lines : 'There are no marks to clear.',
    nextScaleDownText(plan, [...plan.risks, ...plan.findings], style),
  );
}
