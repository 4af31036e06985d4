/** The checks that let a pipeline stop on a plan. Each returns why it trips, if it does. */
import {type Fate, withFate} from '../model/fates.js';
import {hasFinding, SEVERITIES, type Severity} from '../model/findings.js';
import {sumBy} from '../util/collections.js';
import {counted, listed, listedWith} from '../util/words.js';
import type {Plan, PlanList} from './types.js';

export function failsOn(list: PlanList, threshold: Severity): string | undefined {
  if (list.items.length === 0) return 'found no group to check';
  return findingsFrom(list, threshold);
}

export function findingsFrom(list: PlanList, threshold: Severity): string | undefined {
  const findings = [...list.findings, ...list.items.flatMap((plan) => plan.findings)];
  const codes = findings
    .filter(({severity}) => SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(threshold))
    .map(({code}) => code);
  return codes.length > 0 ? `found ${listed([...new Set(codes)])}` : undefined;
}

/** Exactly the expected Machines go: each is `delete` or `deleting`, and no other is `delete` or `maybe`. */
export function departsFrom(
  plan: Pick<Plan, 'certainty' | 'machines' | 'findings'> & {readonly scope?: string},
  expected: 'marked' | readonly string[],
): string | undefined {
  if (plan.certainty === 'unknown') return 'there is no prediction for this group';
  const names = new Set(
    expected === 'marked' ? plan.machines.filter(({marked}) => marked).map(({name}) => name) : expected,
  );
  const members = new Set(plan.machines.map(({name}) => name));
  const named = plan.machines.filter(({name}) => names.has(name));
  const others = plan.machines.filter(({name}) => !names.has(name));
  const {scope = 'this group'} = plan;
  const isDoomed = hasFinding(plan, 'group-deleting');
  const cases = [
    [[...names].filter((name) => !members.has(name)), `is not in ${scope}`, `are not in ${scope}`],
    [isDoomed ? withFate(named, 'keep') : withFate(named, 'later', 'keep'), 'would stay', 'would stay'],
    [withFate(named, 'maybe'), 'might stay', 'might stay'],
    [isDoomed ? withFate(others, 'later') : [], 'would go with the whole group', 'would go with the whole group'],
    [withFate(others, 'delete'), 'would go too', 'would go too'],
    [withFate(others, 'maybe'), 'might go too', 'might go too'],
  ] as const;
  const problems = cases
    .filter(([machines]) => machines.length > 0)
    .map(([machines, one, many]) => listedWith(machines, one, many));
  return problems.length > 0 ? problems.join('; ') : undefined;
}

/** How many Machines that are not yet being deleted go at worst. */
export function mostDeletions(plan: Plan): number {
  const count = (...fates: Fate[]): number => withFate(plan.machines, ...fates).length;
  const open = isPlainTie(plan) ? Math.max(count('maybe', 'later', 'keep') - plan.replicas.desired, 1) : Infinity;
  return count('delete') + Math.min(count('maybe'), open) + (hasFinding(plan, 'group-deleting') ? count('later') : 0);
}

/** Who goes is open, but not how many. */
export function isPlainTie(plan: Plan): boolean {
  return plan.certainty === 'tie' && !hasFinding(plan, 'version-matters') && !hasFinding(plan, 'remediation-pending');
}

export function exceedsLimit({items}: Pick<PlanList, 'items'>, limit: number): string | undefined {
  if (items.length === 0) return 'found no group to check';
  const most = sumBy(items, mostDeletions);
  return most > limit ? `is ${limit}, but ${counted(most, 'Machine')} would or might go` : undefined;
}
