import {finding} from '../../advice/finding.js';
import {familyOf} from '../../controllers/groups.js';
import type {Forecaster} from '../../drain/forecaster.js';
import {describeForecast} from '../../drain/words.js';
import type {Finding} from '../../model/findings.js';
import {isDeleting} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {withForecast, withForecasts} from '../../plan/with-forecast.js';
import type {ReplacementPlan} from '../replacement/replacement.js';
import type {RemovalPlan} from './removal-plan.js';
import {type Removal, writeCount} from './removal.js';

export const DRAIN_CHECKS = ['warn', 'refuse', 'off'] as const;
export type DrainCheck = (typeof DRAIN_CHECKS)[number];

/** Adds the forecast to every group's plan. `forecasters` are by the groups' families. */
export function withDrainCheck(
  {groups, refusals}: RemovalPlan,
  snapshot: Snapshot,
  forecasters: ReadonlyMap<string, Forecaster>,
  check: DrainCheck,
): RemovalPlan {
  const forecasted = groups.map((removal) => {
    const forecaster = forecasters.get(familyOf(removal.group));
    const together = groups.filter(({group}) => familyOf(group) === familyOf(removal.group)).map(({plan}) => plan);
    return forecaster ? {...removal, plan: withForecast(removal.plan, snapshot, forecaster, together)} : removal;
  });
  // With nothing left to write, there is nothing left to refuse.
  const toJudge = check === 'refuse' ? forecasted.filter((removal) => writeCount(removal) > 0) : [];
  return {groups: forecasted, refusals: [...refusals, ...toJudge.flatMap(drainRefusals)]};
}

/** Each batch is forecast by itself, as the one before it has its successors by then. */
export function withReplacementDrainCheck(
  plan: ReplacementPlan,
  forecasters: ReadonlyMap<string, Forecaster>,
  check: DrainCheck,
): ReplacementPlan {
  const groups = plan.groups.map((replacement) => {
    const forecaster = forecasters.get(familyOf(replacement.group));
    const getsSuccessors = replacement.method === 'surge';
    const forecasts = replacement.batches.flatMap((sure) => [
      ...(forecaster?.forecast({sure, possible: [], getsSuccessors}) ?? []),
    ]);
    return forecaster
      ? {...replacement, plan: withForecasts(replacement.plan, forecaster, new Map(forecasts))}
      : replacement;
  });
  return {...plan, groups, refusals: [...plan.refusals, ...(check === 'refuse' ? groups.flatMap(drainRefusals) : [])]};
}

function drainRefusals({named, plan}: Pick<Removal, 'named' | 'plan'>): Finding[] {
  return named
    .filter((machine) => !isDeleting(machine))
    .flatMap(({name, uid}) => {
      const drain = plan.machines.find((one) => one.uid === uid)?.drain;
      if (drain?.verdict === 'completes' || drain?.verdict === 'skipped') return [];
      const why = drain ? describeForecast(name, drain) : `There is no forecast for ${name}.`;
      const code = drain?.verdict === 'blocked' ? 'drain-blocked' : 'drain-uncertain';
      return [
        finding('error', code, `${why} --drain-check=refuse lets only a drain that completes go ahead.`, {
          machines: [{name}],
        }),
      ];
    });
}
