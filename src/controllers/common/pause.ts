import {conditionOf} from '../../model/conditions.js';
import {ANNOTATION} from '../../model/keys.js';
import {type Group, hasAnnotation} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';

/**
 * What stops this group's controller, if anything. The annotation on a Cluster or an owner does not.
 * Upstream: `annotations.IsPaused`.
 */
export function pauseOf(
  snapshot: Snapshot,
  group: Group & {readonly isRolloutPaused?: boolean},
): 'cluster' | 'annotation' | undefined {
  const cluster = snapshot.clusterOf(group);
  if (cluster?.isPaused) return 'cluster';
  if (hasAnnotation(group, ANNOTATION.paused)) return 'annotation';
  // The controller's own report stands in for a Cluster that was not read. Paused rollouts set it too.
  const reportsPaused = conditionOf(group, 'newStyle', 'Paused')?.status === 'True' && !group.isRolloutPaused;
  return !cluster && reportsPaused ? 'cluster' : undefined;
}
