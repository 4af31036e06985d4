import {autoscalerBounds} from '../../controllers/annotations.js';
import type {ScaleDown} from '../../controllers/prediction.js';
import {decoderOf} from '../../model/decode/decoder.js';
import {type Finding, finding} from '../../model/findings.js';
import {qualifiedName} from '../../model/kinds.js';
import {isGroup} from '../../model/objects.js';
import {leftAsItIs, type Owner} from '../owner.js';
import {outOfReach, type Platform, unread, writableClaim} from '../platform.js';
import {decodeNodePool, hostedNamespace, isPausedAt, NODE_POOL, type NodePool, nodePoolOf} from './node-pool.js';

const HYPERSHIFT: Platform = {
  title: 'HyperShift',
  bypass: 'Scaling the group directly deletes a Machine at once, and HyperShift puts the count back within moments.',
};

/** Upstream: `setMachineDeploymentReplicas` and `setMachineSetReplicas` in nodepool/capi.go. */
export const hyperShiftOwner: Owner = {
  decoders: [decoderOf(NODE_POOL, decodeNodePool)],
  reads: (holder) => {
    const place = nodePoolOf(holder);
    return place ? [{type: NODE_POOL, filter: place}] : [];
  },
  detect: (below, snapshot) => {
    const {holder: group} = below;
    const place = nodePoolOf(group);
    if (!place || !isGroup(group)) return undefined;
    const pool = snapshot.get(NODE_POOL, place.namespace, place.name);
    if (pool?.isAutoscaled ?? autoscalerBounds(group)) return {...leftAsItIs(below), holds: clampedToMinimum};
    if (!pool) return unread(HYPERSHIFT, {type: NODE_POOL, ...place}, snapshot);
    const {replicas, provenance, failedChecks, pausedUntil = ''} = pool;
    if (replicas === undefined) return outOfReach(HYPERSHIFT, pool, 'It has no spec.replicas, which counts as 0.');
    const isPaused = isPausedAt(snapshot.now, pausedUntil);
    const obstacles = failedChecks.map((type) => `the NodePool's condition ${type} is False`);
    return {
      ...writableClaim(HYPERSHIFT, {object: pool, path: ['spec', 'replicas'], replicas, provenance}, obstacles),
      pause: isPaused ? `${qualifiedName(pool)} has spec.pausedUntil set to ${pausedUntil}` : undefined,
    };
  },
  nameOf: (group) => nodePoolOf(group)?.name,
  target: {
    type: NODE_POOL,
    groupNamespace: (pool) => hostedNamespace(pool.namespace, (pool as NodePool).hostedCluster),
  },
};

/** Unlike Cluster API, HyperShift enforces the autoscaler's bounds. */
function clampedToMinimum({group, desired}: ScaleDown): Finding[] {
  const min = autoscalerBounds(group)?.min ?? 0;
  const message = `HyperShift puts a count below ${min} back to ${min} within moments, after the Machine is lost. Lower spec.autoScaling.min of the NodePool first.`;
  return desired < min ? [finding('error', 'invalid-replicas', message)] : [];
}
