import type {Pace} from '../controllers/edit-rules.js';
import {describeEdited, type Edit} from '../model/manifest-change.js';
import {withFate} from '../model/fates.js';
import {type Finding, finding} from '../model/findings.js';
import type {Plan, PlannedMachine} from '../plan/plan.js';
import {uniqueBy} from '../util/collections.js';
import type {Difference} from '../util/differences.js';
import {counted, listed} from '../util/words.js';
import type {Cause} from './change-plan.js';
import type {OfType} from './effects.js';
import type {Impact} from './impact.js';

/** Says which fields of which manifests have an effect, as data and as findings. */

export function causeOf(edit: Edit, effect: Cause['effect'], field: string | null, summary: string): Cause {
  return {
    effect,
    object: {kind: edit.kind, apiGroup: edit.apiGroup, namespace: edit.namespace, name: edit.name},
    field,
    summary,
  };
}

export function causesOf({count, rollouts, atATime, unknowns}: Impact): Cause[] {
  return [
    ...(count ? [countCause(count)] : []),
    ...(atATime === undefined ? [] : rolloutCauses(rollouts)),
    ...unknowns.map(({edit, fields, cause}) => causeOf(edit, 'unknown', fields[0] ?? null, cause)),
  ];
}

function countCause({edit, field, replicas, isDropped}: OfType<'count'>): Cause {
  return isDropped
    ? causeOf(edit, 'dropped-count', field, `the manifest no longer has ${field}`)
    : causeOf(edit, 'count', field, `${field} becomes ${replicas}`);
}

function rolloutCauses(rollouts: Impact['rollouts']): Cause[] {
  const causes = rollouts.map(({edit, difference}) =>
    causeOf(edit, 'rollout', difference.field, describeDifference(difference)),
  );
  return uniqueBy(causes, ({summary}) => summary);
}

export function findingsOfChange(plan: Plan, {count, rollouts, pace, unknowns}: Impact): Finding[] {
  const machines = withFate(plan.machines, 'maybe');
  return [
    ...countFindings(plan, count),
    ...(rollouts.length > 0 && pace !== 'unknown'
      ? [rolloutFinding(rolloutCauses(rollouts), pace, withFate(plan.machines, 'later'))]
      : []),
    ...unknowns.map(({cause}) =>
      finding('warning', 'not-modelled', `${cause} That may replace the Machines of this group.`, {machines}),
    ),
  ];
}

function countFindings({replicas}: Plan, count: OfType<'count'> | undefined): Finding[] {
  if (!count) return [];
  const {edit, field, doubt, isDropped} = count;
  if (!isDropped) return doubt ? [finding('warning', 'not-modelled', doubt)] : [];
  const message = `The manifest of ${describeEdited(edit)} no longer has ${field}, so the count ${doubt ? 'may go' : 'goes'} from ${replicas.current} to its default, ${count.replicas}. ${doubt ?? 'Put the field back to keep the count.'}`;
  return count.replicas === replicas.current ? [] : [finding('warning', 'count-dropped', message)];
}

function rolloutFinding(
  causes: readonly Cause[],
  pace: Exclude<Pace, 'unknown'>,
  machines: readonly PlannedMachine[],
): Finding {
  const fields = listed(causes.map(({object, field}) => `${field ?? ''} of ${describeEdited(object)}`));
  return pace === 'on-delete'
    ? finding(
        'info',
        'rollout-starts',
        `The change of ${fields} makes Machines outdated. This group replaces one only when someone deletes it.`,
      )
    : finding(
        'warning',
        'rollout-starts',
        `The change of ${fields} starts a rollout, which replaces up to ${counted(pace.atATime, 'Machine')} at a time.`,
        {machines},
      );
}

/** These are never credentials, so their values can be shown. */
const PLAIN_FIELD =
  /(?:^|\.)(version|kubernetesVersion|failureDomain|release\.image|rollout\.after|rolloutAfter|upgradeAfter|\w+(?:Ref|Template)\.(?:name|kind))$/;

function describeDifference({field, from, to}: Difference): string {
  const label = field.includes('ConfigSpec') ? undefined : PLAIN_FIELD.exec(field)?.[1];
  const word = (value: unknown): string => (typeof value === 'string' ? value : 'none');
  return label ? `${label.replace(/\.name$/, '')} ${word(from)} -> ${word(to)}` : `${field} changes`;
}
