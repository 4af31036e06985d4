import * as v from 'valibot';
import {
  API_VERSIONS,
  EXPERIMENTAL_GROUP,
  groupKindOf,
  isKind,
  KINDS,
  splitApiVersion,
  type ApiVersion,
  type Kind,
} from '../model/kinds.js';
import type {AnyObject, InfrastructureMachine, KubeadmConfig} from '../model/objects.js';
import type {JsonObject} from '../util/json.js';
import {jsonObject, MalformedObject, read} from '../util/schema.js';
import {readCluster} from './cluster.js';
import {readControlPlane, readMachineDeployment, readMachinePool, readMachineSet} from './groups.js';
import {readMachine} from './machine.js';
import {metadata} from './metadata.js';

export interface RawObject extends JsonObject {
  readonly apiVersion: string;
  readonly kind: string;
}

const READERS: Readonly<Record<Kind, (raw: JsonObject, apiVersion: ApiVersion) => AnyObject>> = {
  Cluster: readCluster,
  Machine: readMachine,
  MachineSet: readMachineSet,
  MachineDeployment: readMachineDeployment,
  MachinePool: readMachinePool,
  KubeadmControlPlane: readControlPlane,
  KubeadmConfig: readKubeadmConfig,
};

/** Undefined for a kind that has no bearing on a scale-down, such as OpenShift's own Machines. */
export function readObject(raw: RawObject): AnyObject | undefined {
  const {group, version} = splitApiVersion(raw.apiVersion);
  if (!isKind(raw.kind)) return undefined;
  if (group !== KINDS[raw.kind].group && group !== EXPERIMENTAL_GROUP) return undefined;
  const apiVersion = API_VERSIONS.find((known) => known === version);
  if (!apiVersion) throw new MalformedObject(`API version ${version} is not one of ${API_VERSIONS.join(', ')}`);
  return READERS[raw.kind](raw, apiVersion);
}

const configSchema = v.object({metadata, spec: jsonObject});

function readKubeadmConfig(raw: JsonObject, apiVersion: ApiVersion): KubeadmConfig {
  const {metadata: meta, spec} = read(configSchema, raw);
  return {kind: 'KubeadmConfig', apiVersion, ...meta.identity, spec};
}

const metadataOnly = v.object({metadata});

export function readInfrastructureMachine(raw: RawObject): InfrastructureMachine {
  const {namespace, name, labels, annotations} = read(metadataOnly, raw).metadata.identity;
  return {groupKind: groupKindOfRaw(raw), namespace, name, labels, annotations};
}

export function groupKindOfRaw({kind, apiVersion}: RawObject): string {
  return groupKindOf({kind, group: splitApiVersion(apiVersion).group});
}
