import pMap from 'p-map';
import {familyOf} from '../controllers/groups.js';
import {Forecaster} from '../drain/forecaster.js';
import type {Group, Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import type {DrainFeed} from '../model/workload.js';
import {type ForecastJob, withResults} from '../plan/forecast-jobs.js';
import type {Plan} from '../plan/types.js';
import {uniqueBy} from '../util/collections.js';

const CLUSTERS_AT_ONCE = 4;

/** Reads each Cluster's workload once. The result is by family. */
export async function forecastersFor(
  feed: DrainFeed,
  snapshot: Snapshot,
  members: readonly (Group | Machine)[],
): Promise<Map<string, Forecaster>> {
  const read = async (member: Group | Machine): Promise<[string, Forecaster]> => [
    familyOf(member),
    new Forecaster(await feed(snapshot, member), member),
  ];
  return new Map(await pMap(uniqueBy(members, familyOf), read, {concurrency: CLUSTERS_AT_ONCE}));
}

/** Only a few workloads are in memory at a time. */
export async function runForecasts<P extends Plan>(
  feed: DrainFeed,
  snapshot: Snapshot,
  plans: readonly P[],
  jobsFor: (snapshot: Snapshot, plans: readonly P[]) => ForecastJob<P>[],
): Promise<P[]> {
  const results = await pMap(
    jobsFor(snapshot, plans),
    async ({member, run}) => run(new Forecaster(await feed(snapshot, member), member)),
    {concurrency: CLUSTERS_AT_ONCE},
  );
  return withResults(plans, results.flat());
}
