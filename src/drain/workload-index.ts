import {kindId} from '../model/kinds.js';
import {type Identity, isDeleting} from '../model/objects.js';
import {selects} from '../model/selector.js';
import {
  type Attachment,
  type Budget,
  idOf,
  isFinished,
  type Pod,
  type PodOwner,
  type Resources,
  type Volume,
  type Workload,
  type WorkloadNode,
} from '../model/workload.js';
import {groupBy, remember} from '../util/collections.js';
import type {StringMap} from '../util/json.js';

const OWNER_KINDS = new Map<string, 'replicasets' | 'statefulsets' | 'jobs' | 'daemonsets'>([
  ['ReplicaSet.apps', 'replicasets'],
  ['StatefulSet.apps', 'statefulsets'],
  ['Job.batch', 'jobs'],
  ['DaemonSet.apps', 'daemonsets'],
]);

const byId = <Item extends Identity>(items: readonly Item[]): Map<string, Item> =>
  new Map(items.map((item) => [idOf(item), item]));
const byOwnName = <Item extends {readonly name: string}>(items: readonly Item[]): Map<string, Item> =>
  new Map(items.map((item) => [item.name, item]));

/** Look-ups in a Workload. They are built once, however many scenarios are tried on it. */
export class WorkloadIndex {
  readonly nodes: ReadonlyMap<string, WorkloadNode>;
  readonly volumes: ReadonlyMap<string, Volume>;
  readonly volumesByAttachedName: ReadonlyMap<string | undefined, Volume>;
  /** The Pods that keep others away from where they run. */
  readonly repellers: readonly Pod[];
  private readonly podsByNode: ReadonlyMap<string | undefined, readonly Pod[]>;
  private readonly podsByNamespace: ReadonlyMap<string, readonly Pod[]>;
  private readonly budgets: ReadonlyMap<string, readonly Budget[]>;
  private readonly attachments: ReadonlyMap<string, readonly Attachment[]>;
  private readonly namespaces: ReadonlyMap<string, {readonly labels: StringMap}>;
  private readonly claims: ReadonlyMap<string, {readonly volume: string | undefined}>;
  private readonly owners = new Map<string, ReadonlyMap<string, PodOwner>>();
  private missingVolumes: string[] | undefined;
  private readonly usage = new Map<WorkloadNode, Usage>();
  private readonly memos = new Map<object, unknown>();

  constructor(readonly workload: Workload) {
    this.nodes = byOwnName(workload.nodes);
    this.volumes = byOwnName(workload.persistentvolumes);
    this.volumesByAttachedName = new Map(workload.persistentvolumes.map((volume) => [volume.attachedAs, volume]));
    this.repellers = workload.pods.filter((pod) => pod.needs.antiAffinity.length > 0 && !isFinished(pod));
    this.podsByNode = groupBy(workload.pods, ({node}) => node);
    this.podsByNamespace = groupBy(workload.pods, ({namespace}) => namespace);
    this.budgets = groupBy(workload.poddisruptionbudgets, ({namespace}) => namespace);
    this.attachments = groupBy(workload.volumeattachments, ({node}) => node);
    this.namespaces = byOwnName(workload.namespaces);
    this.claims = byId(workload.persistentvolumeclaims);
  }

  /** For what another module works out once from the workload alone. */
  memo<Value>(key: object, compute: () => Value): Value {
    return remember(this.memos, key, compute) as Value;
  }

  /** Without a Node: those that wait for one. */
  podsOn(node: {readonly name: string} | undefined): readonly Pod[] {
    return this.podsByNode.get(node?.name) ?? [];
  }

  podsIn(namespace: string): readonly Pod[] {
    return this.podsByNamespace.get(namespace) ?? [];
  }

  get namespacesInUse(): string[] {
    return [...this.podsByNamespace.keys()];
  }

  labelsOfNamespace(name: string): StringMap {
    return this.namespaces.get(name)?.labels ?? {'kubernetes.io/metadata.name': name};
  }

  budgetsOf({namespace, labels}: Pod): Budget[] {
    return (this.budgets.get(namespace) ?? []).filter(({selector}) => selector && selects(selector, labels));
  }

  attachmentsTo({name}: WorkloadNode): readonly Attachment[] {
    return this.attachments.get(name) ?? [];
  }

  ownerOf({namespace, controller}: Pick<Pod, 'namespace' | 'controller'>): PodOwner | undefined {
    const kind = controller && OWNER_KINDS.get(kindId(controller));
    return (
      kind && remember(this.owners, kind, () => byId(this.workload[kind])).get(idOf({namespace, name: controller.name}))
    );
  }

  /** Undefined for a claim that is not bound, or whose volume was not read. */
  volumesOf({namespace}: Pod, claims: readonly string[]): (Volume | undefined)[] {
    return claims.map((name) => this.volumes.get(this.claims.get(idOf({namespace, name}))?.volume ?? ''));
  }

  /** A volume that any claim names, or a claim of these Pods, which is not here. */
  missingStorage(pods: readonly Pod[]): string | undefined {
    this.missingVolumes ??= [...this.claims.values()].flatMap(({volume}) =>
      volume && !this.volumes.has(volume) ? `the volume ${volume}` : [],
    );
    const claims = pods.flatMap(({namespace, storage}) => storage.claims.map((name) => idOf({namespace, name})));
    const claim = claims.find((id) => !this.claims.has(id));
    return this.missingVolumes[0] ?? (claim && `the claim ${claim}`);
  }

  usageOf(node: WorkloadNode): Usage {
    return remember(this.usage, node, () => {
      const pods = this.podsOn(node).filter((pod) => !isFinished(pod));
      const lasting = pods.filter((pod) => !isDeleting(pod));
      return {
        free: withoutRequests(node.allocatable, pods),
        freeSoon: withoutRequests(node.allocatable, lasting),
        lowestPriority: lasting.reduce((lowest, {needs}) => Math.min(lowest, needs.priority), Infinity),
        portUsers: pods.filter(({needs}) => needs.hostPorts.length > 0),
      };
    });
  }
}

interface Usage {
  readonly free: Resources;
  /** Once its terminating Pods are gone. */
  readonly freeSoon: Resources;
  readonly lowestPriority: number;
  readonly portUsers: readonly Pod[];
}

function withoutRequests(allocatable: Resources, pods: readonly Pod[]): Resources {
  const free = {...allocatable};
  for (const {
    needs: {requests},
  } of pods)
    for (const name in requests) free[name] = (free[name] ?? 0) - (requests[name] ?? 0);
  return free;
}
