import parseDuration from 'parse-duration';
import * as v from 'valibot';
import {decodeGroup, templateMetadata} from '../../../model/decode/group.js';
import {metadata, reference} from '../../../model/decode/metadata.js';
import {ANNOTATION} from '../../../model/keys.js';
import {API_VERSIONS, CONTROL_PLANE_GROUP, type ObjectType} from '../../../model/kinds.js';
import type {ApiObject, Group, Reference} from '../../../model/objects.js';
import {isJsonObject, valueAt, type JsonObject} from '../../../util/json.js';
import {count, intOrPercent, jsonObject, read, section, text, time} from '../../../util/schema.js';

export interface KubeadmControlPlane extends Group {
  readonly infrastructureTemplate: Reference | undefined;
  readonly kubeadmConfig: JsonObject;
  readonly hasExternalEtcd: boolean;
  readonly maxSurge: number;
  readonly rolloutAfter: number | undefined;
  readonly certificateWindowDays: number | undefined;
  /** Of remediation. The two periods are in milliseconds. */
  readonly retries: Readonly<Record<'most' | 'period' | 'forgottenAfter', number>>;
  readonly upToDateReplicas: number | undefined;
}

export interface KubeadmConfig extends ApiObject {
  readonly spec: JsonObject;
}

export const KUBEADM_CONTROL_PLANE: ObjectType<KubeadmControlPlane> = {
  apiGroup: CONTROL_PLANE_GROUP,
  kind: 'KubeadmControlPlane',
  plural: 'kubeadmcontrolplanes',
  short: 'kcp',
  versions: API_VERSIONS,
};

export const KUBEADM_CONFIG: ObjectType<KubeadmConfig> = {
  apiGroup: 'bootstrap.cluster.x-k8s.io',
  kind: 'KubeadmConfig',
  plural: 'kubeadmconfigs',
  versions: API_VERSIONS,
};

/** The controller puts this on every member, and takes it off itself. */
export const KUBEADM_CLEANUP_HOOK = `${ANNOTATION.preTerminateHook}/kcp-cleanup`;

const surgeStrategy = section({rollingUpdate: section({maxSurge: intOrPercent})});

const certificateWindow = section({certificatesExpiryDays: count});

const controlPlaneSchema = v.object({
  spec: v.object({
    version: text,
    kubeadmConfigSpec: jsonObject,
    infrastructureTemplate: reference,
    machineTemplate: section({
      metadata: templateMetadata,
      infrastructureRef: reference,
      spec: section({infrastructureRef: reference}),
    }),
    upgradeAfter: time,
    rolloutAfter: time,
    rolloutBefore: certificateWindow,
    remediation: section({maxRetry: count, retryPeriodSeconds: count, minHealthyPeriodSeconds: count}),
    remediationStrategy: section({maxRetry: count, retryPeriod: text, minHealthyPeriod: text}),
    rolloutStrategy: surgeStrategy,
    rollout: section({after: time, before: certificateWindow, strategy: surgeStrategy}),
  }),
  status: section({updatedReplicas: count, upToDateReplicas: count}),
});

export function decodeKubeadmControlPlane(raw: JsonObject, apiVersion: string): KubeadmControlPlane {
  const {spec, status} = read(controlPlaneSchema, raw);
  const {machineTemplate, rollout, remediation, remediationStrategy: former} = spec;
  const period = (seconds: number | undefined, written = ''): number | null =>
    seconds === undefined ? parseDuration(written) : seconds * 1000;
  const externalEtcd = valueAt(spec.kubeadmConfigSpec, 'clusterConfiguration', 'etcd', 'external');
  const maxSurge = rollout.strategy.rollingUpdate.maxSurge ?? spec.rolloutStrategy.rollingUpdate.maxSurge ?? 1;
  return {
    type: KUBEADM_CONTROL_PLANE,
    ...decodeGroup(raw, apiVersion),
    templateMetadata: machineTemplate.metadata,
    version: spec.version,
    infrastructureTemplate:
      machineTemplate.spec.infrastructureRef ?? machineTemplate.infrastructureRef ?? spec.infrastructureTemplate,
    kubeadmConfig: spec.kubeadmConfigSpec,
    hasExternalEtcd: isJsonObject(externalEtcd) && (apiVersion !== 'v1beta2' || Object.keys(externalEtcd).length > 0),
    maxSurge: Number(maxSurge),
    rolloutAfter: rollout.after ?? spec.rolloutAfter ?? spec.upgradeAfter,
    certificateWindowDays: rollout.before.certificatesExpiryDays ?? spec.rolloutBefore.certificatesExpiryDays,
    retries: {
      most: remediation.maxRetry ?? former.maxRetry ?? Infinity,
      period: period(remediation.retryPeriodSeconds, former.retryPeriod) ?? 0,
      forgottenAfter: period(remediation.minHealthyPeriodSeconds, former.minHealthyPeriod) ?? 3_600_000,
    },
    upToDateReplicas: status.upToDateReplicas ?? status.updatedReplicas,
  };
}

const configSchema = v.object({metadata, spec: jsonObject});

export function decodeKubeadmConfig(raw: JsonObject, apiVersion: string): KubeadmConfig {
  const {metadata: meta, spec} = read(configSchema, raw);
  return {type: KUBEADM_CONFIG, apiVersion, ...meta.identity, spec};
}
