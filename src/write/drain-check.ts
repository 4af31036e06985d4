/** Adds the drain forecast to a removal or a replacement, and lets the guards see it. */

import {clusterKeyOf} from '../controllers/groups.js';
import type {Departing, Forecaster} from '../drain/forecaster.js';
import {describeForecast} from '../drain/words.js';
import {type Finding, finding} from '../model/findings.js';
import {uidsOf} from '../model/objects.js';
import {departureIn, forecasted} from '../plan/forecast.js';
import type {Plan, PlannedMachine} from '../plan/plan.js';
import {type GuardTerms, judge} from './guards.js';
import {pendingWrites, replacementsIn, type WritePlan} from './write-plan.js';

/** `forecasters` are by `clusterKeyOf`. A plan that is refused already stays as it is. */
export function checkDrains(
  plan: WritePlan,
  forecasters: ReadonlyMap<string, Forecaster>,
  terms: GuardTerms,
): WritePlan {
  if (plan.refusals.length > 0) return plan;
  const plans = plan.plans.map((one) => {
    const forecaster = forecasters.get(clusterKeyOf(one.group));
    const forecasts = departuresOf(plan, one).flatMap((departure) => [...(forecaster?.forecast(departure) ?? [])]);
    return forecaster ? forecasted(one, forecaster, new Map(forecasts)) : one;
  });

  const named = uidsOf(plan.named);
  const written = uidsOf(
    pendingWrites(plan).flatMap((write) => (write.operation === 'scale' ? write.named : write.machine)),
  );
  // With nothing left to write in a group, there is nothing left to refuse.
  const objections = plans
    .filter(({machines}) => machines.some(({uid}) => written.has(uid)))
    .flatMap(({machines}) =>
      machines.filter(({uid, fate}) => named.has(uid) && fate !== 'deleting').flatMap(objectionTo),
    );
  const method = plan.operation === 'remove' ? 'scale' : 'delete';
  return {...plan, plans, refusals: judge(objections, {method, terms}).refusals};
}

/** A removal takes a Cluster's Machines together. A batch of a replacement goes alone, as the one before it has its successors by then. */
function departuresOf(plan: WritePlan, {group}: Plan): Departing[] {
  if (plan.operation === 'remove')
    return [departureIn(plan.plans.filter((one) => clusterKeyOf(one.group) === clusterKeyOf(group)))];
  return replacementsIn(plan)
    .filter((replacement) => replacement.group === group)
    .flatMap(({batches, method}) => batches.map((sure) => ({sure, possible: [], getsSuccessors: method === 'surge'})));
}

function objectionTo({name, drain}: PlannedMachine): Finding[] {
  if (drain?.verdict === 'completes' || drain?.verdict === 'skipped') return [];
  const message = drain ? describeForecast(name, drain) : `There is no forecast for ${name}.`;
  return [
    finding('warning', drain?.verdict === 'blocked' ? 'drain-blocked' : 'drain-uncertain', message, {
      machines: [{name}],
    }),
  ];
}
