import {verdictWords} from '../drain/words.js';
import {withFate} from '../model/fates.js';
import type {Finding} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import type {RemovalPlan} from '../operations/removal/removal-plan.js';
import type {MachineProgress, RemovalResult, Write} from '../operations/removal/removal-result.js';
import {describeWrite, writesOfRemoval} from '../operations/removal/writes.js';
import {type Replacement, type ReplacementPlan, writesOfReplacement} from '../operations/replacement/replacement.js';
import {targetNameOf} from '../plan/names.js';
import type {Plan} from '../plan/types.js';
import {counted, inNamespaces, listed} from '../util/words.js';
import {podTable, workloadText} from './drain-view.js';
import {groupView} from './group-view.js';
import {findingText, paragraphs, wrapped} from './prose.js';
import {safe} from './safe-text.js';
import type {Style} from './style.js';
import {table} from './table.js';

/** The plans, less what a refusal is about to say. Their own commands are left out: they would scale with no marks set. */
export function plansText(plans: readonly Plan[], refusals: readonly Finding[], style: Style): string {
  const isRepeated = ({code}: Finding): boolean =>
    refusals.some((refusal) => refusal.code === code) ||
    (refusals.length > 0 && /^(mark-bypassed|unused-mark)$/.test(code));
  if (plans.length > 1)
    return summaryText(
      plans.map((plan) => ({...plan, findings: plan.findings.filter((one) => !isRepeated(one))})),
      style,
    );
  const views = plans.map((plan) =>
    groupView(
      {...plan, findings: plan.findings.filter((one) => !isRepeated(one))},
      {...style, isWide: false, hasHeaders: true},
      false,
    ),
  );
  return paragraphs(...views);
}

export function writesText(writes: readonly Write[], plans: readonly Plan[], connection: string): string[] {
  if (writes.length === 0) return ['There is nothing left to write.'];
  return [
    `Writes ${inNamespaces(plans.map(({target}) => target.namespace))} of ${connection}:`,
    ...writes.map((write) => `  ${describeWrite(write)}`),
  ].map(safe);
}

/** One row for each Machine that goes, and then only the findings that need attention. */
export function summaryText(plans: readonly Plan[], style: Style, how?: (plan: Plan) => string): string {
  const rows = plans.flatMap((plan) => withFate(plan.machines, 'delete', 'maybe').map((machine) => ({plan, machine})));
  const isSpread = (valueOf: (plan: Plan) => string): boolean => new Set(plans.map(valueOf)).size > 1;
  const labels = [...new Set(plans.flatMap(({spreads = []}) => spreads.map(({label}) => label)))];
  const options = {...style, isWide: false, hasHeaders: true};
  const overview = table(
    [
      {header: 'NAMESPACE', cell: ({plan}) => plan.target.namespace, isShown: isSpread(({target}) => target.namespace)},
      {header: 'CLUSTER', cell: ({plan}) => plan.cluster, isShown: isSpread(({cluster}) => cluster)},
      {header: 'GROUP', cell: ({plan}) => targetNameOf(plan.target)},
      {
        header: how ? 'HOW' : 'REPLICAS',
        cell: ({plan}) => how?.(plan) ?? `${plan.replicas.current} -> ${plan.replicas.desired}`,
      },
      {header: 'MACHINE', cell: ({machine}) => machine.name},
      {header: 'NODE', cell: ({machine}) => machine.node},
      {header: 'FATE', cell: ({machine}) => machine.fate, isShown: rows.some(({machine}) => machine.fate === 'maybe')},
      ...labels.map((label) => ({
        header: label.toUpperCase(),
        cell: ({machine}: (typeof rows)[number]) => machine.labels?.[label] ?? null,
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
  const alarms = plans.flatMap(({target, findings}) =>
    findings
      .filter(({severity}) => severity !== 'info')
      .map((one) =>
        findingText(
          {...one, message: plans.length > 1 ? `${targetNameOf(target)}: ${one.message}` : one.message, fix: null},
          style,
        ),
      ),
  );
  const sources = [...new Set(plans.map(workloadText))].map((line) => wrapped(safe(line), style));
  const headline = `${counted(rows.length, 'Machine')} of ${counted(plans.length, 'group')} would be ${how ? 'replaced' : 'deleted'}.`;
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

export function removalPreview({groups}: RemovalPlan, connection: string, style: Style): string {
  const plans = groups.map(({plan}) => plan);
  return paragraphs(plansText(plans, [], style), writesText(groups.flatMap(writesOfRemoval), plans, connection));
}

export function describeMethod({method, batches, holdsQuorum}: Replacement): string {
  const size = Math.max(...batches.map(({length}) => length));
  return `${method === 'surge' ? 'successor first' : 'delete first'}, ${holdsQuorum || size <= 1 ? 'one' : size} at a time`;
}

export function replacementPreview(plan: ReplacementPlan, connection: string, style: Style): string {
  const plans = plan.groups.map((replacement) => replacement.plan);
  const methods = new Map(plan.groups.map((replacement) => [replacement.plan, describeMethod(replacement)]));
  const resumed = plan.groups
    .filter((one) => one.resumed)
    .map(({group}) =>
      safe(`An earlier replace was cut short in ${targetName(group)}. This run carries on from there.`),
    );
  const writes = writesOfReplacement(plan);
  return paragraphs(
    summaryText(plans, style, (one) => methods.get(one) ?? ''),
    resumed,
    [...writesText(writes, plans, connection), writes.length > 0 ? BOOKMARK_NOTICE : ''],
  );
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

const STATE_LABELS: Readonly<Record<Write['state'], string>> = {
  done: 'Done',
  unknown: 'Sent, but not answered',
  'not-done': 'Not done',
  'not-needed': 'Not needed',
};

/** What was and was not done, for a run that did not succeed. */
export function accountOf({writes, verdict, machines}: RemovalResult): string[] {
  const touched = writes.some(({state}) => state !== 'not-done');
  if (!touched) return writes.length > 0 && verdict !== 'refused' ? ['Nothing was written.'] : [];
  const lines = Object.entries(STATE_LABELS).flatMap(([state, label]) => {
    const inState = writes.filter((write) => write.state === state).map(describeWrite);
    return inState.length > 0 ? [`${label}: ${inState.join(', ')}`] : [];
  });
  const has = (name: string, operation: Write['operation'], ...states: Write['state'][]): boolean =>
    writes.some((write) => write.name === name && write.operation === operation && states.includes(write.state));
  // The mark on a Machine that is being deleted, or is gone, steers nothing any more.
  const kept = machines.filter(
    ({name, state}) => state === 'waiting' && has(name, 'mark', 'done') && !has(name, 'unmark', 'done', 'not-needed'),
  );
  const caution = `The marks were kept on ${listed(kept)}: if the count has fallen, taking them off would send the deletion to another Machine.`;
  const doubt = writes.some(({state}) => state === 'unknown')
    ? ['A write that was not answered may have landed, or may still land.']
    : [];
  return [...lines, ...doubt, ...(kept.length > 0 ? [caution] : [])].map(safe);
}

export function refusalsText({refusals}: Pick<RemovalResult, 'refusals'>, style: Style): string[] {
  return refusals.map((refusal) => findingText(refusal, style));
}
