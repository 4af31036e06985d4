import type {DrainFeed} from '../model/drain-world.js';
import type {Policy} from '../model/objects.js';
import type {SnapshotFeed} from '../model/snapshot.js';
import type {Target} from '../model/targets.js';
import type {UserFlags} from '../output/suggestions.js';
import type {DrainCheck} from '../write/guards.js';
import type {Session} from '../write/session.js';

export interface ClosableFeed extends SnapshotFeed {
  close?(): void;
}

/** How the TUI gets beyond the namespace that it was started in. */
export interface Namespaces {
  /** The namespace of every group that can be seen, once for each group. */
  readonly ofGroups: () => Promise<string[]>;
  /** Undefined stands for all namespaces. */
  readonly open: (namespace: string | undefined) => Promise<ClosableFeed>;
}

/** All that the TUI is given. */
export interface Backend {
  readonly feed: ClosableFeed;
  readonly namespaces?: Namespaces | undefined;
  /** Undefined when nothing may be written. */
  readonly session: Omit<Session, 'namespace' | 'signal'> | undefined;
  /** Undefined when no workload is to be read. */
  readonly drainFeed?: DrainFeed | undefined;
  readonly drainCheck?: DrainCheck | undefined;
  readonly target?: Target | undefined;
  readonly replicas?: number | undefined;
  readonly policy?: Policy | undefined;
  /** The writes take their reason and what is allowed from these, and suggested commands repeat them. */
  readonly flags: UserFlags;
}
