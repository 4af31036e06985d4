import type {Pace} from '../controllers/common/edits.js';
import {controllerOf} from '../controllers/registry.js';
import {notModelled} from '../model/edits.js';
import {hasFinding} from '../model/findings.js';
import type {Plan} from '../plan/types.js';
import {countWhere, uniqueBy} from '../util/collections.js';
import {effectsOfType, type OfType, type Touched} from './effects.js';

/** What the effects of a change add up to for one group that stays. */
export interface Impact {
  readonly count: OfType<'count'> | undefined;
  /** How many Machines exceed the new count. */
  readonly surplus: number;
  readonly rollouts: readonly OfType<'rollout'>[];
  readonly pace: Pace;
  /** Undefined unless the change starts a rollout. */
  readonly atATime: number | undefined;
  readonly unknowns: readonly OfType<'unknown'>[];
  /** The Machines that only a pause or a stall keeps. A commit that waits for that to end still deletes. */
  readonly held: ReadonlySet<string>;
  /** The provider picks, by rules that are not modelled. */
  readonly isUnranked: boolean;
  /** More is open than which of several Machines goes. */
  readonly isInDoubt: boolean;
}

export function impactOf(plan: Plan, touched: Touched, count: Impact['count']): Impact {
  const {edited, release} = touched;
  const pace = controllerOf(edited).edits.pace?.(edited, plan.replicas.desired) ?? 'on-delete';
  const rollouts = edited.outdatedByChange?.size || plan.machines.length === 0 ? effectsOfType(touched, 'rollout') : [];
  const unpaced = pace === 'unknown' ? rollouts.map(({edit, difference}) => notModelled(edit, [difference])) : [];
  const unknowns = uniqueBy(effectsOfType({effects: [...touched.effects, ...unpaced]}, 'unknown'), ({cause}) => cause);
  const atATime = typeof pace === 'object' && rollouts.length > 0 ? pace.atATime : undefined;
  const held = new Set(
    plan.findings.filter(({code}) => code === 'paused' || code === 'stalled').flatMap(({machines}) => machines),
  );
  const mayUpdateInPlace = atATime !== undefined && release.featureGates.InPlaceUpdates === true;
  return {
    count,
    surplus: Math.max(living(plan) - plan.replicas.desired, 0),
    rollouts,
    pace,
    atATime,
    unknowns,
    held,
    isUnranked: plan.certainty === 'unknown' && !hasFinding(plan, 'incomplete'),
    isInDoubt: unknowns.length > 0 || count?.doubt !== undefined || held.size > 0 || mayUpdateInPlace,
  };
}

/** A pool may have no Machine objects. Its count then stands for them. */
export function living({machines, replicas, certainty}: Plan): number {
  return machines.length === 0 && certainty === 'unknown'
    ? replicas.current
    : countWhere(machines, ({fate}) => fate !== 'deleting');
}
