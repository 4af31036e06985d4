import type {Machine} from '../../model/objects.js';
import {byName} from '../../util/order.js';
import {areTooClose, withSpans, type Span} from '../common/spans.js';
import {score, type Scored, type Scoring} from './score.js';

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
