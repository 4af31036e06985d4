/** The stage after the ranking: what becomes of the Machines that Plans delete. */

import {autoscalerProspects} from '../controllers/autoscaler.js';
import {clusterKeyOf, parentOf} from '../controllers/groups.js';
import {machinesWith} from '../controllers/prediction.js';
import type {Departing, Forecaster} from '../drain/forecaster.js';
import type {Forecast} from '../drain/types.js';
import type {Fate} from '../model/fates.js';
import {type Group, type Machine, uidsOf} from '../model/objects.js';
import type {Prospect} from '../model/prospects.js';
import {Snapshot} from '../model/snapshot.js';
import {groupBy, uniqueBy} from '../util/collections.js';
import {drainFindings} from './findings/drain.js';
import {upcomingFindings} from './findings/upcoming.js';
import {completed, type Plan, type PlanList} from './plan.js';
import {aboutToGo, withProspect} from './prospects.js';

/** The Plans of one Cluster that need a forecast. Whoever can get that Cluster's workload runs the job. */
export interface ForecastJob<P extends Plan> {
  /** A Machine by which the Cluster can be found. */
  readonly member: Machine;
  /** Pairs each of the Plans with its forecast version. */
  readonly run: (forecaster: Forecaster) => (readonly [P, P])[];
}

export function forecastJobs<P extends Plan>(plans: readonly P[]): ForecastJob<P>[] {
  const wanted = plans.flatMap((plan) => {
    const [member] = [...machinesWith(plan.machines, 'deleting', 'delete', 'maybe'), ...forecastAlone(plan)];
    return member ? [{plan, member}] : [];
  });
  const byCluster = groupBy(wanted, ({member}) => clusterKeyOf(member));
  return uniqueBy(wanted, ({member}) => clusterKeyOf(member)).map(({member}) => ({
    member,
    run: (forecaster) => {
      const ofCluster = (byCluster.get(clusterKeyOf(member)) ?? []).map(({plan}) => plan);
      // One commit carries out all its Plans together. Any other Plan is a what-if of its own.
      const changes = ofCluster.filter(({subject}) => subject === 'change');
      const shared = changes.length > 0 ? forecaster.forecast(departureIn(changes)) : undefined;
      return ofCluster.map((plan) => [plan, forecasted(plan, forecaster, shared)] as const);
    },
  }));
}

/** The list, with the results of its jobs in place of the Plans that they were made from. */
export function afterJobs<List extends PlanList>(list: List, results: readonly (readonly [Plan, Plan])[]): List {
  const done = new Map(results);
  return {...list, plans: list.plans.map((plan) => done.get(plan) ?? plan)};
}

/** The Machines that go if these Plans of one Cluster are carried out at once. */
export function departureIn(plans: readonly Plan[]): Departing {
  const inAll = (...fates: Fate[]): Machine[] => plans.flatMap(({machines}) => machinesWith(machines, ...fates));
  const [only, another] = plans;
  const isOneOfPossible =
    only?.certainty === 'tie' &&
    !another &&
    only.subject !== 'change' &&
    only.loss.atMost === inAll('delete').length + 1;
  const possible = inAll('maybe');
  return {
    sure: [...inAll('deleting', 'delete'), ...(only ? dueBeside(only.snapshot, only.group, possible) : [])],
    possible,
    isOneOfPossible,
  };
}

/** Their Nodes offer no room for long, and their Pods need some too. */
export function dueBeside(snapshot: Snapshot, member: Group | Machine, except: readonly Machine[] = []): Machine[] {
  const uids = uidsOf(except);
  return aboutToGo(snapshot, member).flatMap(({state, machine}) =>
    state === 'due' && !uids.has(machine.uid) ? machine : [],
  );
}

/** A rollout drains its Nodes in turn. A Machine that was asked about but would stay is forecast as if it alone went. */
function forecastAlone({subject, machines, focus}: Plan): Machine[] {
  return subject === 'change' ? machinesWith(machines, 'later') : focus ? [focus.machine] : [];
}

/** `forecasts` are by the Machines' uids. Without them, the Plan is the only one that is carried out. */
export function forecasted<P extends Plan>(
  plan: P,
  forecaster: Forecaster,
  forecasts: ReadonlyMap<string, Forecast> = forecaster.forecast(departureIn([plan])),
): P {
  const alone = uidsOf(forecastAlone(plan));
  const {snapshot, group} = plan;
  const candidates = candidatesIn(plan, forecaster);
  const machines = plan.machines.map((ranked) => {
    const {machine, uid} = ranked;
    const planned = withProspect(ranked, candidates.get(uid), snapshot.now);
    const drain =
      (planned.fate === 'keep' ? undefined : forecasts.get(uid)) ??
      (alone.has(uid) ? forecaster.forecast({sure: [machine], possible: []}).get(uid) : undefined);
    return drain ? {...planned, drain} : planned;
  });
  const drains = machines.flatMap(({name, drain}) => (drain ? [{name, drain}] : []));
  return completed({
    ...plan,
    machines,
    workload: workloadUsedBy(forecaster),
    findings: [
      ...plan.findings,
      ...upcomingFindings(
        snapshot,
        group,
        machines.filter(({uid}) => candidates.has(uid)),
      ),
      ...drainFindings(drains, forecaster.gap),
    ],
  });
}

/** The autoscaler's choice shows only on the Nodes, which the ranking did not have. */
function candidatesIn({snapshot: {asRead}, group, machines}: Plan, forecaster: Forecaster): Map<string, Prospect> {
  const open = uidsOf(machines.filter(({fate, upcoming}) => fate === 'keep' && !upcoming));
  const prospects = autoscalerProspects(asRead, parentOf(asRead, group) ?? group, (one) => forecaster.nodeOf(one));
  return new Map(prospects.filter(({machine}) => open.has(machine.uid)).map((one) => [one.machine.uid, one]));
}

export function workloadUsedBy({world, gap}: Forecaster): NonNullable<Plan['workload']> {
  return {source: world.source, wasRead: !gap};
}
