import {isDeleting, type Machine, type Policy} from '../../../model/objects.js';
import {byName} from '../../../util/collections.js';
import {areTooClose, type Span, withSpans} from '../../spans.js';
import type {Scores} from '../rules.js';
import type {WorkerWorld} from '../world.js';

export type ScoreTier =
  'deleting' | 'remediation' | 'named' | 'marked' | 'updating' | 'unhealthy' | 'name' | 'age' | 'saturated' | 'future';

export interface Scored {
  readonly machine: Machine;
  readonly tier: ScoreTier;
  readonly score: number;
  /** `exp(-age / 10 days)`, for a score that still changes with the controller's clock. */
  readonly decay?: number;
}

export interface Scoring extends Pick<WorkerWorld, 'rules' | 'traitsOf'> {
  readonly policy: Policy;
  readonly now: number;
}

export const DELETING_SCORE = 100;
const RANDOM_SCORE = 20;
const TEN_DAYS_IN_SECONDS = 864_000;

export function scoresFor({rules, policy}: Pick<Scoring, 'rules' | 'policy'>): Scores {
  return policy === 'Random' ? rules.randomScores : rules.ageScores;
}

/** The first test that applies decides. Upstream: `randomDeletionOrder`, `oldestDeletionOrder` and `newestDeletionOrder`. */
function score(machine: Machine, scoring: Scoring, isRemediated: boolean): Scored {
  const scores = scoresFor(scoring);
  if (isDeleting(machine)) return {machine, tier: 'deleting', score: DELETING_SCORE};
  const {isMarked, isUpdating, unhealthySign} = scoring.traitsOf(machine);
  // The count falls for its sake. Others that are being deleted go anyway.
  if (machine.isNamed) return {machine, tier: isMarked ? 'marked' : 'named', score: DELETING_SCORE + 1};
  if (isRemediated) return {machine, tier: 'remediation', score: DELETING_SCORE};
  if (isMarked) return {machine, tier: 'marked', score: scores.marked};
  if (scores.updating && isUpdating) return {machine, tier: 'updating', score: scores.updating};
  if (unhealthySign) return {machine, tier: 'unhealthy', score: scores.unhealthy};
  if (scoring.policy === 'Random') return {machine, tier: 'name', score: RANDOM_SCORE};
  return scoreByAge(machine, scoring, scores.unhealthy);
}

function scoreByAge(machine: Machine, {policy, now}: Scoring, ceiling: number): Scored {
  const orient = (ageScore: number): number => (policy === 'Oldest' ? ageScore : ceiling - ageScore);
  if (machine.createdAt === undefined || machine.createdAt > now) return {machine, tier: 'future', score: orient(0)};
  // The controller looks later than we do, so no Machine is of age zero.
  const seconds = Math.max(now - machine.createdAt, 1) / 1000;
  const decay = Math.exp(-seconds / TEN_DAYS_IN_SECONDS);
  // This exact shape matters: it rounds to the ceiling after 374 days, and so does the controller's.
  const ageScore = ceiling * (1 - decay);
  if (ageScore === ceiling) return {machine, tier: 'saturated', score: orient(ageScore)};
  return {machine, tier: 'age', score: orient(ageScore), decay};
}

export type Ranked = Omit<Scored, 'decay'> & Span;

/** The MachineSet controller's order of deletion: highest score first, then by name. Upstream: `getMachinesToDeletePrioritized`. */
export function rank(machines: readonly Machine[], scoring: Scoring, remediated: ReadonlySet<Machine>): Ranked[] {
  const sorted = machines
    .map((machine) => score(machine, scoring, remediated.has(machine)))
    .sort((a, b) => b.score - a.score || byName(a.machine, b.machine));

  const canSwap = (a: Scored, b: Scored): boolean => {
    // The controller reads its clock anew for each score, so even equal ages never reach the rule of names.
    if (a.decay !== undefined && b.decay !== undefined) return areTooClose(a.decay, b.decay);
    return a.score === b.score && !scoring.rules.breaksTiesByName;
  };

  return withSpans(sorted, canSwap, ({machine, tier, score}, {earliest, latest}) => ({
    machine,
    tier,
    score,
    earliest,
    latest,
  }));
}
