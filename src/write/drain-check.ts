/** Adds the drain forecast to a removal or a replacement, and lets the guards see it. */

import {clusterKeyOf} from '../controllers/groups.js';
import type {Departing, Forecaster} from '../drain/forecaster.js';
import {describeForecast} from '../drain/words.js';
import {withFate} from '../model/fates.js';
import {type Finding, finding, notChecked} from '../model/findings.js';
import {uidsOf} from '../model/objects.js';
import {possibleOwner} from '../owners/ownership.js';
import {killFindings, lossFindings} from '../plan/findings/drain.js';
import {departureIn, dueBeside, forecasted} from '../plan/forecast.js';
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
    .flatMap(({batches, method}) =>
      batches.map((batch) => ({
        sure: [...batch, ...dueBeside(plan.snapshot, group, batch)],
        possible: [],
        getsSuccessors: method === 'surge',
      })),
    );
}

/** A loss that is sure, and cannot be made good once the Machine is deleted, is an error. */
function objectionTo({name, drain}: PlannedMachine): Finding[] {
  const machines = [{name}];
  if (!drain) return [finding('warning', 'drain-uncertain', `There is no forecast for ${name}.`, {machines})];
  const {verdict, lasting, destroyedVolumes, brokenBudgets} = drain;
  const losses = [
    ...(destroyedVolumes.length > 0 ? lossFindings({name, drain}).slice(0, 1) : []),
    ...(brokenBudgets.length > 0 ? killFindings({name, drain}) : []),
  ];
  const code = verdict === 'blocked' ? 'drain-blocked' : 'drain-uncertain';
  return [
    ...losses.map((loss): Finding => ({...loss, severity: 'error'})),
    ...(verdict === 'completes' || verdict === 'skipped'
      ? drain.notChecked.map((spot): Finding => ({...notChecked(spot.what, spot, {machines}), code}))
      : [finding(lasting === 'for-ever' ? 'error' : 'warning', code, describeForecast(name, drain), {machines})]),
  ];
}

/** What a verdict must not be taken to cover. Each completes "Not checked: ...". */
export function uncheckedIn({operation, plans, unchecked = [], writes}: WritePlan): string[] {
  if (operation === 'mark' || operation === 'unmark') return [];
  const scaled = uidsOf(writes.flatMap((write) => (write.operation === 'scale' ? write.group : [])));
  const all = plans.flatMap(({workload, machines, ownership, group, findings: ofPlan}) => {
    const going = withFate(machines, 'delete', 'maybe');
    const owner = scaled.has(group.uid) ? possibleOwner(ownership) : undefined;
    const isSeen = workload && !going.some(({drain}) => drain?.blockers.some(({code}) => code === 'not-checked'));
    return [
      ...(isSeen || going.length === 0 ? [] : ['the drain']),
      ...ofPlan.flatMap(({unchecked}) => unchecked ?? []),
      ...(owner ? [`whether ${owner.kind} puts the count back`] : []),
    ];
  });
  return [...new Set([...all, ...unchecked])];
}

/** A sentence to follow another, with its space. Empty if every check ran. */
export function caveatOf(plan: WritePlan): string {
  const unchecked = uncheckedIn(plan);
  return unchecked.length > 0 ? ` Not checked: ${unchecked.join('; ')}.` : '';
}
