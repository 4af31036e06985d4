import {LABEL} from '../../model/keys.js';
import {groupKindOf, KINDS} from '../../model/kinds.js';
import {hasLabel, type AnyObject} from '../../model/objects.js';
import type {Gap, LiveSnapshot, Snapshot, SnapshotFeed} from '../../model/snapshot.js';
import {UserError} from '../../util/errors.js';
import {hasStatus} from '../api-errors.js';
import {cannotRead, permissionGap, type OnProgress} from '../read/collector.js';
import {listsOfEverything} from '../read/groups.js';
import type {ClusterReader} from '../read/read-snapshot.js';
import {Watcher} from './watcher.js';

/** Events that come within this long of each other make one Snapshot. */
const BATCH = 100;
/** How often to refresh what is not watched: the clock, the release and the inputs of the outdated test. */
const REFRESH = 60_000;
const RETRY = 2000;

/** A Snapshot of a namespace, or of one Cluster in it, that watches keep current. */
export class Mirror implements SnapshotFeed {
  private readonly watchers: Watcher[] = [];
  private readonly gaps = new Map<string, Gap>();
  private readonly listeners = new Set<() => void>();
  private readonly stopping = new AbortController();
  private state: LiveSnapshot | undefined;
  private unwatched: {readonly key: string; readonly readAt: number; readonly snapshot: Snapshot} | undefined;
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;
  private publishing = Promise.resolve();

  private constructor(
    private readonly reader: ClusterReader,
    private readonly namespace: string | undefined,
  ) {}

  static async open(
    reader: ClusterReader,
    namespace: string | undefined,
    clusterName: string | undefined,
    onProgress?: OnProgress,
  ): Promise<Mirror> {
    const mirror = new Mirror(reader, namespace);
    const discovery = await reader.discovery;
    const start = async ({kind, filter, isRequired}: ReturnType<typeof listsOfEverything>[number]): Promise<void> => {
      const resource = await discovery.resourceOf(kind);
      if (!resource) return;
      const watcher = new Watcher(reader.client, resource, filter, () => mirror.state && mirror.schedule(BATCH));
      try {
        await watcher.list((count) => onProgress?.(resource.plural, count));
        mirror.watchers.push(watcher);
      } catch (error) {
        if (!hasStatus(error, 403)) throw error;
        const gap = permissionGap('list', resource, namespace);
        if (isRequired) throw cannotRead(kind, gap);
        mirror.gaps.set(groupKindOf(KINDS[kind]), gap);
      }
    };
    await Promise.all(listsOfEverything(namespace, clusterName).map(start));
    mirror.state = {snapshot: await mirror.build(), problem: undefined};
    mirror.schedule(REFRESH);
    for (const watcher of mirror.watchers) void watcher.follow(mirror.stopping.signal);
    return mirror;
  }

  get current(): LiveSnapshot {
    if (!this.state) throw new Error('the mirror is not open');
    return this.state;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  close(): void {
    this.stopping.abort();
    clearTimeout(this.timer);
  }

  private schedule(delay: number): void {
    if (this.stopping.signal.aborted || Date.now() + delay >= this.dueAt) return;
    clearTimeout(this.timer);
    this.dueAt = Date.now() + delay;
    this.timer = setTimeout(() => {
      this.dueAt = Infinity;
      this.publishing = this.publishing.then(() => this.publish());
    }, delay);
  }

  private async publish(): Promise<void> {
    const announce = (state: LiveSnapshot): void => {
      this.state = state;
      if (!this.stopping.signal.aborted) for (const listener of this.listeners) listener();
    };
    const trouble = (): string | undefined => this.watchers.find(({problem}) => problem)?.problem?.message;
    try {
      // A refresh could hang on the very fault that has to be shown.
      announce({snapshot: await this.build(trouble() !== undefined), problem: trouble()});
      this.schedule(REFRESH);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      announce({...this.current, problem: error.message});
      this.schedule(RETRY);
    }
  }

  private async build(isOffline = false): Promise<Snapshot> {
    const objects = this.watchers.flatMap((watcher) => [...watcher.objects.values()]);
    const key = objects.flatMap(outdatedInputsKey).join();
    const known = this.unwatched;
    if (known && (isOffline || (known.key === key && Date.now() - known.readAt < REFRESH))) {
      const configs = known.snapshot.objects.filter(({kind}) => kind === 'KubeadmConfig');
      return {...known.snapshot, now: this.reader.now(), objects: [...objects, ...configs]};
    }
    const snapshot = await this.reader.collect(this.namespace, (collector) =>
      Promise.resolve(collector.adopt(objects, this.gaps)),
    );
    this.unwatched = {key, readAt: Date.now(), snapshot};
    return snapshot;
  }
}

/** Changes whenever other KubeadmConfigs and infrastructure machines may be needed. */
function outdatedInputsKey(object: AnyObject): string[] {
  if (object.kind === 'KubeadmControlPlane') return [`${object.uid} ${object.hasObservedSpec}`];
  return object.kind === 'Machine' && hasLabel(object, LABEL.controlPlane) ? [object.uid] : [];
}
