import {listed} from '../util/words.js';
import type {Machine} from './objects.js';

/** In the order in which Machines leave. */
export const FATES = ['deleting', 'delete', 'maybe', 'later', 'keep'] as const;

/**
 * `deleting`: it is being deleted already. `delete`: it goes in every possible outcome, and `maybe` in some.
 * `later`: it survives this step, but something else takes it. `keep`: it stays.
 */
export type Fate = (typeof FATES)[number];

export const REASONS = [
  'deleting',
  'group-deleting',
  'remediation',
  'marked',
  'updating',
  'unhealthy',
  'name-order',
  'oldest',
  'newest',
  'age-saturated',
  'future-dated',
  'moved',
  'marked-outdated',
  'outdated-unhealthy',
  'outdated',
  'already-chosen',
  'no-failure-domain',
  'failure-domain',
  'named',
  'replaced',
  'provider-decides',
  'not-checked',
] as const;

/**
 * Why a Machine stands where it does. `age-saturated`: it is too old for the controller to tell its age. `moved`: an in-place update takes it
 * to another MachineSet. `already-chosen`: the controller has noted it for deletion. `named` and `replaced`: the user asked for it.
 */
export type Reason = (typeof REASONS)[number];

export function withFate<Item extends {readonly fate: Fate}>(
  items: readonly Item[],
  ...fates: readonly Fate[]
): Item[] {
  return items.filter(({fate}) => fates.includes(fate));
}

/** Who would go: for certain, and perhaps. */
export interface Victims<Item = Machine> {
  readonly sure: readonly Item[];
  readonly possible: readonly Item[];
}

/** Empty if there are none. */
export function describeVictims({sure, possible}: Victims<string | {readonly name: string}>): string {
  return [
    ...(sure.length > 0 ? [`${listed(sure)} would go`] : []),
    ...(possible.length > 0 ? [`${listed(possible, 'or')} might go`] : []),
  ].join(', and ');
}

export function allOf({sure, possible}: Victims): Machine[] {
  return [...sure, ...possible];
}
