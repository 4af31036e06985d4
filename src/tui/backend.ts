import type {Session} from '../actions/session.js';
import type {FindingCode} from '../model/findings.js';
import type {Policy} from '../model/objects.js';
import type {SnapshotFeed} from '../model/snapshot.js';
import type {Target} from '../model/target.js';
import type {DrainFeed} from '../model/workload.js';
import type {DrainCheck} from '../operations/removal/drain-check.js';
import type {RemovalRequest} from '../operations/removal/removal.js';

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
  readonly reason?: string | undefined;
  readonly allow?: readonly FindingCode[] | undefined;
}

export function removalRequest({allow = [], reason}: Backend): RemovalRequest {
  return {allow, reason, noScale: false};
}
