/** The two clusters that a drain forecast reads. */

import type {Gap} from './gap.js';
import type {Group, Machine} from './objects.js';
import type {Snapshot} from './snapshot.js';
import type {Workload} from './workload.js';

/** All that a forecast for one Cluster is made from. */
export interface DrainWorld {
  /** With all the Cluster's Machines, its control plane and the drain rules. */
  readonly snapshot: Snapshot;
  /** Where the workload was looked for, for people. */
  readonly source: string;
  readonly workload: Workload | Gap;
  /** The workload is in the very cluster that has the Machines, so it needs no verifying. */
  readonly isSameCluster?: boolean;
}

/** Reads the world of this group's or Machine's Cluster. A cluster that cannot be reached is a Gap, not an error. */
export type DrainFeed = (snapshot: Snapshot, member: Group | Machine) => Promise<DrainWorld>;
