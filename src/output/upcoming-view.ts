import {needsAttention} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import {isDeleting, uidsOf} from '../model/objects.js';
import {describeTime, STATES} from '../model/prospects.js';
import {whereRead} from '../plan/targets/resolve.js';
import type {Upcoming, UpcomingList} from '../plan/upcoming-list.js';
import {countWhere, groupBy} from '../util/collections.js';
import {formatTime} from '../util/time.js';
import {listed} from '../util/words.js';
import {upcomingListDocument} from './documents/upcoming.js';
import {machineResourceName, type Rendered, type ViewOptions} from './explain-view.js';
import {findingsText} from './finding-views.js';
import {commandText, paragraphs, sentence, wrapped} from './prose.js';
import {safe, serialised} from './safe-text.js';
import type {Style} from './style.js';
import {offer} from './suggestions.js';
import {table} from './table.js';

const STATE_COLOURS = {due: 'red', queued: 'magenta', possible: 'magenta', held: 'dim'} as const;
const MAX_PREVENTIONS = 10;

export function upcomingView(list: UpcomingList, options: ViewOptions): Rendered {
  const {format, hasHeaders, stdout, stderr} = options;
  const notices = findingsText(list.findings, list, stderr);
  if (format === 'json' || format === 'yaml')
    return {data: serialised(upcomingListDocument(list, stdout.flags), format), notices};
  if (format === 'name') {
    const going = list.items.filter(({state}) => state !== 'held');
    return {
      data: going.map(({machine}) => machineResourceName(machine.name, machine.type.apiGroup)).join('\n'),
      notices,
    };
  }
  if (list.items.length === 0) return {data: '', notices: [safe(nothingText(list)), ...notices]};
  const rows = upcomingTable(list, options);
  return {
    data: hasHeaders
      ? paragraphs([stdout.colours.bold(wrapped(verdictText(list), stdout))], rows, preventions(list, stdout))
      : rows,
    notices,
  };
}

function nothingText({snapshot, findings}: UpcomingList): string {
  return findings.some(needsAttention)
    ? `Nothing was found ${whereRead(snapshot)}, but not everything could be checked.`
    : `No Machine is set to go ${whereRead(snapshot)}.`;
}

function verdictText({items}: UpcomingList): string {
  const words = {due: 'due', queued: 'queued', possible: 'possible', held: 'held back'};
  const counts = STATES.flatMap((state) => {
    const count = countWhere(items, (item) => item.state === state);
    return count > 0 ? `${count} ${words[state]}` : [];
  });
  return `Machines that go if nothing recovers and nobody does anything: ${listed(counts)}.`;
}

function upcomingTable(
  {items, snapshot: {now}}: UpcomingList,
  {format, hasHeaders, showsNamespace, stdout}: ViewOptions,
): string {
  const isWide = format === 'wide';
  // Without headers, each column but the last is one word.
  const when = (item: Upcoming): string | null => {
    if (item.state === 'held' || item.time === undefined) return null;
    return hasHeaders && !isWide ? describeTime(item, now) : formatTime(item.time);
  };
  const whyOf = ({why, hold}: Upcoming): string => (hold ? `${why}; ${hold}` : why);
  const repeats = new Set(
    items.filter(
      (item, index) => hasHeaders && !isWide && index > 0 && whyOf(item) === whyOf(items[index - 1] ?? item),
    ),
  );
  return table(
    [
      {header: 'NAMESPACE', cell: ({machine}) => machine.namespace, isShown: showsNamespace},
      {header: 'MACHINE', cell: ({machine}) => machine.name},
      {header: 'NODE', cell: ({machine}) => machine.node, isShown: isWide},
      {header: 'GROUP', cell: ({group}) => group && targetName(group), isShown: isWide},
      {header: 'STATE', cell: ({state}) => state, paint: ({state}) => stdout.colours[STATE_COLOURS[state]]},
      {header: 'WHEN', cell: when},
      {header: 'CAUSE', cell: ({cause}) => cause},
      {header: 'WHY', cell: (item) => (repeats.has(item) ? 'as above' : whyOf(item))},
    ],
    items,
    {...stdout, isWide, hasHeaders},
  );
}

function preventions({items, snapshot}: UpcomingList, style: Style): string[] {
  const commands = [...groupBy(items, ({prevention}) => offer(prevention, {snapshot}, style.flags))].flatMap(
    ([command, those]) =>
      command
        ? [
            [
              sentence(`To keep ${listed(those.map(({machine}) => machine))} until you take this back:`, style),
              commandText('', command, style, '  '),
            ],
          ]
        : [],
  );
  const rest = commands.length > MAX_PREVENTIONS ? [`-o json has the commands for the others.`] : [];
  return [...commands.slice(0, MAX_PREVENTIONS).flat(), ...rest];
}

const stateOfItem = ({machine, state, cause, time, hold}: Upcoming, now: number): string =>
  JSON.stringify([machine.uid, state, cause, hold, time !== undefined && time > now && time]);

/** For --watch: the Machines that are new on the list or have moved on, and those that have left it. Undefined if there are none. */
export function upcomingChangesView(
  before: UpcomingList,
  after: UpcomingList,
  options: ViewOptions,
): Rendered | undefined {
  const {now} = after.snapshot;
  const known = new Set(before.items.map((item) => stateOfItem(item, now)));
  const changed = after.items.filter((item) => !known.has(stateOfItem(item, now)));
  const stillListed = uidsOf(after.items.map(({machine}) => machine));
  const left = before.items
    .filter(({machine}) => !stillListed.has(machine.uid))
    .map(({machine}) => {
      const fresh = after.snapshot.find(machine);
      return safe(
        `${machine.name} ${!fresh ? 'is gone' : isDeleting(fresh) ? 'is being deleted' : 'is no longer set to go'}.`,
      );
    });
  const news = after.findings.filter(({message}) => !before.findings.some((one) => one.message === message));
  const notices = findingsText(news, after, options.stderr);
  if (changed.length + left.length + news.length === 0) return undefined;
  const {format, hasHeaders} = options;
  if (format === 'json' || format === 'yaml')
    return {data: (format === 'yaml' ? '---\n' : '') + upcomingView(after, options).data, notices};
  const rows = changed.length > 0 ? upcomingView({...after, items: changed}, {...options, hasHeaders: false}).data : '';
  return format === 'name' || !hasHeaders
    ? {data: rows, notices: [...left, ...notices]}
    : {data: [rows, ...left].filter(Boolean).join('\n'), notices};
}
