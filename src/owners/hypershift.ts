import * as v from 'valibot';
import {finding} from '../advice/finding.js';
import {autoscalerBounds} from '../controllers/common/autoscaler.js';
import type {ScaleDown} from '../controllers/common/scale-down.js';
import {conditions} from '../decode/conditions.js';
import {decoderOf} from '../decode/decoder.js';
import {provenanceIn} from '../decode/managed-fields.js';
import {decodeMetadata} from '../decode/metadata.js';
import type {Finding} from '../model/findings.js';
import {ANNOTATION} from '../model/keys.js';
import {qualifiedName, type ObjectType} from '../model/kinds.js';
import {isGroup, type ApiObject, type Identity, type Provenance} from '../model/objects.js';
import type {JsonObject} from '../util/json.js';
import {count, maybe, read, section, text} from '../util/schema.js';
import {parseTime} from '../util/time.js';
import {leftAsItIs, type Owner} from './owner.js';
import {outOfReach, unread, writableClaim, type Platform} from './platform.js';

interface NodePool extends ApiObject {
  readonly hostedCluster: string;
  readonly replicas: number | undefined;
  readonly isAutoscaled: boolean;
  readonly pausedUntil: string | undefined;
  /** The checks that failed. Any of them ends HyperShift's pass before it comes to the count. */
  readonly failedChecks: readonly string[];
  readonly provenance: Provenance;
}

const NODE_POOL: ObjectType<NodePool> = {
  apiGroup: 'hypershift.openshift.io',
  kind: 'NodePool',
  plural: 'nodepools',
  short: 'np',
};

const schema = v.object({
  spec: section({
    clusterName: text,
    replicas: count,
    autoScaling: maybe(v.object({})),
    pausedUntil: maybe(v.union([v.string(), v.boolean()])),
  }),
  status: section({conditions}),
});

function decodeNodePool(raw: JsonObject, apiVersion: string): NodePool {
  const {spec, status} = read(schema, raw);
  return {
    type: NODE_POOL,
    apiVersion,
    ...decodeMetadata(raw),
    hostedCluster: spec.clusterName ?? '',
    replicas: spec.replicas,
    isAutoscaled: spec.autoScaling !== undefined,
    pausedUntil: spec.pausedUntil?.toString(),
    failedChecks: status.conditions
      .filter(({type, status}) => type.startsWith('Valid') && status === 'False')
      .map(({type}) => type),
    provenance: provenanceIn(raw)('spec', 'replicas'),
  };
}

const HYPERSHIFT: Platform = {
  title: 'HyperShift',
  bypass: 'A direct write to the group deletes a Machine at once, and HyperShift puts the count back within moments.',
};

/** Upstream: `setMachineDeploymentReplicas` and `setMachineSetReplicas` in nodepool/capi.go. */
export const hyperShiftOwner: Owner = {
  decoders: [decoderOf(NODE_POOL, decodeNodePool)],
  reads: (holder) => {
    const place = placeOf(holder);
    return place ? [{type: NODE_POOL, filter: place}] : [];
  },
  detect: (below, inventory) => {
    const {holder: group} = below;
    const place = placeOf(group);
    if (!place || !isGroup(group)) return undefined;
    const pool = inventory.get(NODE_POOL, place.namespace, place.name);
    if (pool?.isAutoscaled ?? autoscalerBounds(group)) return {...leftAsItIs(below), holds: clampedToMinimum};
    if (!pool) return unread(HYPERSHIFT, {type: NODE_POOL, ...place}, inventory);
    const {replicas, provenance, failedChecks, pausedUntil = ''} = pool;
    if (replicas === undefined) return outOfReach(HYPERSHIFT, pool, 'It has no spec.replicas, which counts as 0.');
    const isPaused = /^(true|t|1)$/i.test(pausedUntil) || (parseTime(pausedUntil) ?? 0) > inventory.snapshot.now;
    const obstacles = failedChecks.map((type) => `the NodePool's condition ${type} is False`);
    return {
      ...writableClaim(HYPERSHIFT, {object: pool, path: ['spec', 'replicas'], replicas, provenance}, obstacles),
      pause: isPaused ? `${qualifiedName(pool)} has spec.pausedUntil set to ${pausedUntil}` : undefined,
    };
  },
  nameOf: (group) => placeOf(group)?.name,
  target: {
    type: NODE_POOL,
    // Upstream: `HostedControlPlaneNamespace`.
    groupNamespace: (pool) => `${pool.namespace}-${(pool as NodePool).hostedCluster.replaceAll('.', '-')}`,
  },
};

function placeOf(holder: ApiObject): Identity | undefined {
  const [namespace, name] = (isGroup(holder) && holder.annotations[ANNOTATION.nodePool]?.split('/')) || [];
  return namespace && name ? {namespace, name} : undefined;
}

/** Unlike Cluster API, HyperShift enforces the autoscaler's bounds. */
function clampedToMinimum({group, desired}: ScaleDown): Finding[] {
  const min = autoscalerBounds(group)?.min ?? 0;
  const message = `HyperShift puts a count below ${min} back to ${min} within moments, after the Machine is lost. Lower spec.autoScaling.min of the NodePool first.`;
  return desired < min ? [finding('error', 'invalid-replicas', message)] : [];
}
