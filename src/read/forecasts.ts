/** Reads the workload clusters that forecasts need. */
import pMap from 'p-map';
import {clusterKeyOf} from '../controllers/groups.js';
import {Forecaster} from '../drain/forecaster.js';
import type {DrainFeed} from '../model/drain-world.js';
import type {Group, Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {afterJobs, forecastJobs} from '../plan/forecast.js';
import type {PlanList} from '../plan/plan.js';
import {uniqueBy} from '../util/collections.js';

const CLUSTERS_AT_ONCE = 4;

/** Reads each Cluster's workload once. The result is by `clusterKeyOf`. */
export async function forecastersFor(
  feed: DrainFeed,
  snapshot: Snapshot,
  members: readonly (Group | Machine)[],
): Promise<Map<string, Forecaster>> {
  const read = async (member: Group | Machine): Promise<[string, Forecaster]> => [
    clusterKeyOf(member),
    new Forecaster(await feed(snapshot, member), member),
  ];
  return new Map(await pMap(uniqueBy(members, clusterKeyOf), read, {concurrency: CLUSTERS_AT_ONCE}));
}

/** Only a few workloads are in memory at a time. Without a feed, the list stays as it is. */
export async function runForecasts<List extends PlanList>(feed: DrainFeed | undefined, list: List): Promise<List> {
  if (!feed) return list;
  const results = await pMap(
    forecastJobs(list.plans),
    async ({member, run}) => run(new Forecaster(await feed(list.snapshot, member), member)),
    {concurrency: CLUSTERS_AT_ONCE},
  );
  return afterJobs(list, results.flat());
}
