/** Phrases about a Plan that several views share. */
import {withFate} from '../model/fates.js';
import {hasFinding} from '../model/findings.js';
import {describeSpread} from '../plan/findings/spread.js';
import {nameWithReason} from '../plan/going.js';
import type {Plan, PlannedMachine} from '../plan/types.js';
import {age, counted, listed} from '../util/words.js';

export function releaseText({rules: {version, range}}: Plan, between: ' to ' | '..' = ' to '): string {
  return version ?? `${range?.from ?? ''}${between}${range?.to ?? ''}`;
}

export function ageOf({createdAt}: PlannedMachine, {evaluatedAt}: Plan): string | null {
  return createdAt && age(Date.parse(evaluatedAt) - Date.parse(createdAt));
}

export function headline(plan: Plan): string {
  const {target, replicas, policy, policyIsWhatIf} = plan;
  const policyText = policy ? `, policy ${policy}${policyIsWhatIf ? ' (what if)' : ''}` : '';
  return `${target.kind} ${target.namespace}/${target.name}: ${replicas.current} -> ${replicas.desired} replicas${policyText}, ${plan.rules.provider ?? 'Cluster API'} ${releaseText(plan)}`;
}

export const CERTAINTY_WORDS: Readonly<Record<Plan['certainty'], string>> = {
  exact: 'The prediction is exact.',
  tie: "Part of the controller's choice cannot be predicted.",
  approximate: 'The prediction is approximate.',
  unknown: 'There is no prediction.',
};

export function verdict(plan: Plan): string {
  const {machines, certainty} = plan;
  if (certainty === 'unknown') return CERTAINTY_WORDS.unknown;
  const [sure, maybe, later] = (['delete', 'maybe', 'later'] as const).map((fate) => withFate(machines, fate).length);
  const clauses = [
    ...(sure ? [`${counted(sure, 'Machine')} would be deleted`] : []),
    ...(maybe ? [sure ? `${maybe} more might be` : `${counted(maybe, 'Machine')} could be picked`] : []),
  ];
  const more = clauses.length > 0 ? 'more ' : '';
  const afterwards = hasFinding(plan, 'group-deleting')
    ? `; ${later ?? 0} ${more}would go later, with the whole group`
    : `; the rollout replaces ${later ?? 0} ${more}later`;
  const replaced = later ? afterwards : '';
  return `${clauses.join(', and ') || 'No Machine would be deleted'}${replaced}. ${CERTAINTY_WORDS[certainty]}`;
}

export function spreadText({failureDomains}: Plan): string {
  return failureDomains.length > 0 ? `Failure domains: ${describeSpread(failureDomains)}` : '';
}

export function setsText({machineSets}: Plan): string {
  const inPlay = machineSets.filter(
    ({replicas, role}) => role === 'current' || replicas.current > 0 || replicas.desired > 0,
  );
  const sets = inPlay.map(
    ({name, role, replicas}) => `${name ?? 'a new one'} (${role}) ${replicas.current} -> ${replicas.desired}`,
  );
  return sets.length > 1 ? `MachineSets: ${sets.join(', ')}` : '';
}

export function stepsText({steps}: Plan): string {
  const order = steps.map(
    (names, index) => `${index + 1}. ${names.length > 2 ? `one of ${names.length}` : listed(names, 'or')}`,
  );
  return steps.length > 1 ? `One at a time: ${order.join('; ')}` : '';
}

export function standingText(plan: Plan, machine: PlannedMachine, called: string = machine.name): string {
  const {machines} = plan;
  const ahead = machines.slice(0, machine.rank - 1).map(nameWithReason);
  const outlook = {
    deleting: 'is already being deleted',
    delete: 'would be deleted',
    maybe: 'might be deleted',
    later: `stays for now, but ${hasFinding(plan, 'group-deleting') ? 'goes with its whole group' : 'the rollout will replace it'}`,
    keep: 'stays',
  }[machine.fate];
  const place = `${called} ranks ${machine.rank} of ${machines.length} and ${outlook}.`;
  return ahead.length > 0 ? `${place} Ahead of it: ${listed(ahead)}.` : place;
}

/** Who goes, in few words. */
export function nextToGo({machines, certainty}: Plan): string | null {
  if (certainty === 'unknown') return 'unknown';
  const [[first, ...more], maybe] = [withFate(machines, 'delete'), withFate(machines, 'maybe')];
  const open = maybe.length > 0 ? [`some of ${maybe.length}`] : [];
  return [...(first ? [`${first.name}${more.length > 0 ? ` +${more.length}` : ''}`] : []), ...open].join(', ') || null;
}

/** The codes of the findings that need attention. */
export function alarms({findings}: Plan): string[] {
  return [...new Set(findings.filter(({severity}) => severity !== 'info').map(({code}) => code))];
}
