/** How the topology controller has changed between releases. */

import {CORE_PROVIDER} from '../../controllers/release/cluster-api.js';
import {detectRelease} from '../../controllers/release/detect.js';
import {Timeline} from '../../controllers/release/provider.js';
import type {Group} from '../../model/objects.js';
import {Snapshot} from '../../model/snapshot.js';
import type {VersionRange} from '../../util/version.js';

export interface TopologyRules {
  /** A group that waits for its upgrade receives no other change. */
  readonly withholdsFromWaiting: boolean;
  /** Which new versions are refused until every group has reached the present one. */
  readonly refusedWhileBehind: 'none' | 'minor' | 'any';
  readonly showsGroupMetadata: boolean;
  readonly showsClusterMetadata: boolean;
  /** `builtin.cluster` has `topology.classRef`, and no longer `network.ipFamily`. */
  readonly showsClassRef: boolean;
  readonly maySkipMinors: boolean;
  /** Patches under `spec.template.metadata` take effect. */
  readonly patchesMetadata: boolean;
}

export const TOPOLOGY_RULES = new Timeline<TopologyRules>(
  {
    withholdsFromWaiting: false,
    refusedWhileBehind: 'none',
    showsGroupMetadata: false,
    showsClusterMetadata: false,
    showsClassRef: false,
    maySkipMinors: false,
    patchesMetadata: false,
  },
  [
    ['v1.5.0', {withholdsFromWaiting: true}],
    ['v1.6.4', {refusedWhileBehind: 'minor'}],
    ['v1.7.4', {showsGroupMetadata: true}],
    ['v1.9.6', {refusedWhileBehind: 'any'}],
    ['v1.10.0', {showsClusterMetadata: true}],
    ['v1.11.0', {showsClassRef: true}],
    ['v1.12.0', {maySkipMinors: true}],
    ['v1.14.0', {patchesMetadata: true}],
  ],
);

/** A control plane's provider may number its releases itself. */
export function coreReleasesFor(snapshot: Snapshot, group: Group): VersionRange {
  return detectRelease(snapshot, CORE_PROVIDER, group).range;
}
