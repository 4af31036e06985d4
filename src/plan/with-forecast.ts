/** The stage after the Plan: what becomes of the Machines that it deletes. */

import {gravestFirst} from '../advice/finding.js';
import {machineTypes} from '../controllers/registry.js';
import type {Forecaster} from '../drain/forecaster.js';
import type {Forecast} from '../drain/types.js';
import {type Fate, FATES, withFate} from '../model/fates.js';
import {type Machine, MACHINE} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {drainFindings} from './findings/drain.js';
import {isPlainTie} from './gates.js';
import {invitesScaling, type Plan} from './types.js';

/** The Plan's own Machines with these fates, as the Snapshot has them. */
export function plannedAs(snapshot: Snapshot, plan: Plan, ...fates: readonly Fate[]): Machine[] {
  const type = machineTypes().find(({apiGroup}) => apiGroup === (plan.target.apiGroup ?? MACHINE.apiGroup)) ?? MACHINE;
  return withFate(plan.machines, ...fates).flatMap(({name}) => snapshot.get(type, plan.target.namespace, name) ?? []);
}

/** A Machine that needs a forecast, by which its Cluster can be found. */
export function firstToForecast(snapshot: Snapshot, plan: Plan): Machine | undefined {
  return plannedAs(snapshot, plan, 'deleting', 'delete', 'maybe')[0] ?? focusOf(snapshot, plan);
}

function focusOf(snapshot: Snapshot, plan: Plan): Machine | undefined {
  return plan.focus === null ? undefined : plannedAs(snapshot, plan, ...FATES).find(({name}) => name === plan.focus);
}

/** `together` are all the plans of this Cluster that are carried out at once, this one included. */
export function withForecast(
  plan: Plan,
  snapshot: Snapshot,
  forecaster: Forecaster,
  together: readonly Plan[] = [plan],
): Plan {
  const inAll = (...fates: Fate[]): Machine[] => together.flatMap((one) => plannedAs(snapshot, one, ...fates));
  const surplus = withFate(plan.machines, 'maybe', 'later', 'keep').length - plan.replicas.desired;
  const isOneOfPossible = together.length === 1 && isPlainTie(plan) && surplus === 1;
  const forecasts = forecaster.forecast({sure: inAll('deleting', 'delete'), possible: inAll('maybe'), isOneOfPossible});
  // One that was asked about but would stay is forecast as if it alone were removed.
  const focus = focusOf(snapshot, plan);
  const alone =
    focus && !forecasts.has(focus.uid) ? forecaster.forecast({sure: [focus], possible: []}).get(focus.uid) : undefined;
  return withForecasts(plan, forecaster, focus && alone ? forecasts.set(focus.uid, alone) : forecasts);
}

/** `forecasts` are by the Machines' uids. */
export function withForecasts(plan: Plan, forecaster: Forecaster, forecasts: ReadonlyMap<string, Forecast>): Plan {
  const machines = plan.machines.map((machine) => {
    const drain = forecasts.get(machine.uid);
    return drain ? {...machine, drain} : machine;
  });
  const forecasted = machines.flatMap(({name, drain}) => (drain ? [{name, drain}] : []));
  const findings = [...plan.findings, ...drainFindings(forecasted, forecaster.gap)].sort(gravestFirst);
  const mayOfferScaling = invitesScaling({...plan, findings});
  return {
    ...plan,
    machines,
    workload: {source: forecaster.world.source, wasRead: !forecaster.gap},
    findings: findings.map((one) =>
      !mayOfferScaling && one.fix === plan.replicas.command ? {...one, fix: null} : one,
    ),
  };
}
