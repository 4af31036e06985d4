/** Reads the objects that tell which release of Cluster API runs. Anything unexpected in them is "no answer". */
import * as v from 'valibot';
import {LABEL} from '../model/keys.js';
import {API_VERSIONS, KINDS, resourceName, type ApiVersion} from '../model/kinds.js';
import type {Controller, Installation, ServedApi} from '../model/snapshot.js';
import {valueAt} from '../util/json.js';
import {count, flag, list, section, text} from '../util/schema.js';
import {groupKindOfRaw, type RawObject} from './decoder.js';

export const CONTROLLERS = {
  core: {provider: 'cluster-api', image: 'cluster-api-controller', kind: KINDS.Machine},
  controlPlane: {
    provider: 'control-plane-kubeadm',
    image: 'kubeadm-control-plane-controller',
    kind: KINDS.KubeadmControlPlane,
  },
} as const;

export const CONTROLLER_NAMES: readonly Controller[] = ['core', 'controlPlane'];

export function readInstallation(raw: RawObject): Installation | undefined {
  const textAt = (...path: string[]): string | undefined => {
    const value = valueAt(raw, ...path);
    return typeof value === 'string' && value !== '' ? value : undefined;
  };
  const installed = (source: Installation['source'], type?: string, name?: string): Installation | undefined => {
    const isCore = type === 'CoreProvider' || type === 'core';
    const isKubeadm = (type === 'ControlPlaneProvider' || type === 'controlPlane') && name === 'kubeadm';
    if (!isCore && !isKubeadm) return undefined;
    const version = textAt('version') ?? textAt('status', 'installedVersion');
    return {
      controller: isCore ? 'core' : 'controlPlane',
      source,
      version,
      watchedNamespace: textAt('watchedNamespace'),
    };
  };
  switch (groupKindOfRaw(raw)) {
    case 'Deployment.apps':
      return readDeployment(raw);
    case 'Provider.clusterctl.cluster.x-k8s.io':
      return installed('clusterctl', textAt('type'), textAt('providerName'));
    case 'CoreProvider.operator.cluster.x-k8s.io':
    case 'ControlPlaneProvider.operator.cluster.x-k8s.io':
      return installed('operator', raw.kind, textAt('metadata', 'name'));
    case 'CAPIProvider.turtles-capi.cattle.io':
      return installed('turtles', textAt('spec', 'type'), textAt('spec', 'name') ?? textAt('metadata', 'name'));
    default:
      return undefined;
  }
}

const container = v.object({name: text, image: text, command: list(v.string()), args: list(v.string())});

const deploymentSchema = v.object({
  spec: section({template: section({spec: section({containers: list(container)})})}),
  status: section({replicas: count, updatedReplicas: count}),
});

function readDeployment(raw: RawObject): Installation | undefined {
  const provider = valueAt(raw, 'metadata', 'labels', LABEL.provider);
  const controller = CONTROLLER_NAMES.find((name) => CONTROLLERS[name].provider === provider);
  // v0.3 runs a second copy there that only serves webhooks.
  if (!controller || valueAt(raw, 'metadata', 'namespace') === 'capi-webhook-system') return undefined;
  const result = v.safeParse(deploymentSchema, raw);
  if (!result.success) return undefined;
  const {spec, status} = result.output;
  const manager = spec.template.spec.containers.find(({name}) => name === 'manager');
  if (!manager) return undefined;

  const [repository = '', tag] = (manager.image?.split('@')[0]?.split('/').at(-1) ?? '').split(':');
  const words = [...manager.command, ...manager.args];
  const gates = optionValues(words, '--feature-gates').flatMap((value) => value.split(','));
  return {
    controller,
    source: 'deployment',
    // The tag of an image by another name is likely to be that vendor's own version.
    version: repository.includes(CONTROLLERS[controller].image) ? tag : undefined,
    watchedNamespace: optionValues(words, '--namespace').at(-1) || undefined,
    watchFilter: optionValues(words, '--watch-filter').at(-1) || undefined,
    isRolling: (status.updatedReplicas ?? 0) < (status.replicas ?? 0),
    featureGates: Object.fromEntries(
      gates
        .map((gate) => gate.split('='))
        .map(([name = '', value = '']) => [name.trim(), /^(true|t|1)$/i.test(value.trim())]),
    ),
  };
}

function optionValues(words: readonly string[], option: string): string[] {
  return words.flatMap((word, index) => {
    if (word.startsWith(`${option}=`)) return [word.slice(option.length + 1)];
    return word === option ? words.slice(index + 1, index + 2) : [];
  });
}

const crdVersions = list(v.object({name: v.string(), served: flag, deprecated: flag}));

export function readServedApi(raw: RawObject): ServedApi | undefined {
  if (groupKindOfRaw(raw) !== 'CustomResourceDefinition.apiextensions.k8s.io') return undefined;
  const crdName = valueAt(raw, 'metadata', 'name');
  const controller = CONTROLLER_NAMES.find((name) => resourceName(CONTROLLERS[name].kind) === crdName);
  const result = v.safeParse(crdVersions, valueAt(raw, 'spec', 'versions'));
  if (!controller || !result.success) return undefined;
  const where = (test: (version: {served: boolean; deprecated: boolean}) => boolean): ApiVersion[] =>
    API_VERSIONS.filter((known) => result.output.some((version) => version.name === known && test(version)));
  return {
    controller,
    source: 'crd',
    served: where(({served}) => served),
    unserved: where(({served}) => !served),
    deprecated: where(({served, deprecated}) => served && deprecated),
  };
}

export const DEPLOYMENTS = {kind: 'Deployment', group: 'apps', plural: 'deployments'} as const;
