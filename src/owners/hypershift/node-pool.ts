import * as v from 'valibot';
import {conditions} from '../../model/decode/conditions.js';
import {provenanceIn} from '../../model/decode/managed-fields.js';
import {decodeMetadata} from '../../model/decode/metadata.js';
import {ANNOTATION} from '../../model/keys.js';
import type {ApiKind, ObjectType} from '../../model/kinds.js';
import {type ApiObject, type Identity, isGroup, type Provenance} from '../../model/objects.js';
import type {JsonObject} from '../../util/json.js';
import {count, maybe, read, section, text} from '../../util/schema.js';
import {parseTime} from '../../util/time.js';

export interface NodePool extends ApiObject {
  readonly hostedCluster: string;
  readonly replicas: number | undefined;
  readonly isAutoscaled: boolean;
  readonly pausedUntil: string | undefined;
  /** The checks that failed. Any of them ends HyperShift's pass before it comes to the count. */
  readonly failedChecks: readonly string[];
  readonly provenance: Provenance;
}

export const NODE_POOL: ObjectType<NodePool> = {
  apiGroup: 'hypershift.openshift.io',
  kind: 'NodePool',
  plural: 'nodepools',
  short: 'np',
};

export const HOSTED_CLUSTER: ApiKind = {apiGroup: NODE_POOL.apiGroup, kind: 'HostedCluster'};

const schema = v.object({
  spec: section({
    clusterName: text,
    replicas: count,
    autoScaling: maybe(v.object({})),
    pausedUntil: maybe(v.union([v.string(), v.boolean()])),
  }),
  status: section({conditions}),
});

export function decodeNodePool(raw: JsonObject, apiVersion: string): NodePool {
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

/** `spec.pausedUntil` of a NodePool or a HostedCluster is a truth value or a time. */
export function isPausedAt(now: number, pausedUntil = ''): boolean {
  return /^(true|t|1)$/i.test(pausedUntil) || (parseTime(pausedUntil) ?? 0) > now;
}

export function nodePoolOf(holder: ApiObject): Identity | undefined {
  const [namespace, name] = (isGroup(holder) && holder.annotations[ANNOTATION.nodePool]?.split('/')) || [];
  return namespace && name ? {namespace, name} : undefined;
}

/** Upstream: `HostedControlPlaneNamespace`. */
export function hostedNamespace(namespace: string, hostedCluster: string): string {
  return `${namespace}-${hostedCluster.replaceAll('.', '-')}`;
}
