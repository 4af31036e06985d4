import {machinesBeside} from '../../controllers/groups.js';
import {apiOfObject} from '../../controllers/registry.js';
import {NAME_THE_WORKLOAD, whyNotTheCluster, wrongCluster} from '../../drain/forecaster.js';
import {ApiError, NetworkError} from '../../kube/api-errors.js';
import type {Client} from '../../kube/client.js';
import type {Connection} from '../../kube/connect/connection.js';
import type {DrainFeed} from '../../model/drain-world.js';
import type {Gap} from '../../model/gap.js';
import {kindId} from '../../model/kinds.js';
import type {Read} from '../../model/reads.js';
import {Snapshot} from '../../model/snapshot.js';
import type {Workload, WorkloadNode} from '../../model/workload.js';
import {UserError} from '../../util/errors.js';
import type {ClusterReader} from '../cluster/cluster-reader.js';
import {readWorkload, type WorkloadReading} from './read.js';
import {connectionInSecret, describeSecret} from './secret.js';

export interface LiveFeedOptions extends Pick<WorkloadReading, 'onlyNodes' | 'onProgress'> {
  readonly reader: ClusterReader;
  /** What the user named. Without either, each Cluster's own Secret is used. */
  readonly dump?: {readonly workload: Workload | Gap; readonly source: string} | undefined;
  readonly connection?: Connection | undefined;
  /** Whoever opens a client also closes it at the end, should a read still be under way. */
  readonly open: (connection: Connection) => Client;
}

export function liveFeed({reader, dump, connection, open, onlyNodes, onProgress}: LiveFeedOptions): DrainFeed {
  return async (known, member) => {
    const api = apiOfObject(member);
    const isSameCluster = !dump && !connection && !api.hasClusters;
    const source =
      dump?.source ??
      (connection ?? (isSameCluster ? reader.client.connection : undefined))?.description ??
      describeSecret(member);
    const snapshot = onlyNodes ? known : await withReads(reader, known, api.drainReads(member, known));
    let client: Client | undefined;
    try {
      if (dump) return {snapshot, ...dump};
      client = isSameCluster ? undefined : open(connection ?? (await connectionInSecret(reader.client, member)));
      const checkNodes = (nodes: readonly WorkloadNode[]): void => {
        const problem =
          !isSameCluster &&
          whyNotTheCluster(machinesBeside(snapshot, member), new Map(nodes.map((node) => [node.name, node])));
        if (problem) throw new UserError(wrongCluster(source, problem).cause, NAME_THE_WORKLOAD);
      };
      return {
        snapshot,
        source,
        isSameCluster,
        workload: await readWorkload(client ?? reader.client, {checkNodes, onlyNodes, onProgress}),
      };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return {snapshot, source, workload: asGap(error, source)};
    } finally {
      client?.close();
    }
  };
}

/** A forecast is never worth an error, so a read that fails leaves a gap. */
async function withReads(reader: ClusterReader, snapshot: Snapshot, reads: readonly Read[]): Promise<Snapshot> {
  try {
    return await reader.extend(snapshot, reads);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const gap = {
      state: 'unreadable',
      cause: 'a request to the management cluster failed',
      remedy: error.message,
    } as const;
    return new Snapshot({
      ...snapshot,
      coverage: new Map([...snapshot.coverage, ...reads.map(({type}) => [kindId(type), gap] as const)]),
    });
  }
}

/** The client's own advice is about the management cluster. */
function asGap(error: UserError, source: string): Gap {
  if (error instanceof NetworkError)
    return {cause: `${source} leads to no server that answers (${error.detail})`, remedy: NAME_THE_WORKLOAD};
  if (error instanceof ApiError)
    return {
      cause: `a request for ${source} or its cluster was answered with ${error.status}`,
      remedy: NAME_THE_WORKLOAD,
    };
  return {cause: error.message.replace(/\.$/, ''), remedy: error.nextStep};
}
