import {remember} from '../util/collections.js';
import type {StringMap} from '../util/json.js';
import type {ParsedVersion} from '../util/version.js';
import type {Gap} from './gap.js';
import {type ApiKind, kindId, type ObjectType} from './kinds.js';
import {type ApiObject, type Cluster, CLUSTER, type Group, type Machine} from './objects.js';
import type {Coverage, Installation, Origin, Reading, ServedApi} from './reading.js';
import {Shelves} from './shelves.js';

/** What the views of one Snapshot share. */
interface Shared {
  readonly shelves: Shelves;
  readonly memos: Map<unknown, unknown>;
  readonly asRead: Snapshot;
}

/** Everything a plan is made from: the objects by API group and kind, what was and was not read, and the clock. */
export class Snapshot implements Reading {
  readonly now: number;
  readonly origin: Origin;
  readonly releaseFlag: ParsedVersion | undefined;
  readonly capiCluster: string | undefined;
  readonly objects: readonly ApiObject[];
  readonly installations: readonly Installation[];
  readonly servedApis: readonly ServedApi[];
  readonly unknownKinds: readonly ApiKind[] | undefined;
  readonly coverage: ReadonlyMap<string, Coverage>;
  readonly nodes: Reading['nodes'];
  readonly events: Reading['events'];
  readonly records: Reading['records'];
  private readonly shared: Shared;
  private readonly views = new Map<readonly Machine[], readonly Machine[]>();

  constructor(
    reading: Reading,
    shared?: Shared,
    private readonly replacements: ReadonlyMap<ApiObject | undefined, Machine> = new Map(),
  ) {
    this.now = reading.now;
    this.origin = reading.origin;
    this.releaseFlag = reading.releaseFlag;
    this.capiCluster = reading.capiCluster;
    this.objects = reading.objects;
    this.installations = reading.installations;
    this.servedApis = reading.servedApis;
    this.unknownKinds = reading.unknownKinds;
    this.coverage = reading.coverage;
    this.nodes = reading.nodes;
    this.events = reading.events;
    this.records = reading.records;
    this.shared = shared ?? {shelves: new Shelves(reading.objects), memos: new Map(), asRead: this};
  }

  /** The test for `--capi-cluster`. Without that, everything passes. */
  readonly isInScope = ({clusterName}: {readonly clusterName: string}): boolean =>
    this.capiCluster === undefined || clusterName === this.capiCluster;

  /** Without what `assuming` has added. */
  get asRead(): Snapshot {
    return this.shared.asRead;
  }

  /** The same Snapshot, as it would be if these Machines had other annotations. */
  assuming(machines: readonly Machine[]): Snapshot {
    if (machines.length === 0) return this;
    const changed = machines.map(
      (one) => [this.shared.shelves.in(one.namespace, one.type)?.named(one.name), one] as const,
    );
    return new Snapshot(this, this.shared, new Map([...this.replacements, ...changed]));
  }

  /** Works something out once for the Snapshot as it was read. `key` is any object that stands for the question. */
  memo<Value>(key: object, compute: (asRead: Snapshot) => Value): Value {
    return remember(this.shared.memos, key, () => compute(this.shared.asRead)) as Value;
  }

  /** Keeps a list of Machines that every rule set and every what-if would work out again. It must not depend on annotations. */
  memoMachines<Holder extends ApiObject>(
    holder: Holder,
    find: (asRead: Snapshot, holder: Holder) => readonly Machine[],
  ): readonly Machine[] {
    const answers = this.memo(find, () => new Map<Holder, readonly Machine[]>());
    const machines = remember(answers, holder, () => find(this.shared.asRead, holder));
    return this.replacements.size > 0 ? remember(this.views, machines, () => this.view<Machine>(machines)) : machines;
  }

  all<Decoded = ApiObject>(type: ObjectType<Decoded> | ApiKind): Decoded[] {
    return this.view(this.shared.shelves.all(type));
  }

  get<Decoded = ApiObject>(type: ObjectType<Decoded> | ApiKind, namespace: string, name: string): Decoded | undefined {
    const object = this.shared.shelves.in(namespace, type)?.named(name);
    return (this.replacements.get(object) ?? object) as Decoded | undefined;
  }

  /** The same object by uid, not one that has taken its name. */
  find<Decoded extends ApiObject>({type, namespace, name, uid}: Decoded): Decoded | undefined {
    const object = this.get(type, namespace, name) as Decoded | undefined;
    return object?.uid === uid ? object : undefined;
  }

  clusterOf({namespace, clusterName}: Pick<Group, 'namespace' | 'clusterName'>): Cluster | undefined {
    return this.get(CLUSTER, namespace, clusterName);
  }

  controlledBy<Decoded>(type: ObjectType<Decoded>, owner: ApiObject): Decoded[] {
    return this.view(this.shared.shelves.in(owner.namespace, type)?.controlledBy(owner.uid));
  }

  /** The objects that have all of these labels. No labels select nothing. */
  labelled<Decoded>(type: ObjectType<Decoded>, namespace: string, labels: StringMap): Decoded[] {
    return this.view(this.shared.shelves.in(namespace, type)?.labelled(labels));
  }

  /** Set when objects of this kind may exist but were not read. */
  gap(type: ApiKind): Extract<Coverage, Gap> | undefined {
    const coverage = this.coverage.get(kindId(type));
    return coverage && 'cause' in coverage ? coverage : undefined;
  }

  isComplete(type: ApiKind): boolean {
    return this.coverage.get(kindId(type))?.state === 'complete';
  }

  isKnownMissing(type: ApiKind, namespace: string, name: string): boolean {
    return this.isComplete(type) && !this.get(type, namespace, name);
  }

  private view<Decoded>(objects: readonly ApiObject[] = []): Decoded[] {
    const {replacements} = this;
    return (replacements.size > 0 ? objects.map((one) => replacements.get(one) ?? one) : objects.slice()) as Decoded[];
  }
}

export interface LiveSnapshot {
  readonly snapshot: Snapshot;
  /** Why it may be out of date. */
  readonly problem: string | undefined;
}

export interface SnapshotFeed {
  readonly current: LiveSnapshot;
  /** Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void;
}
