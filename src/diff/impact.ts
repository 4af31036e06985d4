import type {Pace} from '../controllers/edit-rules.js';
import {controllerOf} from '../controllers/registry.js';
import {notModelled, type OfType} from '../model/manifest-change.js';
import {type Plan, surplusIn} from '../plan/plan.js';
import {uniqueBy} from '../util/collections.js';
import {effectsOfType, type Touched} from './effects.js';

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
  /** Those that say why nothing happens. */
  readonly holds: readonly OfType<'nothing'>[];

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

  const mayUpdateInPlace = atATime !== undefined && release.featureGates.InPlaceUpdates === true;
  return {
    count,
    surplus: surplusIn(plan),
    rollouts,
    pace,
    atATime,
    unknowns,
    holds: effectsOfType(touched, 'nothing').filter(({summary}) => summary),
    isInDoubt: unknowns.length > 0 || count?.doubt !== undefined || plan.state.held.length > 0 || mayUpdateInPlace,
  };
}
