import type {Machine} from '../../model/objects.js';
import {byName} from '../../util/order.js';
import {score, type Scored, type Scoring} from './score.js';

/** A Machine's place. It may be anywhere from `earliest` to `latest` (from 0) where the controller's order is open. */
export interface Ranked extends Omit<Scored, 'decay'> {
  readonly earliest: number;
  readonly latest: number;
}

/** Two age scores whose decays are this close are equal at some moments and not at others. */
const DECAY_RESOLUTION = 4.5e-16;

/** The MachineSet controller's order of deletion: highest score first, then by name. Upstream: `getMachinesToDeletePrioritized`. */
export function rank(machines: readonly Machine[], scoring: Scoring, remediated: ReadonlySet<Machine>): Ranked[] {
  const sorted = machines
    .map((machine) => score(machine, scoring, remediated.has(machine)))
    .sort((a, b) => b.score - a.score || byName(a.machine, b.machine));

  const canSwap = (a: Scored, b: Scored | undefined): boolean => {
    if (!b) return false;
    // The controller reads its clock anew for each score, so even equal ages never reach the rule of names.
    if (a.decay !== undefined && b.decay !== undefined) return Math.abs(a.decay - b.decay) <= DECAY_RESOLUTION;
    return a.score === b.score && !scoring.rules.breaksTiesByName;
  };

  let [earliest, latest] = [0, 0];
  return sorted.map((scored, index) => {
    while (earliest < index && !canSwap(scored, sorted[earliest])) earliest++;
    latest = Math.max(latest, index);
    while (canSwap(scored, sorted[latest + 1])) latest++;
    return {machine: scored.machine, tier: scored.tier, score: scored.score, earliest, latest};
  });
}
