import pMap from 'p-map';
import {familyOf} from '../controllers/groups.js';
import {Forecaster} from '../drain/forecaster.js';
import type {Inventory} from '../model/inventory.js';
import type {Group, Machine} from '../model/objects.js';
import type {DrainFeed} from '../model/workload.js';
import {type ForecastJob, withResults} from '../plan/forecast-jobs.js';
import type {Plan} from '../plan/types.js';
import {uniqueBy} from '../util/collections.js';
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

/** Only a few workloads are in memory at a time. */
export async function runForecasts<P extends Plan>(
  feed: DrainFeed,
  inventory: Inventory,
  plans: readonly P[],
  jobsFor: (inventory: Inventory, plans: readonly P[]) => ForecastJob<P>[],
  stated: ParsedVersion | undefined,
): Promise<P[]> {
  const results = await pMap(
    jobsFor(inventory, plans),
    async ({member, run}) => run(new Forecaster(await feed(inventory, member), member, stated)),
    {concurrency: CLUSTERS_AT_ONCE},
  );
  return withResults(plans, results.flat());
}
