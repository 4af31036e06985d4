import {familyOf} from '../controllers/groups.js';
import type {Forecaster} from '../drain/forecaster.js';
import type {Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {groupBy, uniqueBy} from '../util/collections.js';
import type {Plan} from './types.js';
import {firstToForecast, withForecast} from './with-forecast.js';

/** The plans of one Cluster that need a forecast. Whoever can get that Cluster's workload runs the job. */
export interface ForecastJob<P extends Plan> {
  /** A Machine by which the Cluster can be found. */
  readonly member: Machine;
  /** Pairs each of the plans with its forecast version. */
  readonly run: (forecaster: Forecaster) => (readonly [P, P])[];
}

/** `forecast` is told the other plans of the same Cluster. */
export function forecastJobs<P extends Plan>(
  plans: readonly P[],
  memberOf: (plan: P) => Machine | undefined,
  forecast: (ofCluster: readonly P[], forecaster: Forecaster) => (plan: P) => P,
): ForecastJob<P>[] {
  const wanted = plans.flatMap((plan) => {
    const member = memberOf(plan);
    return member ? [{plan, member}] : [];
  });
  const byCluster = groupBy(wanted, ({member}) => familyOf(member));
  return uniqueBy(wanted, ({member}) => familyOf(member)).map(({member}) => ({
    member,
    run: (forecaster) => {
      const ofCluster = (byCluster.get(familyOf(member)) ?? []).map(({plan}) => plan);
      const add = forecast(ofCluster, forecaster);
      return ofCluster.map((plan) => [plan, add(plan)] as const);
    },
  }));
}

/** Each plan is a what-if of its own. */
export function whatIfJobs(snapshot: Snapshot, plans: readonly Plan[]): ForecastJob<Plan>[] {
  return forecastJobs(
    plans,
    (plan) => firstToForecast(snapshot, plan),
    (_, forecaster) => (plan) => withForecast(plan, snapshot, forecaster),
  );
}

export function withResults<P extends Plan>(plans: readonly P[], results: readonly (readonly [P, P])[]): P[] {
  const done = new Map(results);
  return plans.map((plan) => done.get(plan) ?? plan);
}
