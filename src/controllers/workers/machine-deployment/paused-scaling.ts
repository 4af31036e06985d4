import {inOrder} from '../current-set.js';
import type {MachineDeployment} from '../objects.js';
import {total, type Counts, type Pass} from './counts.js';

/** Why a MachineDeployment with `spec.paused` does not scale at all. */
export type PausedHold = 'controller-crash' | 'on-delete';

type PausedPass = Omit<Pass, 'current'> & {readonly current: Counts | undefined};

/**
 * `spec.paused` stops the rollout, not scaling. This is the only time Cluster API scales sets in proportion.
 * Upstream: `scale`, with `FindOneActiveOrLatest` and `IsSaturated`.
 */
export function scaleWhilePaused(pass: PausedPass, deployment: MachineDeployment): PausedHold | undefined {
  const {all, old, current, desired, rules} = pass;
  if (!current && rules.crashesPausedWithoutCurrentSet) return 'controller-crash';

  const active = all.filter(({spec}) => spec > 0);
  const isSaturated =
    current?.spec === desired &&
    current.available === desired &&
    (!rules.saturationNeedsAnnotation || current.desiredReplicas === desired);

  if (active.length <= 1) {
    const only = active[0] ?? current ?? all.at(-1);
    if (only) only.target = desired;
  } else if (isSaturated) {
    for (const set of old) set.target = 0;
  } else if (deployment.strategy === 'OnDelete') {
    return 'on-delete';
  } else {
    scaleInProportion(pass, active, deployment.statusReplicas);
  }
  return undefined;
}

/** Upstream: `GetProportion` and `getMachineSetFraction`. */
function scaleInProportion(
  {current, desired, surge, rules}: PausedPass,
  active: readonly Counts[],
  fallbackBase: number,
): void {
  const limit = desired === 0 ? 0 : desired + surge;
  const delta = limit - total(active, 'spec');
  const sets = inOrder(delta < 0 ? active : active.toReversed(), 'size');

  let left = delta;
  for (const set of sets) {
    const isReset = {'no-set': false, current: set === current, all: true}[rules.proportionBaseResetFor];
    const base = isReset ? desired + surge : (set.maxReplicas ?? fallbackBase);
    const proportional = (limit === 0 ? 0 : Math.round((set.spec * limit) / Math.max(base, 1))) - set.spec;
    const share = delta < 0 ? Math.max(proportional, left) : Math.min(proportional, left);
    if (left !== 0) {
      set.target += share;
      left -= share;
    }
    set.maxReplicas = desired + surge;
    set.desiredReplicas = desired;
  }
  const [largest] = sets;
  if (largest) largest.target = Math.max(largest.target + left, 0);
}
