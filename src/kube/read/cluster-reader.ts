import {providersFor} from '../../controllers/registry.js';
import {DEPLOYMENT, kindId, resourceName, type ObjectType} from '../../model/kinds.js';
import {MACHINE, type Group, type Machine} from '../../model/objects.js';
import type {MachineSelection} from '../../model/selection.js';
import type {Snapshot} from '../../model/snapshot.js';
import type {UserFlags} from '../../model/user-flags.js';
import {createDecoder} from '../../snapshot/decoder.js';
import {UserError} from '../../util/errors.js';
import type {ParsedVersion} from '../../util/version.js';
import type {Client} from '../client.js';
import {Discovery} from '../discovery.js';
import {Collector} from './collector.js';
import {readCluster, readInputs, readScope, type Scope} from './groups.js';
import {readSelected} from './machines.js';
import {listControllerDeployments, readReleaseEvidence, type ReleaseEvidence} from './release-evidence.js';
import type {ApiSource} from './source.js';

export interface ReadOptions {
  readonly now?: number | undefined;
  readonly capiVersion?: ParsedVersion | undefined;
  /** Only its controller's release is looked for. */
  readonly targetType?: ObjectType | undefined;
  readonly flags?: UserFlags;
  /** Every raw object passes through here, so a caller can change one before it is decoded. */
  readonly decoder?: ApiSource['decoder'];
  readonly toleratesFailingLists?: boolean;
  readonly onProgress?: ApiSource['onProgress'];
}

/** A controller can be upgraded while the TUI is open or a question waits for its answer. */
const EVIDENCE_LIFETIME = 60_000;

/** Reads Snapshots from one management cluster. */
export class ClusterReader {
  readonly source: Promise<ApiSource>;
  private evidence: {readonly answer: Promise<ReleaseEvidence>; readonly askedAt: number} | undefined;

  constructor(
    readonly client: Client,
    private readonly options: ReadOptions = {},
  ) {
    const {decoder = createDecoder(), toleratesFailingLists, onProgress} = options;
    this.source = discoverClusterApi(client).then((discovery) => ({
      client,
      discovery,
      decoder,
      toleratesFailingLists,
      onProgress,
    }));
    void this.releaseEvidence();
  }

  get flags(): UserFlags {
    return {...this.options.flags, connection: this.client.connection.repeatableFlags};
  }

  now(): number {
    return this.options.now ?? Date.now() + (this.client.clockOffset ?? 0);
  }

  /**
   * The group's Cluster once more, with everything that a guard looks at.
   * Its Machines are listed again at the very end, or a slow answer to another request would leave their marks out of date.
   */
  readAgain(group: Group): Promise<Snapshot> {
    return this.collect(group.namespace, (collector) => readCluster(collector, group), MACHINE);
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
  async collect(
    namespace: string | undefined,
    gather: (collector: Collector) => Promise<void>,
    freshest?: ObjectType,
  ): Promise<Snapshot> {
    const evidence = this.releaseEvidence();
    const origin = {isLive: true, description: this.client.connection.description, namespace, flags: this.flags};
    const blank = {now: this.now(), origin, objects: [], installations: [], servedApis: [], coverage: new Map()};
    const collector = new Collector(await this.source, blank);
    await gather(collector);
    await readInputs(collector, this.options.capiVersion);
    const {installations, servedApis, deployments} = await evidence;
    if (freshest) await collector.readAgain(freshest);
    const {objects, coverage} = collector.known.snapshot;
    return {
      now: this.now(),
      origin,
      objects,
      installations,
      servedApis,
      coverage: new Map([...coverage, [kindId(DEPLOYMENT), deployments]]),
    };
  }

  private releaseEvidence(): Promise<ReleaseEvidence> {
    if (this.evidence && Date.now() - this.evidence.askedAt < EVIDENCE_LIFETIME) return this.evidence.answer;
    const answer = Promise.all([this.source, listControllerDeployments(this.client)]).then(([source, deployments]) =>
      readReleaseEvidence(source, deployments, providersFor(this.options.targetType)),
    );
    this.evidence = {answer, askedAt: Date.now()};
    // Whoever reads will await it and see a failure. The read after that asks again.
    answer.catch(() => (this.evidence = undefined));
    return answer;
  }
}

async function discoverClusterApi(client: Client): Promise<Discovery> {
  const discovery = await Discovery.of(client);
  if (await discovery.resourceOf(MACHINE)) return discovery;
  throw new UserError(
    `Cluster API is not installed at ${client.connection.description}: the server has no ${resourceName(MACHINE)}.`,
    'Switch to the management cluster with --context or --kubeconfig. A workload cluster does not hold its own Machines.',
  );
}
