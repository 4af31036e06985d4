import type {V1ObjectMeta, V1OwnerReference, V1Pod, V1PodSpec, V1PodStatus, V1Volume} from '@kubernetes/client-node';
import * as v from 'valibot';
import {remember} from '../../../util/collections.js';
import {isJsonObject, type JsonObject, type StringMap} from '../../../util/json.js';
import {type Fields, flag, jsonObject, list, read, section, time} from '../../../util/schema.js';
import {splitApiVersion} from '../../kinds.js';
import type {Reference} from '../../objects.js';
import type {Pod, PodStorage} from '../../workload.js';
import {stringMap} from '../metadata.js';
import {needsDecoder} from './scheduling.js';

const NO_STORAGE: PodStorage = {claims: [], ephemeralClaims: [], hasEmptyDir: false, hasHostPath: false};

// There can be 150,000 of these, so it has no transformations but the rare ones.
const optionalText = v.nullish(v.string());
const podSchema = v.object({
  metadata: v.object({
    name: v.string(),
    namespace: optionalText,
    deletionTimestamp: v.nullish(time),
    finalizers: list(v.string()),
    labels: jsonObject,
    annotations: jsonObject,
    ownerReferences: list(
      v.object({
        apiVersion: optionalText,
        kind: v.string(),
        name: v.string(),
        controller: flag,
      } satisfies Fields<V1OwnerReference>),
    ),
  } satisfies Fields<V1ObjectMeta>),
  spec: section({
    nodeName: optionalText,
    restartPolicy: optionalText,
    volumes: list(
      v.object({
        name: optionalText,
        persistentVolumeClaim: v.nullish(v.object({claimName: v.string()})),
        ephemeral: v.optional(v.unknown()),
        emptyDir: v.optional(v.unknown()),
        hostPath: v.optional(v.unknown()),
      } satisfies Fields<V1Volume>),
    ),
  } satisfies Fields<V1PodSpec>),
  status: section({
    phase: optionalText,
    resize: optionalText,
    conditions: list(v.object({type: v.string(), status: v.unknown()})),
  } satisfies Fields<V1PodStatus>),
} satisfies Fields<V1Pod>);

export function podDecoder(): (raw: JsonObject) => Pod {
  const needsOf = needsDecoder();
  const [labelSets, controllers] = [new Map<string, StringMap>(), new Map<string, Reference>()];
  return (raw) => {
    const {metadata: meta, spec, status} = read(podSchema, raw);
    const {name} = meta;
    const holds = (type: string): boolean =>
      status.conditions.some((one) => one.type === type && (one.status === 'True' || one.status === true));
    const owner = meta.ownerReferences.find(({controller}) => controller);
    const isResizing = Boolean(status.resize) || holds('PodResizePending') || holds('PodResizeInProgress');
    const storage = {
      claims: spec.volumes.flatMap(({persistentVolumeClaim}) => persistentVolumeClaim?.claimName ?? []),
      ephemeralClaims: spec.volumes.flatMap((volume) => (volume.ephemeral ? `${name}-${volume.name ?? ''}` : [])),
      hasEmptyDir: spec.volumes.some(({emptyDir}) => emptyDir !== undefined),
      hasHostPath: spec.volumes.some(({hostPath}) => hostPath),
    };
    return {
      name,
      namespace: meta.namespace ?? 'default',
      labels: remember(labelSets, JSON.stringify(meta.labels), () => read(stringMap, meta.labels)),
      node: spec.nodeName || undefined,
      phase: status.phase ?? undefined,
      isReady: holds('Ready'),
      deletedAt: meta.deletionTimestamp ?? undefined,
      finalizer: meta.finalizers.find((one) => one !== 'batch.kubernetes.io/job-tracking'),
      controller:
        owner &&
        remember(controllers, `${owner.apiVersion ?? ''} ${owner.kind} ${owner.name}`, () => ({
          apiGroup: splitApiVersion(owner.apiVersion ?? '').apiGroup,
          kind: owner.kind,
          name: owner.name,
        })),
      isMirror: Object.hasOwn(meta.annotations, 'kubernetes.io/config.mirror'),
      canFinish: (spec.restartPolicy ?? 'Always') !== 'Always',
      needs: needsOf(isJsonObject(raw.spec) ? raw.spec : {}, isResizing ? read(jsonObject, raw.status) : undefined),
      storage:
        storage.claims.length + storage.ephemeralClaims.length > 0 || storage.hasEmptyDir || storage.hasHostPath
          ? storage
          : NO_STORAGE,
    };
  };
}
