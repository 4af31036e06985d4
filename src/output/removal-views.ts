import type {Finding} from '../model/findings.js';
import type {RemovalPlan} from '../operations/removal/removal-plan.js';
import type {MachineProgress, RemovalResult, Write} from '../operations/removal/removal-result.js';
import {describeWrite, plannedWrites} from '../operations/removal/writes.js';
import type {Plan} from '../plan/types.js';
import {listed} from '../util/words.js';
import {groupView} from './group-view.js';
import {findingText, paragraphs} from './prose.js';
import {safe} from './safe-text.js';
import type {Style} from './style.js';

/** The plans, less what a refusal is about to say. Their own commands are left out: they would scale with no marks set. */
export function plansText(plans: readonly Plan[], refusals: readonly Finding[], style: Style): string {
  const isRepeated = ({code}: Finding): boolean =>
    refusals.some((refusal) => refusal.code === code) ||
    (refusals.length > 0 && /^(mark-bypassed|unused-mark)$/.test(code));
  const views = plans.map((plan) =>
    groupView(
      {...plan, findings: plan.findings.filter((one) => !isRepeated(one))},
      {...style, isWide: false, hasHeaders: true},
      false,
    ),
  );
  return paragraphs(...views);
}

export function writesText(writes: readonly Write[], namespace: string, connection: string): string[] {
  if (writes.length === 0) return ['There is nothing left to write.'];
  return [
    `Writes in namespace ${namespace} of ${connection}:`,
    ...writes.map((write) => `  ${describeWrite(write)}`),
  ].map(safe);
}

export function removalPreview({groups}: RemovalPlan, namespace: string, connection: string, style: Style): string {
  return paragraphs(
    plansText(
      groups.map(({plan}) => plan),
      [],
      style,
    ),
    writesText(groups.flatMap(plannedWrites), namespace, connection),
  );
}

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
