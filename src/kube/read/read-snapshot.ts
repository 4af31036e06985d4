import {UserError} from '../../model/errors.js';
import {CORE_GROUP, groupKindOf} from '../../model/kinds.js';
import type {MachineQuery} from '../../model/machine-query.js';
import type {Machine} from '../../model/objects.js';
import {DEPLOYMENTS} from '../../model/read-evidence.js';
import type {Controller, Snapshot} from '../../model/snapshot.js';
import type {Target} from '../../model/target.js';
import type {Client} from '../client.js';
import {Discovery} from '../discovery.js';
import {Collector, type OnProgress} from './collector.js';
import {readScope, type Scope} from './groups.js';
import {readQueried} from './machines.js';
import {readOutdatedInputs} from './outdated-inputs.js';
import {listControllerDeployments, readReleaseEvidence, type ReleaseEvidence} from './release-evidence.js';

export interface ReadOptions {
  readonly now?: number | undefined;
  /** The user named a release that writes no UpToDate conditions, so any that are there will not be used. */
  readonly distrustsReports?: boolean;
  readonly onProgress?: OnProgress;
}

/** Reads Snapshots from one management cluster. What it serves and which release it runs are asked once. */
export class ClusterReader {
  private readonly evidence: Promise<ReleaseEvidence>;
  readonly discovery: Promise<Discovery>;

  constructor(
    readonly client: Client,
    private readonly options: ReadOptions = {},
    targetKind?: Target['kind'],
  ) {
    this.discovery = discoverClusterApi(client);
    this.evidence = Promise.all([this.discovery, listControllerDeployments(client)]).then(([discovery, deployments]) =>
      readReleaseEvidence(client, discovery, deployments, controllersFor(targetKind)),
    );
    // Whoever reads will await it. Until then a failure must not end the process.
    this.evidence.catch(() => undefined);
  }

  read(scope: Scope): Promise<Snapshot> {
    return this.collect(scope.namespace, (collector) => readScope(collector, scope));
  }

  async readMachines(scope: Scope, query: MachineQuery): Promise<{snapshot: Snapshot; selected: Machine[]}> {
    let selected: Machine[] = [];
    const snapshot = await this.collect(scope.namespace, async (collector) => {
      selected = await readQueried(collector, scope, query);
    });
    return {snapshot, selected};
  }

  /** Makes a Snapshot of whatever `gather` lists. */
  async collect(namespace: string | undefined, gather: (collector: Collector) => Promise<void>): Promise<Snapshot> {
    const {now, distrustsReports = false, onProgress} = this.options;
    const collector = new Collector(this.client, await this.discovery, onProgress);
    await gather(collector);
    await readOutdatedInputs(collector, namespace, distrustsReports);
    const {installations, servedApis, gap} = await this.evidence;
    if (gap) collector.gaps.set(groupKindOf(DEPLOYMENTS), gap);
    const {description, repeatableFlags} = this.client.connection;
    return {
      now: now ?? Date.now() + (this.client.clockOffset ?? 0),
      origin: {kind: 'cluster', description, namespace, connectionFlags: repeatableFlags, fileFlags: []},
      objects: [...collector.objects.values()],
      infrastructureMachines: [...collector.infrastructureMachines.values()],
      installations,
      servedApis,
      gaps: collector.gaps,
    };
  }
}

async function discoverClusterApi(client: Client): Promise<Discovery> {
  const discovery = await Discovery.of(client);
  if (await discovery.resourceOf('Machine')) return discovery;
  throw new UserError(
    `Cluster API is not installed at ${client.connection.description}: the server has no machines.${CORE_GROUP}.`,
    'Switch to the management cluster with --context or --kubeconfig. A workload cluster does not hold its own Machines.',
  );
}

function controllersFor(kind: Target['kind']): Controller[] {
  if (kind === 'KubeadmControlPlane') return ['controlPlane'];
  return kind === undefined || kind === 'Machine' || kind === 'Node' ? ['core', 'controlPlane'] : ['core'];
}
