import type {Group, Policy} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import type {Release} from './release/detect.js';

/** One case to predict: what happens to this group at this count? */
export interface ScaleDown<G extends Group = Group> {
  readonly snapshot: Snapshot;
  readonly group: G;
  readonly release: Release;
  readonly desired: number;
  /** A what-if delete policy. */
  readonly policy: Policy | undefined;
}
