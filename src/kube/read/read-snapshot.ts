import {DEPLOYMENTS} from '../../decode/evidence.js';
import {CORE_GROUP, groupKindOf} from '../../model/kinds.js';
import type {GroupObject, Machine} from '../../model/objects.js';
import type {MachineSelection} from '../../model/selection.js';
import type {Controller, Snapshot} from '../../model/snapshot.js';
import type {Target} from '../../model/target.js';
import {UserError} from '../../util/errors.js';
import type {Client} from '../client.js';
import {Discovery} from '../discovery.js';
import {Collector, type OnProgress} from './collector.js';
import {readAround, readScope, type Scope} from './groups.js';
import {readSelected} from './machines.js';
import {readOutdatedInputs} from './outdated-inputs.js';
import {listControllerDeployments, readReleaseEvidence, type ReleaseEvidence} from './release-evidence.js';

export interface ReadOptions {
  readonly now?: number | undefined;
  /** The user named a release that writes no UpToDate conditions, so any that are there will not be used. */
  readonly distrustsReports?: boolean;
  readonly onProgress?: OnProgress;
}

/** A controller can be upgraded while the TUI is open or a question waits for its answer. */
const EVIDENCE_LIFETIME = 60_000;

/** Reads Snapshots from one management cluster. */
export class ClusterReader {
  readonly discovery: Promise<Discovery>;
  private evidence: {readonly answer: Promise<ReleaseEvidence>; readonly askedAt: number} | undefined;

  constructor(
    readonly client: Client,
    private readonly options: ReadOptions = {},
    private readonly targetKind?: Target['kind'],
  ) {
    this.discovery = discoverClusterApi(client);
    void this.releaseEvidence();
  }

  now(): number {
    return this.options.now ?? Date.now() + (this.client.clockOffset ?? 0);
  }

  /** The group once more, in a single round of requests, with everything about its Machines that a guard looks at. */
  readAgain(group: GroupObject, [member]: readonly Machine[]): Promise<Snapshot> {
    return this.collect(group.namespace, (collector) => readAround(collector, member ?? group));
  }

  read(scope: Scope): Promise<Snapshot> {
    return this.collect(scope.namespace, (collector) => readScope(collector, scope));
  }

  async readMachines(scope: Scope, selection: MachineSelection): Promise<{snapshot: Snapshot; selected: Machine[]}> {
    let selected: Machine[] = [];
    const snapshot = await this.collect(scope.namespace, async (collector) => {
      selected = await readSelected(collector, scope, selection);
    });
    return {snapshot, selected};
  }

  /** Makes a Snapshot of whatever `gather` lists. */
  async collect(namespace: string | undefined, gather: (collector: Collector) => Promise<void>): Promise<Snapshot> {
    const {distrustsReports = false, onProgress} = this.options;
    const evidence = this.releaseEvidence();
    const collector = new Collector(this.client, await this.discovery, onProgress);
    await gather(collector);
    await readOutdatedInputs(collector, namespace, distrustsReports);
    const {installations, servedApis, gap} = await evidence;
    if (gap) collector.gaps.set(groupKindOf(DEPLOYMENTS), gap);
    const {description, repeatableFlags} = this.client.connection;
    return {
      now: this.now(),
      origin: {kind: 'cluster', description, namespace, connectionFlags: repeatableFlags, fileFlags: []},
      objects: [...collector.objects.values()],
      infrastructureMachines: [...collector.infrastructureMachines.values()],
      installations,
      servedApis,
      gaps: collector.gaps,
    };
  }

  private releaseEvidence(): Promise<ReleaseEvidence> {
    if (this.evidence && Date.now() - this.evidence.askedAt < EVIDENCE_LIFETIME) return this.evidence.answer;
    const answer = Promise.all([this.discovery, listControllerDeployments(this.client)]).then(
      ([discovery, deployments]) =>
        readReleaseEvidence(this.client, discovery, deployments, controllersFor(this.targetKind)),
    );
    this.evidence = {answer, askedAt: Date.now()};
    // Whoever reads will await it and see a failure. The read after that asks again.
    answer.catch(() => (this.evidence = undefined));
    return answer;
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
