import * as v from 'valibot';
import {autoscalerBounds} from '../controllers/annotations.js';
import type {ScaleDown} from '../controllers/prediction.js';
import {conditions} from '../model/decode/conditions.js';
import {decoderOf} from '../model/decode/decoder.js';
import {provenanceIn} from '../model/decode/managed-fields.js';
import {decodeMetadata} from '../model/decode/metadata.js';
import {type Edit, type Effect, effectsOfDependency, removalEffect} from '../model/manifest-change.js';
import {type Finding, finding} from '../model/findings.js';
import {ANNOTATION} from '../model/keys.js';
import {type ApiKind, isSameKind, type ObjectType, qualifiedName} from '../model/kinds.js';
import {type ApiObject, type Group, type Identity, isGroup, type Provenance} from '../model/objects.js';
import {type JsonObject, textAt, valueAt} from '../util/json.js';
import {count, maybe, read, section, text} from '../util/schema.js';
import {parseTime} from '../util/time.js';
import {effectsAt, fieldsOf, type GroupUnderChange} from './count-effects.js';
import {leftAsItIs, type Owner} from './owner.js';
import {outOfReach, type Platform, unread, writableClaim} from './platform.js';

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

const HOSTED_CLUSTER: ApiKind = {apiGroup: NODE_POOL.apiGroup, kind: 'HostedCluster'};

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
  bypass: 'Scaling the group directly deletes a Machine at once, and HyperShift puts the count back within moments.',
};

/** Upstream: `setMachineDeploymentReplicas` and `setMachineSetReplicas` in nodepool/capi.go. */
export const hyperShiftOwner: Owner = {
  decoders: [decoderOf(NODE_POOL, decodeNodePool)],
  reads: (holder) => {
    const place = placeOf(holder);
    return place ? [{type: NODE_POOL, filter: place}] : [];
  },
  detect: (below, snapshot) => {
    const {holder: group} = below;
    const place = placeOf(group);
    if (!place || !isGroup(group)) return undefined;
    const pool = snapshot.get(NODE_POOL, place.namespace, place.name);
    if (pool?.isAutoscaled ?? autoscalerBounds(group)) return {...leftAsItIs(below), holds: clampedToMinimum};
    if (!pool) return unread(HYPERSHIFT, {type: NODE_POOL, ...place}, snapshot);
    const {replicas, provenance, failedChecks, pausedUntil = ''} = pool;
    if (replicas === undefined) return outOfReach(HYPERSHIFT, pool, 'It has no spec.replicas, which counts as 0.');
    const isPaused = /^(true|t|1)$/i.test(pausedUntil) || (parseTime(pausedUntil) ?? 0) > snapshot.now;
    const obstacles = failedChecks.map((type) => `the NodePool's condition ${type} is False`);
    return {
      ...writableClaim(HYPERSHIFT, {object: pool, path: ['spec', 'replicas'], replicas, provenance}, obstacles),
      pause: isPaused ? `${qualifiedName(pool)} has spec.pausedUntil set to ${pausedUntil}` : undefined,
    };
  },
  edits: {
    isOwnKind: (kind) => isSameKind(kind, NODE_POOL) || isSameKind(kind, HOSTED_CLUSTER),
    groupNamespaces: (object, manifest) =>
      object.apiGroup === NODE_POOL.apiGroup
        ? [hostedNamespace(object.namespace, textAt(manifest, 'spec', 'clusterName') ?? object.name)]
        : undefined,
    effectsOn,
  },
  nameOf: (group) => placeOf(group)?.name,
  target: {
    type: NODE_POOL,
    groupNamespace: (pool) => hostedNamespace(pool.namespace, (pool as NodePool).hostedCluster),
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

/** Upstream: `HostedControlPlaneNamespace`. */
function hostedNamespace(namespace: string, hostedCluster: string): string {
  return `${namespace}-${hostedCluster.replaceAll('.', '-')}`;
}

function effectsOn({group, proposal}: GroupUnderChange): Effect[] {
  const place = placeOf(group);
  if (!place) return [];
  const {namespace, name} = place;
  const hostedCluster =
    proposal.snapshot.get(NODE_POOL, namespace, name)?.hostedCluster ?? group.namespace.slice(namespace.length + 1);
  const [pool, hosted] = [
    proposal.editOf(NODE_POOL, namespace, name),
    proposal.editOf(HOSTED_CLUSTER, namespace, hostedCluster),
  ];
  return [
    ...(pool ? poolEffects(pool, group) : []),
    ...(hosted && !hosted.after ? [removalEffect(hosted)] : effectsOfDependency(hosted)),
  ];
}

function poolEffects(edit: Edit, group: Group): Effect[] {
  const max = valueAt(edit.after, 'spec', 'autoScaling', 'max');
  const isAutoscaled = typeof max === 'number';
  const wasAutoscaled = valueAt(edit.before, 'spec', 'autoScaling') !== undefined;
  const isCountless =
    edit.after && !isAutoscaled && wasAutoscaled && valueAt(edit.after, 'spec', 'replicas') === undefined;
  return [
    ...effectsAt(edit, group, {
      count: isAutoscaled ? undefined : ['spec', 'replicas'],
      whenAbsent: () => ({replicas: 0}),
      rules: [
        ['replaces', 'spec.release.image'],
        [
          'nothing',
          'metadata',
          ...fieldsOf('spec', 'replicas autoScaling management pausedUntil nodeDrainTimeout nodeVolumeDetachTimeout'),
        ],
      ],
    }),
    ...(isAutoscaled && max < group.replicas
      ? [{edit, type: 'count', field: 'spec.autoScaling.max', replicas: max} as const]
      : []),
    ...(isCountless ? [{edit, type: 'count', field: 'spec.replicas', replicas: 0, isDropped: true} as const] : []),
  ];
}
