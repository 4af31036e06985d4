import pMap from 'p-map';
import {clusterKeyOf} from '../controllers/groups.js';
import type {DrainFeed} from '../model/drain-world.js';
import {Snapshot} from '../model/snapshot.js';
import {remember} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import {clustersWithNodes, withNodesOf} from './objects/nodes-of.js';

const CLUSTERS_AT_ONCE = 4;

/** The same Snapshot with the Nodes of each of its Clusters. Without a feed, it stays as it is. */
export async function withNodes(feed: DrainFeed | undefined, snapshot: Snapshot): Promise<Snapshot> {
  if (!feed) return snapshot;
  const worlds = await pMap(
    clustersWithNodes(snapshot),
    async (member) => ({member, world: await feed(snapshot, member)}),
    {concurrency: CLUSTERS_AT_ONCE},
  );
  return withNodesOf(snapshot, worlds);
}

/** For labels, which have no answer without the Nodes. They are read once, as labels seldom change. */
export function needingNodes(feed: DrainFeed): (snapshot: Snapshot) => Promise<Snapshot> {
  const known = new Map<string, ReturnType<DrainFeed>>();
  return async (snapshot) => {
    const result = await withNodes(
      (seen, member) => remember(known, clusterKeyOf(member), () => feed(seen, member)),
      snapshot,
    );
    const [gap] = [...(result.nodes?.values() ?? [])].flatMap((nodes) => ('cause' in nodes ? nodes : []));
    if (gap)
      throw new UserError(
        `Cannot read the labels of the Nodes: ${gap.cause}.`,
        `${gap.remedy} With several Clusters, name one with --capi-cluster.`,
      );
    return result;
  };
}
