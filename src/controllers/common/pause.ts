import type {Inventory} from '../../model/inventory.js';
import {ANNOTATION} from '../../model/keys.js';
import {hasAnnotation, type GroupObject} from '../../model/objects.js';

/** What stops this object's controller, if anything. The annotation on a Cluster or an owner does not. */
export function pauseOf(inventory: Inventory, object: GroupObject): 'cluster' | 'annotation' | undefined {
  const cluster = inventory.get('Cluster', object.namespace, object.clusterName);
  if (cluster?.isPaused) return 'cluster';
  if (hasAnnotation(object, ANNOTATION.paused)) return 'annotation';
  const isRolloutPause = object.kind === 'MachineDeployment' && object.isRolloutPaused;
  return !cluster && object.reportsPaused && !isRolloutPause ? 'cluster' : undefined;
}
