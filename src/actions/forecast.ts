import pMap from 'p-map';
import {familyOf} from '../controllers/groups.js';
import {Forecaster} from '../drain/forecaster.js';
import type {Inventory} from '../model/inventory.js';
import type {Group, Machine} from '../model/objects.js';
import type {DrainFeed} from '../model/workload.js';
import type {Plan} from '../plan/types.js';
import {firstToForecast, withForecast} from '../plan/with-forecast.js';
import {groupBy, uniqueBy} from '../util/collections.js';
import type {ParsedVersion} from '../util/version.js';

const CLUSTERS_AT_ONCE = 4;

/** Reads each Cluster's workload once. The result is by family. */
export async function forecastersFor(
  feed: DrainFeed,
  inventory: Inventory,
  members: readonly (Group | Machine)[],
  stated: ParsedVersion | undefined,
): Promise<Map<string, Forecaster>> {
  const read = async (member: Group | Machine): Promise<[string, Forecaster]> => [
    familyOf(member),
    new Forecaster(await feed(inventory, member), member, stated),
  ];
  return new Map(await pMap(uniqueBy(members, familyOf), read, {concurrency: CLUSTERS_AT_ONCE}));
}

/** Each plan is a what-if of its own. Only a few workloads are in memory at a time. */
export async function forecastEach(
  feed: DrainFeed,
  inventory: Inventory,
  plans: readonly Plan[],
  stated: ParsedVersion | undefined,
): Promise<Plan[]> {
  const wanted = plans.flatMap((plan) => {
    const member = firstToForecast(inventory, plan);
    return member ? [{plan, member}] : [];
  });
  const forecastCluster = async (cases: typeof wanted): Promise<[Plan, Plan][]> => {
    const [forecaster] = (
      await forecastersFor(
        feed,
        inventory,
        cases.map(({member}) => member),
        stated,
      )
    ).values();
    return cases.map(({plan}) => [plan, forecaster ? withForecast(plan, inventory, forecaster) : plan]);
  };
  const done = new Map(
    (
      await pMap(groupBy(wanted, ({member}) => familyOf(member)).values(), forecastCluster, {
        concurrency: CLUSTERS_AT_ONCE,
      })
    ).flat(),
  );
  return plans.map((plan) => done.get(plan) ?? plan);
}
