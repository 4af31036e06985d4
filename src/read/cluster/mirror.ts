import type {MachineApi} from '../../controllers/machine/api.js';
import {controllerOf} from '../../controllers/registry.js';
import {LABEL} from '../../model/keys.js';
import {type ApiObject, hasLabel, isGroup, isMachine} from '../../model/objects.js';
import type {Coverage} from '../../model/reading.js';
import type {Read} from '../../model/reads.js';
import {type LiveSnapshot, Snapshot, type SnapshotFeed} from '../../model/snapshot.js';
import {UserError} from '../../util/errors.js';
import type {ClusterReader} from './cluster-reader.js';
import {readOwners, readsOfEverything} from './groups.js';
import {Watcher} from './watcher.js';

/** Events that come within this long of each other make one Snapshot. */
const BATCH = 100;
/** How often to refresh what is not watched: the clock, the release and the inputs of the rules. */
const REFRESH = 60_000;
const RETRY = 2000;

interface WatchedList {
  readonly read: Read;
  readonly coverage: Coverage;
  /** Undefined if the kind is not served, or is forbidden. */
  readonly watcher: Watcher | undefined;
}

/** A Snapshot of a namespace, or of one Cluster in it, that watches keep current. */
export class Mirror implements SnapshotFeed {
  private readonly lists: WatchedList[] = [];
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
    /** These must be readable, or their Machines would seem to be gone. */
    needed: readonly MachineApi[] = [],
  ): Promise<Mirror> {
    const mirror = new Mirror(reader, namespace);
    const source = await reader.source;
    const onChange = (): void => mirror.state && mirror.schedule(BATCH);
    const snapshot = await reader.collect(namespace, async (collector) => {
      const readApi = (api: MachineApi): Promise<boolean> =>
        collector.read(readsOfEverything(api, namespace, clusterName));
      await (needed.length > 0 ? Promise.all(needed.map(readApi)) : collector.inEachApi(readApi));
      // Counts are watched wherever they are owned.
      await readOwners(collector);
      for (const {read, answer} of collector.asked) {
        const {coverage, list} = await answer;
        const watcher = list && new Watcher(source, read.filter, list, onChange);
        mirror.lists.push({read, coverage, watcher});
      }
    });
    mirror.keepUnwatched(snapshot);
    mirror.state = {snapshot, problem: undefined};
    mirror.schedule(REFRESH);
    for (const {watcher} of mirror.lists) void watcher?.follow(mirror.stopping.signal);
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
    const trouble = (): string | undefined =>
      this.lists.find(({watcher}) => watcher?.problem)?.watcher?.problem?.message;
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

  private async build(isOffline: boolean): Promise<Snapshot> {
    const objects = this.lists.flatMap(objectsOf);
    const known = this.unwatched;
    if (known && (isOffline || (known.key === inputsKey(objects) && Date.now() - known.readAt < REFRESH))) {
      const {snapshot} = known;
      return new Snapshot({...snapshot, now: this.reader.now(), objects: [...objects, ...snapshot.objects]});
    }
    const snapshot = await this.reader.collect(this.namespace, (collector) => {
      for (const list of this.lists) collector.adopt(list.read, list.coverage, objectsOf(list));
      return Promise.resolve();
    });
    this.keepUnwatched(snapshot, objects);
    return snapshot;
  }

  private keepUnwatched(snapshot: Snapshot, watched: readonly ApiObject[] = this.lists.flatMap(objectsOf)): void {
    const isWatched = new Set(watched);
    const objects = snapshot.objects.filter((object) => !isWatched.has(object));
    this.unwatched = {key: inputsKey(watched), readAt: Date.now(), snapshot: new Snapshot({...snapshot, objects})};
  }
}

function objectsOf({watcher}: WatchedList): ApiObject[] {
  return [...(watcher?.objects.values() ?? [])];
}

/** Changes whenever a control plane's rules may need other inputs. */
function inputsKey(objects: readonly ApiObject[]): string {
  const keyOf = (object: ApiObject): string[] => {
    if (isMachine(object)) return hasLabel(object, LABEL.controlPlane) ? [object.uid] : [];
    return isGroup(object) && controllerOf(object).reads.inputs ? [`${object.uid} ${object.hasObservedSpec}`] : [];
  };
  return objects.flatMap(keyOf).join();
}
