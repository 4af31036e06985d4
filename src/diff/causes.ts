/** Says which fields of which manifests have an effect, as data and as findings. */

import type {Pace} from '../controllers/edit-rules.js';
import {withFate} from '../model/fates.js';
import {printableField} from '../model/field-names.js';
import {type Finding, finding} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import {describeEdited, type Edit, type ObjectId, type OfType} from '../model/manifest-change.js';
import {blamedIn, type Plan, type PlannedMachine} from '../plan/plan.js';
import {groupBy, namesOf, uniqueBy} from '../util/collections.js';
import type {Difference} from '../util/differences.js';
import {counted, listed} from '../util/words.js';
import type {Cause, ChangePlan} from './change-plan.js';
import type {Impact} from './impact.js';
import type {UnknownObject} from './unmatched-edits.js';

export function causeOf(edit: Edit, effect: Cause['effect'], field: string | null, summary: string): Cause {
  return {
    effect,
    object: {kind: edit.kind, apiGroup: edit.apiGroup, namespace: edit.namespace, name: edit.name},
    field: field && printableField(field),
    summary,
  };
}

export function causesOf({count, rollouts, atATime, unknowns, holds}: Impact): Cause[] {
  return [
    ...holds.map(({edit, summary = ''}) => causeOf(edit, 'held', null, summary)),
    ...(count ? [countCause(count)] : []),
    ...(atATime === undefined ? [] : rolloutCauses(rollouts)),
    ...unknowns.map(({edit, fields, cause}) => causeOf(edit, 'unknown', fields[0] ?? null, cause)),
  ];
}

function countCause({edit, field, replicas, isDropped, summary}: OfType<'count'>): Cause {
  if (summary) return causeOf(edit, 'drift', field, summary);
  return isDropped
    ? causeOf(edit, 'dropped-count', field, `the manifest no longer has ${field}`)
    : causeOf(edit, 'count', field, `${field} becomes ${replicas}`);
}

function rolloutCauses(rollouts: Impact['rollouts']): Cause[] {
  const causes = rollouts.map(({edit, difference, summary}) =>
    causeOf(edit, 'rollout', difference.field, summary ?? describeDifference(edit, difference)),
  );
  return uniqueBy(causes, ({summary}) => summary);
}

export function findingsOfChange(plan: Plan, {count, rollouts, pace}: Impact): Finding[] {
  const rolls = rollouts.length > 0 && pace !== 'unknown';
  return [
    ...countFindings(plan, count),
    ...(rolls ? [rolloutFinding(rolloutCauses(rollouts), pace, withFate(blamedIn(plan), 'later'))] : []),
  ];
}

export function doubtsOf(plan: Plan, {count, surplus, unknowns}: Impact): ChangePlan['doubts'] {
  const maybe = withFate(blamedIn(plan), 'maybe');
  const among = (spares: OfType<'unknown'>['spares']): string[] =>
    namesOf(maybe.filter(({machine}) => !spares?.(machine)));
  return [
    ...unknowns.map(({cause, spares, code = 'not-modelled' as const}) => ({
      code,
      message: cause,
      machines: among(spares),
    })),
    ...(count?.doubt && !count.isDropped && surplus > 0 && !unknowns.some(({cause}) => cause === count.doubt)
      ? [
          {
            code: 'not-modelled' as const,
            message: `${describeEdited(count.edit)} lowers a count. ${count.doubt}`,
            machines: among(undefined),
          },
        ]
      : []),
  ];
}

/** One for each cause, however many groups it reaches. */
export function unknownFindings(plans: readonly ChangePlan[]): Finding[] {
  const doubts = plans.flatMap(({group, doubts}) => doubts.map((doubt) => ({...doubt, group})));
  return [...groupBy(doubts, ({message}) => message)].map(([message, cases]) => ({
    ...finding(
      cases[0]?.code === 'apply-refused' ? 'error' : 'warning',
      cases[0]?.code ?? 'not-modelled',
      `${message} Machines of ${listed(cases.map(({group}) => targetName(group)))} may be deleted or replaced.`,
    ),
    machines: cases.flatMap(({machines}) => machines),
  }));
}

export function unmatchedFindings(unknown: readonly UnknownObject[]): Finding[] {
  return [...groupBy(unknown, ({cause}) => cause)].map(([cause, cases]) => {
    const names = listed(cases.map(({id}) => describeEdited(id)));
    const message = `${cases.length > 1 ? `Each of ${names}` : names} ${cause}`;
    return cases[0]?.isIncomplete
      ? finding('error', 'incomplete', message)
      : finding('warning', 'not-modelled', message);
  });
}

export function upgradeFindings(upgrades: readonly ObjectId[]): Finding[] {
  const message = `The change upgrades or reconfigures ${listed(upgrades.map(describeEdited))}. A new release of Cluster API, of a provider or of a platform can replace Machines although no spec changes, so read its release notes first.`;
  return upgrades.length > 0 ? [finding('warning', 'upgrade', message)] : [];
}

function countFindings({replicas}: Plan, count: OfType<'count'> | undefined): Finding[] {
  if (!count) return [];
  const {edit, field, doubt, isDropped} = count;
  if (!isDropped) return [];
  const message = `The manifest of ${describeEdited(edit)} no longer has ${field}, so the count ${doubt ? 'may go' : 'goes'} from ${replicas.current} to its default, ${count.replicas}. ${doubt ?? 'Put the field back to keep the count.'}`;
  return count.replicas === replicas.current ? [] : [finding('warning', 'count-dropped', message)];
}

function rolloutFinding(
  causes: readonly Cause[],
  pace: Exclude<Pace, 'unknown'>,
  machines: readonly PlannedMachine[],
): Finding {
  const fields = listed([...new Set(causes.map(({object, field}) => `${field ?? ''} of ${describeEdited(object)}`))]);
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

const NAME = /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/;
const TIME = /^[\d:TZ+.-]+$/;
const ENTRY = String.raw`topology\.(?:controlPlane|workers\.\w+\[[^\]]+\])\.`;

/** The only fields whose values are shown, each with the shape that such a value has. The label is the first group. */
const SHOWN_VALUES: readonly (readonly [field: RegExp, value: RegExp])[] = [
  [
    /^spec\.(?:template\.spec\.|topology\.|agentConfig\.)?(version|kubernetesVersion)$/,
    /^v?\d+\.\d+(\.\d+)?([-+](alpha|beta|rc|rke2r|k3s|k0s|eks|vmware)[\d.+-]*)*$/,
  ],
  [new RegExp(String.raw`^spec\.(?:template\.spec\.|${ENTRY})(failureDomain)$`), NAME],
  [new RegExp(String.raw`^spec\.(?:${ENTRY})?(rollout\.after|rolloutAfter|upgradeAfter)$`), TIME],
  [
    /^spec\.(?:template\.spec\.(?:bootstrap\.)?|machineTemplate\.(?:spec\.)?)?(configRef|infrastructureRef|infrastructureTemplate)\.name$/,
    NAME,
  ],
  [/^spec\.rkeConfig\.machinePools\[[^\]]+\]\.(machineConfigRef)\.name$/, NAME],
];

function describeDifference(edit: Edit, {field, from, to}: Difference): string {
  const [pattern, shape] = SHOWN_VALUES.find(([one]) => one.test(field)) ?? [];
  const words = [from, to].map((value) =>
    value === undefined ? 'none' : typeof value === 'string' && shape?.test(value) && value,
  );
  if (pattern && words.every(Boolean)) return `${pattern.exec(field)?.[1] ?? ''} ${words.join(' -> ')}`;
  return field.startsWith('spec.') ? `${printableField(field)} changes` : `${describeEdited(edit)} changes`;
}
