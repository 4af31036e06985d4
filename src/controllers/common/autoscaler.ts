import type {Group} from '../../model/objects.js';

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
