import type {Fate} from '../model/fates.js';
import type {Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {type ForecastJob, forecastJobs} from '../plan/forecast-jobs.js';
import {plannedAs, withForecasts} from '../plan/with-forecast.js';
import type {ChangePlan} from './types.js';

/** One commit carries out all the Plans of a Cluster together. A rollout drains its Nodes in turn. */
export function changeJobs(snapshot: Snapshot, all: readonly ChangePlan[]): ForecastJob<ChangePlan>[] {
  return forecastJobs(
    all,
    (plan) => plannedAs(snapshot, plan, 'deleting', 'delete', 'maybe', 'later')[0],
    (plans, forecaster) => {
      const inAll = (...fates: Fate[]): Machine[] => plans.flatMap((plan) => plannedAs(snapshot, plan, ...fates));
      const forecasts = forecaster.forecast({sure: inAll('deleting', 'delete'), possible: inAll('maybe')});
      for (const machine of inAll('later')) {
        const alone = forecaster.forecast({sure: [machine], possible: []}).get(machine.uid);
        if (alone) forecasts.set(machine.uid, alone);
      }
      return (plan) => ({...withForecasts(plan, forecaster, forecasts), change: plan.change});
    },
  );
}
