/** Decodes the objects that tell which release of a provider runs. Anything unexpected in them is "no answer". */
import * as v from 'valibot';
import {HOSTED_DEPLOYMENT, LABEL} from '../keys.js';
import {CLUSTER_OPERATOR, kindId} from '../kinds.js';
import type {Installation, ServedApi} from '../reading.js';
import {valueAt} from '../../util/json.js';
import {count, flag, list, section, text} from '../../util/schema.js';
import {kindOfRaw, type RawObject} from './decoder.js';

export function decodeInstallation(raw: RawObject): Installation | undefined {
  const textAt = (...path: string[]): string | undefined => {
    const value = valueAt(raw, ...path);
    return typeof value === 'string' && value !== '' ? value : undefined;
  };
  const installed = (source: Installation['source'], type?: string, name?: string): Installation | undefined => {
    const provider = providerLabel(type, name);
    if (!provider) return undefined;
    const version = textAt('version') ?? textAt('status', 'installedVersion');
    return {provider, source, version, watchedNamespace: textAt('watchedNamespace')};
  };
  switch (kindId(kindOfRaw(raw))) {
    case 'Deployment.apps':
      return decodeDeployment(raw);
    case 'Provider.clusterctl.cluster.x-k8s.io':
      return installed('clusterctl', textAt('type'), textAt('providerName'));
    case 'CoreProvider.operator.cluster.x-k8s.io':
    case 'ControlPlaneProvider.operator.cluster.x-k8s.io':
      return installed('operator', raw.kind, textAt('metadata', 'name'));
    case 'CAPIProvider.turtles-capi.cattle.io':
      return installed('turtles', textAt('spec', 'type'), textAt('spec', 'name') ?? textAt('metadata', 'name'));
    case kindId(CLUSTER_OPERATOR):
      return decodeClusterOperator(raw);
    default:
      return undefined;
  }
}

function decodeClusterOperator(raw: RawObject): Installation | undefined {
  const [provider, versions] = [valueAt(raw, 'metadata', 'name'), valueAt(raw, 'status', 'versions')];
  const entry: unknown = Array.isArray(versions) && versions.find((one) => valueAt(one, 'name') === 'operator');
  const version = valueAt(entry, 'version');
  // OpenShift has one called cluster-api too, whose number is not Cluster API's.
  return provider === 'machine-api' && typeof version === 'string'
    ? {provider, source: 'cluster-operator', version}
    : undefined;
}

/** The label that clusterctl gives a provider's objects. Only those that pick Machines matter. */
function providerLabel(type: string | undefined, name: string | undefined): string | undefined {
  if (type === 'CoreProvider' || type === 'core') return 'cluster-api';
  return name && (type === 'ControlPlaneProvider' || type === 'controlPlane') ? `control-plane-${name}` : undefined;
}

const container = v.object({name: text, image: text, command: list(v.string()), args: list(v.string())});

const deploymentSchema = v.object({
  spec: section({template: section({spec: section({containers: list(container)})})}),
  status: section({replicas: count, updatedReplicas: count}),
});

function decodeDeployment(raw: RawObject): Installation | undefined {
  const [name, namespace] = [valueAt(raw, 'metadata', 'name'), valueAt(raw, 'metadata', 'namespace')];
  const label = valueAt(raw, 'metadata', 'labels', LABEL.provider);
  const isHosted = name === HOSTED_DEPLOYMENT && label === undefined;
  const provider = isHosted ? 'cluster-api' : label;

  // v0.3 runs a second copy there that only serves webhooks.
  if (typeof provider !== 'string' || namespace === 'capi-webhook-system') return undefined;
  const result = v.safeParse(deploymentSchema, raw);
  if (!result.success) return undefined;
  const {spec, status} = result.output;
  const manager = spec.template.spec.containers.find(({name}) => name === 'manager');
  if (!manager) return undefined;

  const [image = '', tag] = (manager.image?.split('@')[0]?.split('/').at(-1) ?? '').split(':');
  const words = [...manager.command, ...manager.args];
  const watched = optionValues(words, '--namespace').at(-1) || undefined;
  const gates = optionValues(words, '--feature-gates').flatMap((value) => value.split(','));
  return {
    provider,
    source: 'deployment',
    image,
    version: tag,
    isHosted,
    // An argument such as $(MY_NAMESPACE) stands for the Pod's own.
    watchedNamespace: isHosted || watched?.startsWith('$(') ? String(namespace) : watched,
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

export function decodeServedApi(raw: RawObject): ServedApi | undefined {
  if (kindId(kindOfRaw(raw)) !== 'CustomResourceDefinition.apiextensions.k8s.io') return undefined;
  const resource = valueAt(raw, 'metadata', 'name');
  const result = v.safeParse(crdVersions, valueAt(raw, 'spec', 'versions'));
  if (typeof resource !== 'string' || !result.success) return undefined;
  const where = (test: (version: {served: boolean; deprecated: boolean}) => boolean): string[] =>
    result.output.filter(test).map(({name}) => name);
  return {
    resource,
    source: 'crd',
    served: where(({served}) => served),
    unserved: where(({served}) => !served),
    deprecated: where(({served, deprecated}) => served && deprecated),
  };
}
