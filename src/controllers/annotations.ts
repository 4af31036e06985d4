/** What annotations tell a controller: a pause, the autoscaler's bounds, and an update in place. */
import {ANNOTATION} from '../model/keys.js';
import {conditionOf, type Group, hasAnnotation, type Machine, type Metadata} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {suggest, type Suggestion} from '../model/suggestions.js';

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

export interface Bounds {
  readonly min: number;
  readonly max: number;
}

/**
 * Undefined unless the cluster autoscaler takes this group. A missing bound is 0, so 0 and 0 is off, and a maximum alone is on.
 * Upstream: `parseScalingBounds` and `newNodeGroupFromScalableResource`.
 */
export function autoscalerBounds({annotations, type}: Group): Bounds | undefined {
  const bound = (side: keyof Bounds): number => {
    const value = annotations[`${type.apiGroup}/cluster-api-autoscaler-node-group-${side}-size`] ?? '0';
    return /^\+?\d+$/.test(value) ? Number(value) : NaN;
  };
  const [min, max] = [bound('min'), bound('max')];
  return max > 0 && max >= min ? {min, max} : undefined;
}

/** Upstream: `inplace.IsUpdateInProgress`. */
export function isUpdatingInPlace(machine: Machine): boolean {
  return (
    hasAnnotation(machine, ANNOTATION.updateInProgress) ||
    listedIn(machine, ANNOTATION.pendingHooks).includes('UpdateMachine')
  );
}

/** A comma-separated annotation. The controllers do not trim its items. */
export function listedIn(object: Metadata, annotation: string): string[] {
  const value = object.annotations[annotation];
  return value ? value.split(',') : [];
}

/** It stops everything that the group's controller does, scaling included. */
export function pauseSuggestion(group: Group): Suggestion {
  return suggest('annotate', [group], {words: [`${ANNOTATION.paused}=true`]});
}
