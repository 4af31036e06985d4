import {verdictWords} from '../drain/words.js';
import {withFate} from '../model/fates.js';
import {bearsOnWrite, type Finding} from '../model/findings.js';
import {qualifiedName, targetName} from '../model/kinds.js';
import {uidsOf} from '../model/objects.js';
import {pointerTo} from '../owners/count-field.js';
import {findingsThatBear} from '../plan/findings/bearing.js';
import {labelValue} from '../plan/labels.js';
import type {Plan} from '../plan/plan.js';
import {sumBy} from '../util/collections.js';
import {counted, inNamespaces, listed} from '../util/words.js';
import type {MachineProgress} from '../write/progress.js';
import type {Replacement} from '../write/replace/replacement.js';
import type {WriteResult} from '../write/runner.js';
import {
  type MachineOperation,
  pendingWrites,
  replacementsIn,
  waysIn,
  type Write,
  type WritePlan,
  type WriteState,
} from '../write/write-plan.js';
import {isPlatformObject} from './documents/results.js';
import {podTable, workloadText} from './drain-view.js';
import {jointFindingsText, leftOutText} from './finding-views.js';
import {groupView} from './group-view.js';
import {paragraphs, sentence} from './prose.js';
import {safe} from './safe-text.js';
import type {Style} from './style.js';
import {table} from './table.js';

/** The groups of a removal, less what its refusals are about to say. */
export function plansText({plans, refusals}: Pick<WritePlan, 'plans' | 'refusals'>, style: Style): string {
  const isRepeated = ({code}: Finding): boolean =>
    refusals.some((refusal) => refusal.code === code) ||
    (refusals.length > 0 && /^(mark-bypassed|unused-mark)$/.test(code));
  const shown = plans.map((plan) => ({...plan, findings: plan.findings.filter((one) => !isRepeated(one))}));
  return shown.length > 1
    ? summaryText(shown, style)
    : paragraphs(...shown.map((plan) => groupView(plan, {...style, isWide: false, hasHeaders: true})));
}

export function describeWrite(write: Write): string {
  if (write.operation !== 'scale') {
    const verb =
      {note: 'leave a note on', 'clear-note': 'clear the note on'}[write.operation as string] ?? write.operation;
    return `${verb} machine/${write.machine.name}`;
  }
  const {object = write.group, path = []} = write.field ?? {};
  const pointer = pointerTo(path);
  const own = pointer === '/spec/replicas' ? targetName(object) : `${pointer} of ${object.type.kind} ${object.name}`;
  const what = isPlatformObject(object)
    ? `${pointer} of ${qualifiedName(object)} in namespace ${object.namespace}`
    : own;
  return `scale ${what} from ${write.count.from} to ${write.count.to}`;
}

function writesText(plan: WritePlan, style: Style): string[] {
  const writes = pendingWrites(plan);
  if (writes.length === 0) return ['There is nothing left to write.'];
  return [
    `Writes ${inNamespaces(plan.plans.map(({group}) => group.namespace))} of ${plan.snapshot.origin.description}:`,
    ...writes.map((write) => `  ${describeWrite(write)}`),
    ...wayLines(plan),
    ...(plan.operation === 'replace' ? [BOOKMARK_NOTICE] : []),
  ].map((line) => sentence(line.trimStart(), style, line.startsWith(' ') ? '  ' : ''));
}

/** For each group that has a Machine to lose: whether that is held and deleted, or marked. */
export function wayLines(plan: WritePlan): string[] {
  const written = (operation: MachineOperation): Set<string> =>
    uidsOf(pendingWrites(plan).flatMap((write) => (write.operation === operation ? write.machine : [])));
  const [held, marked] = [written('hold'), written('mark')];
  const ofMarks = waysIn(plan).flatMap(({group, named, whyByMarks}) =>
    whyByMarks && named.some(({uid}) => marked.has(uid))
      ? `${targetName(group)} goes by marks, because ${whyByMarks}.`
      : [],
  );
  const ofHolds = 'A held Machine keeps its Pods until the count has fallen, and no other Machine can go in its place.';
  return [...(held.size > 0 ? [ofHolds] : []), ...new Set(ofMarks)];
}

/** One row for each Machine that goes, and then only the findings that need attention. */
function summaryText(plans: readonly Plan[], style: Style, how?: (plan: Plan) => string | undefined): string {
  const rows = plans.flatMap((plan) => withFate(plan.machines, 'delete', 'maybe').map((machine) => ({plan, machine})));
  const isSpread = (valueOf: (plan: Plan) => string): boolean => new Set(plans.map(valueOf)).size > 1;
  const labels = [...new Set(plans.flatMap((plan) => plan.labels))];
  const options = {...style, isWide: false, hasHeaders: true};
  const overview = table(
    [
      {header: 'NAMESPACE', cell: ({plan}) => plan.group.namespace, isShown: isSpread(({group}) => group.namespace)},
      {header: 'CLUSTER', cell: ({plan}) => plan.group.clusterName, isShown: isSpread(({group}) => group.clusterName)},
      {header: 'GROUP', cell: ({plan}) => targetName(plan.group)},
      {
        header: how ? 'HOW' : 'REPLICAS',
        cell: ({plan}) => how?.(plan) ?? `${plan.replicas.current} -> ${plan.replicas.desired}`,
      },
      {header: 'MACHINE', cell: ({machine}) => machine.name},
      {header: 'NODE', cell: ({machine}) => machine.machine.node},
      {header: 'FATE', cell: ({machine}) => machine.fate, isShown: rows.some(({machine}) => machine.fate === 'maybe')},
      ...labels.map((label) => ({
        header: label.toUpperCase(),
        cell: ({plan, machine}: (typeof rows)[number]) => labelValue(plan.snapshot, machine.machine, label),
      })),
      {
        header: 'DRAIN',
        cell: ({machine: {drain}}) => (drain ? verdictWords(drain) : null),
        isShown: plans.some(({workload}) => workload),
      },
    ],
    rows,
    options,
  );
  const ofGroups = plans.map((plan) => ({
    findings: findingsThatBear({...plan, subject: 'write'})
      .filter(bearsOnWrite)
      .map((one) => ({...one, suggestion: undefined})),
    occasion: plan,
    name: plans.length > 1 ? targetName(plan.group) : undefined,
  }));
  const leftOut = sumBy(ofGroups, ({occasion, findings}) => occasion.findings.length - findings.length);
  const alarms = [...jointFindingsText(ofGroups, style), leftOutText(leftOut, '-o json', style)];
  const sources = [...new Set(plans.map(workloadText))].map((line) => sentence(line, style));
  const who =
    rows.length > 0 ? `${counted(rows.length, 'Machine')} of ${counted(plans.length, 'group')}` : 'No Machine';
  const headline = `${who} would be ${how ? 'replaced' : 'deleted'}.`;
  return paragraphs(
    style.colours.bold(headline),
    rows.length > 0 ? overview : '',
    sources,
    podTable(
      rows.map(({machine}) => machine),
      options,
    ),
    alarms,
  );
}

/** What a removal or a replacement is about to do. */
export function previewText(plan: WritePlan, style: Style): string {
  if (plan.operation === 'remove') return paragraphs(plansText(plan, style), writesText(plan, style));
  const replacements = replacementsIn(plan);
  const methods = new Map(replacements.map((one) => [one.group, describeMethod(one)]));
  const resumed = replacements
    .filter((one) => one.resumed)
    .map(({group}) =>
      sentence(`An earlier replace was cut short in ${targetName(group)}. This run carries on from there.`, style),
    );
  return paragraphs(
    summaryText(plan.plans, style, ({group}) => methods.get(group)),
    resumed,
    writesText(plan, style),
  );
}

export function describeMethod({method, batches, holdsQuorum}: Replacement): string {
  const size = Math.max(...batches.map(({length}) => length));
  return `${method === 'surge' ? 'successor first' : 'delete first'}, ${holdsQuorum || size <= 1 ? 'one' : size} at a time`;
}

export const BOOKMARK_NOTICE =
  'Just before a batch goes, its note is copied to one other Machine, and cleared there at the end.';

export function progressLine({name, state, phase, heldBy, detail, overdue}: MachineProgress): string {
  const status = {
    waiting: `${phase ?? 'present'}; waiting for the controller to pick it`,
    deleting: `Deleting${heldBy ? `; ${overdue ? 'held up by' : 'waiting for'} ${heldBy}` : ''}${detail ? `. ${detail}` : ''}`,
    gone: 'gone',
  }[state];
  return safe(`${name}: ${status}`);
}

const STATE_LABELS: Readonly<Record<WriteState, string>> = {
  done: 'Done',
  unknown: 'Sent, but not answered',
  'not-done': 'Not done',
  'not-needed': 'Not needed',
};

/** What was and was not done, for a run that did not succeed. */
export function accountOf({journal, verdict}: WriteResult): string[] {
  const [{writes}, machines] = [journal, [...journal.progress.values()]];
  const touched = writes.some(({state}) => state !== 'not-done');
  if (!touched) return writes.length > 0 && verdict !== 'refused' ? ['Nothing was written.'] : [];
  const lines = Object.entries(STATE_LABELS).flatMap(([state, label]) => {
    const inState = writes.filter((write) => write.state === state).map(describeWrite);
    return inState.length > 0 ? [`${label}: ${inState.join(', ')}`] : [];
  });
  const has = (name: string, operation: MachineOperation, ...states: WriteState[]): boolean =>
    writes.some(
      (write) => write.operation === operation && write.machine.name === name && states.includes(write.state),
    );
  // The mark on a Machine that is being deleted, or is gone, steers nothing any more.
  const kept = machines.filter(
    ({name, state}) => state === 'waiting' && has(name, 'mark', 'done') && !has(name, 'unmark', 'done', 'not-needed'),
  );
  const caution = `The marks were kept on ${listed(kept)}: if the count has fallen, taking them off would send the deletion to another Machine.`;
  const held = machines.filter(
    ({name, state}) =>
      has(name, 'release', 'not-done', 'unknown') &&
      (state === 'deleting'
        ? !has(name, 'hold', 'not-done')
        : state === 'waiting' && has(name, 'hold', 'done', 'unknown')),
  );
  const ofHold = `The hold is still on ${listed(held)}, and keeps any Pods there running. The same command finishes the removal, and unmark releases the hold.`;
  const doubt = writes.some(({state}) => state === 'unknown')
    ? ['A write that was not answered may have landed, or may still land.']
    : [];
  return [...lines, ...doubt, ...(kept.length > 0 ? [caution] : []), ...(held.length > 0 ? [ofHold] : [])].map(safe);
}
