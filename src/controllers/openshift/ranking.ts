import type {Machine, Policy} from '../../model/objects.js';
import {byName} from '../../util/collections.js';
import {isMarked} from '../../model/marks.js';
import {areTooClose, withSpans, type Span} from '../spans.js';
import type {OpenShiftRules} from './rules.js';

export type OpenShiftTier = 'marked' | 'failed' | 'no-node' | 'name' | 'age' | 'saturated' | 'future';

interface Scored {
  readonly machine: Machine;
  readonly tier: OpenShiftTier;
  readonly score: number;
  /** For a score that still changes with the controller's clock. */
  readonly decay?: number;
}

/** Where the order is open, a Machine can be anywhere from `earliest` to `latest`. */
export type Placed = Scored & Span;

/** Upstream: `randomDeletePolicy`, `oldestDeletePriority` and `newestDeletePriority` in delete_policy.go. */
function score(machine: Machine, policy: Policy, rules: OpenShiftRules, now: number): Scored {
  const top = policy === 'Random' ? 50 : 100;
  if (isMarked(machine, rules)) return {machine, tier: 'marked', score: top};
  if (machine.hasFailure) return {machine, tier: 'failed', score: top};
  if (policy === 'Random')
    return rules.prefersNoNode && machine.node === undefined
      ? {machine, tier: 'no-node', score: 40}
      : {machine, tier: 'name', score: 20};
  const orient = (ageScore: number): number => (policy === 'Oldest' ? ageScore : top - ageScore);
  if (machine.createdAt === undefined || machine.createdAt > now) return {machine, tier: 'future', score: orient(0)};
  const {ceiling, seconds} = rules.ageCurve;
  const decay = Math.exp(-Math.max(now - machine.createdAt, 1) / 1000 / seconds);
  const ageScore = ceiling * (1 - decay);
  return ageScore === ceiling
    ? {machine, tier: 'saturated', score: orient(ageScore)}
    : {machine, tier: 'age', score: orient(ageScore), decay};
}

/** By name, and then by score with a sort that is not stable. Upstream: `getMachinesToDeletePrioritized`. */
export function rankOnOpenShift(
  machines: readonly Machine[],
  policy: Policy,
  rules: OpenShiftRules,
  now: number,
): Placed[] {
  const byNameAlone = machines.toSorted(byName).map((machine) => score(machine, policy, rules, now));
  const sorted = byNameAlone.toSorted((a, b) => b.score - a.score);
  // The clock is read anew for each score. Under Newest that drift favours the order of names, if the ages are equal.
  const drifts = (a: Scored, b: Scored | undefined): boolean =>
    b !== undefined &&
    areTooClose(a.decay, b.decay) &&
    (policy === 'Oldest' || a.machine.createdAt !== b.machine.createdAt);
  const isLeftAlone = sorted.every((one, index) => one === byNameAlone[index] && !drifts(one, sorted[index + 1]));
  const isStable = machines.length <= rules.stableUpTo || isLeftAlone;
  return withSpans(
    sorted,
    (a, b) => drifts(a, b) || (!isStable && a.score === b.score),
    (one, span) => ({...one, ...span}),
  );
}
