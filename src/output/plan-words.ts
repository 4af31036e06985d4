/** Phrases about a Plan that several views share. */
import {checksGap} from '../controllers/health/checks.js';
import {groupTypes} from '../controllers/registry.js';
import {withFate} from '../model/fates.js';
import {needsAttention} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import {CLUSTER, MACHINE} from '../model/objects.js';
import {describeTime, isSoon, soonestFirst} from '../model/prospects.js';
import {idOf} from '../model/workload.js';
import type {ReplicaOwner} from '../owners/owner.js';
import {describeSpread, labelSpread} from '../plan/findings/spread.js';
import {nameWithReason} from '../plan/going.js';
import {type Plan, type PlannedMachine, shownFate} from '../plan/plan.js';
import {countWhere} from '../util/collections.js';
import {formatVersion} from '../util/version.js';
import {age, counted, listed} from '../util/words.js';

export function releaseText({release}: Plan, between: ' to ' | '..' = ' to '): string {
  const {from, to} = release.range;
  return from === to ? formatVersion(from) : `${formatVersion(from)}${between}${formatVersion(to)}`;
}

export function ageOf({machine: {createdAt}}: PlannedMachine, {snapshot}: Plan): string | null {
  return createdAt === undefined ? null : age(snapshot.now - createdAt);
}

/** `targetName` for an object of which only the name of its kind is known. */
export function targetNameOf({kind, name, resource}: Pick<ReplicaOwner, 'kind' | 'name' | 'resource'>): string {
  if (resource) return `${resource}/${name}`;
  return targetName({type: [...groupTypes(), CLUSTER, MACHINE].find((type) => type.kind === kind) ?? {kind}, name});
}

export function headline(plan: Plan): string {
  const {group, replicas, policy, isPolicyWhatIf, release} = plan;
  const policyText = policy ? `, policy ${policy}${isPolicyWhatIf ? ' (what if)' : ''}` : '';
  return `${group.type.kind} ${idOf(group)}: ${replicas.current} -> ${replicas.desired} replicas${policyText}, ${release.provider.ownName ?? 'Cluster API'} ${releaseText(plan)}`;
}

const CERTAINTY_WORDS: Readonly<Record<Plan['certainty'], string>> = {
  exact: 'The prediction is exact.',
  tie: "Part of the controller's choice cannot be predicted.",
  approximate: 'The prediction is approximate.',
  unknown: 'There is no prediction.',
};

/** The numbers are the Plan's loss, which the gates count too. */
export function lossText({machines, certainty, loss, state}: Plan): string {
  if (certainty === 'unknown') return CERTAINTY_WORDS.unknown;
  const {sure, atMost, replaced} = loss;
  const [named, maybe] = [withFate(machines, 'delete').length, withFate(machines, 'maybe').length];
  const more = (count: number): string => (sure > 0 ? `${count} more` : counted(count, 'Machine'));
  const picked = sure > named ? `, ${named > 0 ? `${sure - named} of them ` : ''}picked from ${maybe}` : '';
  const when = state.isDoomed
    ? 'would go later, with the whole group'
    : maybe === 0
      ? 'would go once its controller runs again'
      : 'might go';
  const clauses = [
    sure > 0
      ? `${counted(sure, 'Machine')} would be deleted${picked}`
      : atMost > 0 && maybe > 0
        ? ''
        : `No Machine would be deleted${atMost > 0 ? ' now' : ''}`,
    atMost > sure ? `${state.isDoomed ? '' : 'up to '}${more(atMost - sure)} ${when}` : '',
    replaced > 0 ? `the rollout replaces ${replaced} ${atMost > 0 ? 'more ' : ''}later` : '',
  ];
  const sentence = clauses.filter(Boolean).join('; ');
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}. ${CERTAINTY_WORDS[certainty]}`;
}

/** What `keep` does not cover. */
export function unattendedText({snapshot, group, machines, subject}: Plan): string {
  const isUnchecked =
    subject !== 'change' && checksGap(snapshot, group) && machines.some((one) => shownFate(one) === 'keep');
  const due = countWhere(machines, (one) => shownFate(one) !== one.fate);
  return [
    due > 0 ? `Whatever the count, ${counted(due, 'Machine')} will or may go soon.` : '',
    isUnchecked ? 'Health checks were not read.' : '',
  ]
    .join(' ')
    .trim();
}

/** How many Machines go within the hour whatever the count, and when the first does. */
export function dueText({snapshot: {now}, machines}: Plan): string | null {
  const [first, ...others] = machines
    .flatMap(({upcoming}) => (isSoon(upcoming, now) ? upcoming : []))
    .sort(soonestFirst(now));
  const outdated = countWhere(machines, ({fate}) => fate === 'later');
  if (!first) return outdated > 0 ? `${outdated} queued` : null;
  return `${others.length + 1}${first.state === 'possible' ? '?' : ''} ${first.time === undefined ? 'queued' : describeTime(first, now)}`;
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
  const outcome = {
    deleting: 'is already being deleted',
    delete: 'would be deleted',
    maybe: 'might be deleted',
    later: `stays for now, but ${plan.state.isDoomed ? 'goes with its whole group' : 'the rollout will replace it'}`,
    keep: machine.isDueSoon ? 'is left by the count, but is about to go' : 'stays',
  }[machine.fate];
  const place = `${called} ranks ${machine.rank} of ${machines.length} and ${outcome}.`;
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
  return [...new Set(findings.filter(needsAttention).map(({code}) => code))];
}

export function labelSpreadText(plan: Plan, label: string): string {
  return `By ${label}: ${describeSpread(labelSpread(plan, label))}`;
}
