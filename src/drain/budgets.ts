/** What disruption budgets make of the evictions from all the going Nodes together. Upstream: `EvictionREST.Create`. */

import {isDeleting} from '../model/objects.js';
import {type Budget, idOf, isFinished, type Pod} from '../model/workload.js';
import {countWhere, groupBy, remember} from '../util/collections.js';
import {counted, listed} from '../util/words.js';
import {unreplaced} from './pod-replacements.js';
import type {RoomForecasts} from './room/forecast.js';
import {
  aboutPod,
  blocker,
  type CaseBlocker,
  type Departure,
  type Scenario,
  type Strength,
  unreadBlocker,
  willBeTimedOut,
} from './scenario.js';

export interface BudgetForecast {
  readonly blockers: CaseBlocker[];
  isSerialised: boolean;
  hasStaleBudget: boolean;
  /** The Pods whose first eviction may be refused, and those among them whose eviction never succeeds. */
  readonly delayed: Set<Pod>;
  readonly stuck: Set<Pod>;
  /** The budgets that lose more Pods than they allow, because this Node is not drained. */
  readonly broken: string[];
}

interface Eviction {
  readonly pod: Pod;
  readonly departure: Departure;
}

interface Demand {
  /** Those that have to be paid for out of the allowance. */
  readonly charged: Eviction[];
  /** Selected Pods that leave at no cost, or die with their Machine. */
  readonly unpaid: Eviction[];
  readonly dying: Eviction[];
}

export function forecastBudgets(scenario: Scenario, room: RoomForecasts): Map<Departure, BudgetForecast> {
  const {index, departures} = scenario;
  const forecasts = new Map<Departure, BudgetForecast>();
  const forecastOf = (departure: Departure): BudgetForecast =>
    remember(forecasts, departure, () => ({
      blockers: [],
      isSerialised: false,
      hasStaleBudget: false,
      delayed: new Set(),
      stuck: new Set(),
      broken: [],
    }));
  const report = (departure: Departure, pods: readonly Pod[], found: CaseBlocker | undefined): void => {
    const {blockers, delayed, stuck} = forecastOf(departure);
    if (found) blockers.push(found);
    for (const pod of pods) delayed.add(pod);
    if (found?.strength === 'for-ever') for (const pod of pods) if (!mayLeaveAnyway(departure, pod)) stuck.add(pod);
  };

  const demands = new Map<Budget, Demand>();
  for (const departure of departures) {
    const guarded = departure.handlings
      .filter(({pod, action}) => departure.isDrained && action === 'evict' && isGuarded(pod))
      .map(({pod}) => pod);
    const gap = index.workload.gaps.poddisruptionbudgets;
    if (gap && guarded.length > 0) report(departure, guarded, unreadBlocker('the disruption budgets', gap));
    for (const {pod, action} of departure.handlings) {
      if (isFinished(pod) || isDeleting(pod)) continue;
      const budgets = index.budgetsOf(pod);
      const isEvicted = departure.isDrained && action === 'evict';
      if (isEvicted && isGuarded(pod) && budgets.length > 1)
        report(departure, [pod], severalBudgets(departure, pod, budgets));
      for (const budget of budgets) {
        const demand = remember(demands, budget, () => ({charged: [], unpaid: [], dying: []}));
        if (!isEvicted) demand.dying.push({pod, departure});
        else if (!isGuarded(pod) || (budgets.length === 1 && isFreeToGo(pod, budget)))
          demand.unpaid.push({pod, departure});
        else if (budgets.length === 1) demand.charged.push({pod, departure});
        else if (departure.deletionPath.drainTimeLeft) demand.dying.push({pod, departure});
      }
    }
  }

  for (const [budget, demand] of demands) {
    const killed = demand.dying.filter(
      ({pod, departure}) =>
        pod.isReady &&
        !departure.isDrained &&
        departure.handlings.some((one) => one.pod === pod && one.action !== 'skip'),
    );
    if (killed.length > budget.allowed)
      for (const departure of new Set(killed.map((one) => one.departure)))
        forecastOf(departure).broken.push(idOf(budget));

    const losses = unreplaced(
      demand.charged.map(({pod}) => pod),
      scenario,
      room,
    );
    for (const [departure, evictions] of groupBy(demand.charged, (one) => one.departure)) {
      const pods = evictions.map(({pod}) => pod);
      const ruling = judge(budget, demand, departure, pods, {...losses, own: unreplaced(pods, scenario, room).least});
      if (ruling === 'at-once') continue;
      forecastOf(departure).hasStaleBudget ||= budget.isStale;
      forecastOf(departure).isSerialised ||= budget.allowed > 0;
      report(departure, pods, ruling === 'serialised' ? undefined : ruling);
    }
  }
  return forecasts;
}

/** Budgets do not apply to a Pod that is finished, Pending or terminating. */
function isGuarded(pod: Pod): boolean {
  return !isFinished(pod) && !isDeleting(pod) && pod.phase !== 'Pending';
}

function isFreeToGo({isReady}: Pod, {unhealthyPolicy, currentHealthy, desiredHealthy}: Budget): boolean {
  return !isReady && (unhealthyPolicy === 'AlwaysAllow' || (currentHealthy >= desiredHealthy && desiredHealthy > 0));
}

function mayLeaveAnyway(departure: Departure, pod: Pod): boolean {
  return pod.canFinish || willBeTimedOut(departure, pod);
}

function severalBudgets(departure: Departure, pod: Pod, budgets: readonly Budget[]): CaseBlocker {
  const message = `Pod ${idOf(pod)} is selected by the disruption budgets ${listed(budgets)}, and Kubernetes evicts no Pod that has more than one.`;
  return blocker('several-budgets', mayLeaveAnyway(departure, pod) ? 'for-now' : 'for-ever', message, aboutPod(pod));
}

/** `losses` counts the charged Pods that get no Ready replacement: in all, and for certain among this Machine's `pods`. */
function judge(
  budget: Budget,
  {charged, unpaid, dying}: Demand,
  departure: Departure,
  pods: readonly Pod[],
  losses: {readonly least: number; readonly most: number; readonly own: number},
): CaseBlocker | 'at-once' | 'serialised' {
  const {allowed, currentHealthy, desiredHealthy, expectedPods, namespace, name} = budget;
  const found = (strength: Strength, problem: string): CaseBlocker =>
    blocker(
      'budget',
      strength,
      `The disruption budget ${idOf(budget)} ${strength === 'maybe' ? 'may keep' : 'keeps'} ${listed(pods.map(idOf))} from being evicted: ${problem}.`,
      {kind: 'PodDisruptionBudget', namespace, name, pods},
    );
  const elsewhere = (evictions: readonly Eviction[]): Eviction[] =>
    evictions.filter((one) => one.departure !== departure);
  // A replacement for any of these may be healthy, and raise the allowance.
  const mayRecover = unpaid.length > 0 || elsewhere(dying).some(({pod}) => !pod.isReady);
  const forNow: Strength = mayRecover ? 'maybe' : 'for-now';
  const forEver = pods.every((pod) => mayLeaveAnyway(departure, pod)) ? forNow : 'for-ever';

  const isPolicyKnown = [undefined, 'IfHealthyBudget', 'AlwaysAllow'].includes(budget.unhealthyPolicy);
  if (!isPolicyKnown && pods.some(({isReady}) => !isReady))
    return found('maybe', 'its policy for unhealthy Pods is not known here');
  if (budget.hasFailedSync) return found(forEver, 'Kubernetes cannot work out how many Pods it expects (SyncFailed)');
  if (budget.isStale) return found('maybe', 'its status is out of date');

  const spare = allowed - countWhere(elsewhere(dying), ({pod}) => pod.isReady);
  if (charged.length <= spare) return 'at-once';
  if (allowed === 0 && expectedPods === 0) return found(forEver, 'it expects no Pods, and so allows no disruption');
  if (allowed === 0 && desiredHealthy >= expectedPods)
    return found(
      forEver,
      `it needs ${desiredHealthy} of ${counted(expectedPods, 'Pod')} healthy, and so never allows a disruption`,
    );
  if (allowed === 0)
    return found(
      forNow,
      `it needs ${counted(desiredHealthy, 'healthy Pod')} and has ${currentHealthy}, until others become Ready`,
    );

  // Pods that another Machine's timeout kills unevicted use up the allowance too.
  const sureSpare =
    spare -
    countWhere(elsewhere(charged), (one) => one.departure.deletionPath.drainTimeLeft !== undefined && one.pod.isReady);
  const isOneReplicaSet = charged.every(
    ({pod}) => pod.controller?.kind === 'ReplicaSet' && pod.controller === pods[0]?.controller && pod.isReady,
  );
  if (sureSpare > 0 && (losses.most < sureSpare || (losses.most === sureSpare && isOneReplicaSet))) return 'serialised';
  const shortage = (count: number): string =>
    `it allows ${counted(allowed, 'disruption')}, and ${count} of the evicted Pods would get no Ready replacement`;
  if (losses.own > allowed) return found(forNow, shortage(losses.own));
  if (losses.least <= allowed || mayRecover)
    return found(
      'maybe',
      `it allows ${counted(allowed, 'disruption')}, and not every evicted Pod is sure of a Ready replacement`,
    );
  return {
    ...found('maybe', shortage(losses.least)),
    among: [...new Set(charged.map((one) => one.departure.machine.name))].sort(),
  };
}
