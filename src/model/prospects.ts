/** What will take a Machine if nobody does anything. It assumes that nothing recovers, and that nothing else fails. */

import {byName, uniqueBy} from '../util/collections.js';
import {age} from '../util/words.js';
import type {Machine} from './objects.js';
import type {Suggestion} from './suggestions.js';

export const CAUSES = [
  'health-check',
  'rollout',
  'upgrade',
  'certificates',
  'scale-down',
  'group-deleted',
  'autoscaler',
] as const;

/**
 * `due`: it goes at its time, within half a minute. `queued`: it goes when its turn comes. `possible`: it may go.
 * `held`: it would go, but stays until someone changes something.
 */
export const STATES = ['due', 'queued', 'possible', 'held'] as const;

export interface Prospect {
  readonly machine: Machine;
  readonly cause: (typeof CAUSES)[number];
  readonly state: (typeof STATES)[number];
  /** When it is due, or the earliest moment. */
  readonly time?: number | undefined;
  /** Two clauses: why it goes, and what it waits for or what leaves that open. */
  readonly why: string;
  readonly hold?: string | undefined;
  readonly prevention?: Suggestion | undefined;
  /** Its group's place in the order of an upgrade. */
  readonly turn?: number | undefined;
}

/** A Machine that is due within this long is not said to stay. */
export const SOON = 3_600_000;

/** A health check may come this much after its time, and then takes all that are due. */
export const SAME_PASS = 20_000;

export function isSoon(prospect: Prospect | undefined, now: number): prospect is Prospect {
  return prospect !== undefined && prospect.state !== 'held' && (prospect.time ?? now) <= now + SOON;
}

/** No prospect becomes surer than it was. */
export function weakened(prospect: Prospect, state: Prospect['state'], hold: string | undefined): Prospect {
  const isWeaker = STATES.indexOf(state) > STATES.indexOf(prospect.state);
  return hold !== undefined && isWeaker ? {...prospect, state, hold} : prospect;
}

export function soonestFirst(now: number): (a: Prospect, b: Prospect) => number {
  const start = ({time = now}: Prospect): number => Math.max(time, now);
  return (a, b) =>
    Number(a.state === 'held') - Number(b.state === 'held') ||
    start(a) - start(b) ||
    STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
    (a.turn ?? 0) - (b.turn ?? 0) ||
    byName(a.machine, b.machine);
}

/** For each Machine, what takes it first. By uid. */
export function firstForEach(prospects: readonly Prospect[], now: number): Map<string, Prospect> {
  const firsts = uniqueBy(prospects.toSorted(soonestFirst(now)), ({machine}) => machine.uid);
  return new Map(firsts.map((prospect) => [prospect.machine.uid, prospect]));
}

/** For several releases that may be running, each with its own answer. */
export function agreedBetween(answers: readonly (readonly Prospect[])[], now: number): Prospect[] {
  const each = answers.map((prospects) => firstForEach(prospects, now));
  return [...firstForEach(answers.flat(), now)].map(([uid, first]) => {
    const isAgreed = each.every((one) => one.get(uid)?.state === first.state && one.get(uid)?.time === first.time);
    return isAgreed ? first : weakened(first, 'possible', 'that depends on the release of Cluster API');
  });
}

/** Such as "in 4m". */
export function describeTime({time, state}: Pick<Prospect, 'time' | 'state'>, now: number): string {
  if (time === undefined) return state === 'queued' ? 'at its turn' : 'at any time';
  return time <= now ? 'now' : `in ${age(time - now)}`;
}

export function leftToOwner(prospect: Prospect): Prospect {
  return weakened(prospect, 'possible', 'its controller decides by rules that are not modelled');
}
