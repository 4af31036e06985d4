import {allMachines, clusterKeyOf, topLevelGroups} from '../../controllers/groups.js';
import {checksBeside, failingBeside} from '../../controllers/health/checks.js';
import {apiOfObject, groupTypes, machineTypes, providersFor} from '../../controllers/registry.js';
import type {Client} from '../../kube/client.js';
import {Discovery, servedAmong} from '../../kube/discovery.js';
import {type ObjectType, resourceName} from '../../model/kinds.js';
import type {Group, Machine} from '../../model/objects.js';
import {inCluster, machinesIn, type Read} from '../../model/reads.js';
import {Snapshot} from '../../model/snapshot.js';
import type {MachineSelection, Target} from '../../model/targets.js';
import {ownerTargetOf} from '../../owners/registry.js';
import {uniqueBy} from '../../util/collections.js';
import {UserError} from '../../util/errors.js';
import type {ParsedVersion} from '../../util/version.js';
import {listed} from '../../util/words.js';
import {createDecoder} from '../objects/snapshot-of.js';
import {Collector} from './collector.js';
import {readCluster, readInputs, readScope, type Scope} from './groups.js';
import {byNodeLabels, readSelected} from './machines.js';
import {
  listControllerDeployments,
  readHostedControllers,
  readReleaseEvidence,
  type ReleaseEvidence,
} from './release-evidence.js';
import {type ApiSource, fetchList} from './source.js';

export interface ReadOptions {
  readonly now?: number | undefined;
  readonly releaseFlag?: ParsedVersion | undefined;
  readonly capiCluster?: string | undefined;
  /** Only its controller's release is looked for. */
  readonly target?: Target | undefined;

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
  /** Set where the user has named a label of the Nodes. Every Snapshot then passes through it. */
  addNodes: ((snapshot: Snapshot) => Promise<Snapshot>) | undefined;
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

  now(): number {
    return this.options.now ?? Date.now() + (this.client.clockOffset ?? 0);
  }

  /**
   * The group's Cluster once more, with everything that a guard looks at.
   * Its Machines are listed again at the very end, or a slow answer to another request would leave their marks out of date.
   */
  readAgain(group: Group): Promise<Snapshot> {
    return this.collect(group.namespace, (collector) => readCluster(collector, group), apiOfObject(group).type);
  }

  /** A platform's own object, named as a target, can have its group in another namespace. */
  async namespaceOf(target: Target | undefined, namespace: string | undefined): Promise<string | undefined> {
    const own = ownerTargetOf(target);
    if (!own || !target || namespace === undefined) return namespace;
    const {list} = await fetchList(await this.source, {type: own.type, filter: {namespace, name: target.name}});
    return list?.items[0] ? own.groupNamespace(list.items[0]) : namespace;
  }

  read(scope: Scope): Promise<Snapshot> {
    return this.collect(scope.namespace, (collector) => readScope(collector, this.narrowed(scope)));
  }

  /** What a question about this target needs, from the connection's namespace or from all. */
  async readTarget(target: Target | undefined, isEverywhere = false): Promise<Snapshot> {
    return this.read({
      namespace: isEverywhere ? undefined : await this.namespaceOf(target, this.client.connection.namespace),
      target,
    });
  }

  /** In every namespace, and without their Machines. */
  async readAllGroups(): Promise<readonly Group[]> {
    const reads = groupTypes().map((type) => ({type, filter: {namespace: undefined}}));
    const snapshot = await this.collect(undefined, async (collector) => void (await collector.read(reads)));
    const groups = topLevelGroups(snapshot);
    const gap = groupTypes()
      .map((type) => snapshot.gap(type))
      .findLast(Boolean);
    if (groups.length === 0 && gap) throw new UserError(`Cannot list the groups: ${gap.cause}.`, gap.remedy);
    return groups;
  }

  async servedMachineTypes(): Promise<ObjectType<Machine>[]> {
    return servedAmong((await this.source).discovery, machineTypes());
  }

  async readMachines(scope: Scope, selection: MachineSelection): Promise<{snapshot: Snapshot; selected: Machine[]}> {
    let selected: Machine[] = [];
    const snapshot = await this.collect(scope.namespace, async (collector) => {
      selected = await readSelected(collector, this.narrowed(scope), selection);
    });
    return {snapshot, selected: selected.filter(byNodeLabels(snapshot, selection.selector))};
  }

  /** What decides about a Machine that is failing: all that its check counts, and its Cluster's control plane, of whatever kind. */
  withSurroundings(snapshot: Snapshot): Promise<Snapshot> {
    const failing = uniqueBy(allMachines(snapshot), clusterKeyOf).filter(
      (member) => failingBeside(snapshot, member).size > 0,
    );
    const reads = failing.flatMap((member): Read[] => {
      const {namespace, clusterName} = member;
      const controlPlane = snapshot.clusterOf(member)?.controlPlaneRef;
      const isShort = checksBeside(snapshot, member).some(({reported}) =>
        (reported?.targets ?? []).some((name) => !snapshot.get(member.type, namespace, name)),
      );
      return [
        ...(isShort ? [machinesIn(inCluster(namespace, clusterName))] : []),
        ...(controlPlane && !snapshot.get(controlPlane, namespace, controlPlane.name)
          ? [{type: controlPlane, filter: {namespace, name: controlPlane.name}, takesAnyKind: true}]
          : []),
      ];
    });
    return reads.length > 0 ? this.extend(snapshot, reads) : Promise.resolve(snapshot);
  }

  /** Adds to a Snapshot. The objects that it has stay as they are. */
  async extend(snapshot: Snapshot, reads: readonly Read[]): Promise<Snapshot> {
    const collector = new Collector(await this.source, snapshot);
    await collector.read(reads);
    const {objects, coverage} = collector.known;
    const added = objects.filter(({type, namespace, name}) => !snapshot.get(type, namespace, name));
    return new Snapshot({
      ...snapshot,
      objects: [...snapshot.objects, ...added],
      coverage: new Map([...snapshot.coverage, ...coverage]),
    });
  }

  /** Makes a Snapshot of whatever `gather` lists. */
  async collect(
    namespace: string | undefined,
    gather: (collector: Collector) => Promise<void>,
    freshest?: ObjectType,
  ): Promise<Snapshot> {
    const evidence = this.releaseEvidence();
    const {description, repeatableFlags: connection} = this.client.connection;
    const origin = {isLive: true, description, namespace, connection};
    const {releaseFlag, capiCluster} = this.options;
    const blank = {
      now: this.now(),
      origin,
      releaseFlag,
      capiCluster,
      objects: [],
      installations: [],
      servedApis: [],
      coverage: new Map(),
    };
    const collector = new Collector(await this.source, blank);
    await gather(collector);
    const [hosted, {installations, servedApis, coverage: ofEvidence}] = await Promise.all([
      readHostedControllers(this.client, topLevelGroups(collector.known)),
      evidence,
      readInputs(collector),
    ]);
    if (freshest) await collector.readAgain(freshest);
    const {objects, coverage} = collector.known;
    const snapshot = new Snapshot({
      ...blank,
      now: this.now(),
      objects,
      installations: [...installations, ...hosted],
      servedApis,
      coverage: new Map([...coverage, ...ofEvidence]),
    });
    return this.addNodes?.(snapshot) ?? snapshot;
  }

  /** To the Cluster that the user named, unless the scope says otherwise. */
  private narrowed(scope: Scope): Scope {
    return {capiCluster: this.options.capiCluster, ...scope};
  }

  private releaseEvidence(): Promise<ReleaseEvidence> {
    if (this.evidence && Date.now() - this.evidence.askedAt < EVIDENCE_LIFETIME) return this.evidence.answer;
    const answer = Promise.all([this.source, listControllerDeployments(this.client)]).then(([source, deployments]) =>
      readReleaseEvidence(source, deployments, providersFor(this.options.target)),
    );
    this.evidence = {answer, askedAt: Date.now()};
    // Whoever reads will await it and see a failure. The read after that asks again.
    answer.catch(() => (this.evidence = undefined));
    return answer;
  }
}

async function discoverClusterApi(client: Client): Promise<Discovery> {
  const discovery = await Discovery.of(client);
  if ((await servedAmong(discovery, machineTypes())).length > 0) return discovery;
  throw new UserError(
    `Cluster API is not installed at ${client.connection.description}: the server has no ${listed(machineTypes().map(resourceName), 'or')}.`,
    'Switch to the management cluster with --context or --kubeconfig. A workload cluster does not hold its own Machines.',
  );
}
