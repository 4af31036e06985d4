/** Whether a Machine's kubeadm configuration still equals its control plane's. Upstream: `matchesKubeadmConfig`. */
import parseDuration from 'parse-duration';
import {areEquivalent, dropEmpty, without, type LeafRule} from '../../../util/json.js';
import {isJsonObject, MAX_DEPTH, nestsDeeperThan, valueAt, type JsonObject} from '../../../util/json.js';
import type {KubeadmRules} from './rules.js';

/** `unclear` where the controller's typed comparison can see what JSON does not show. */
export type Match = 'same' | 'differs' | 'unclear';

type Config = Record<string, unknown>;

const [INIT, JOIN, CLUSTER] = ['initConfiguration', 'joinConfiguration', 'clusterConfiguration'];
const HEALTH_CHECK_TIMEOUT = 'controlPlaneComponentHealthCheckSeconds';
const DURATION_KEYS: readonly string[] = ['timeoutForControlPlane', 'ttl'];

const kubeadmLeaf: LeafRule = (value, key, parentKey) => {
  // An empty list asks for no taints, while an absent one gets kubeadm's default.
  if (key === 'taints' && parentKey === 'nodeRegistration' && Array.isArray(value)) return [];
  return DURATION_KEYS.includes(key) && typeof value === 'string'
    ? parseDuration(value)
    : dropEmpty(value, key, parentKey);
};

const withoutZeroValues: LeafRule = (value, key, parentKey) =>
  (value === false || value === 0) && parentKey !== 'featureGates' ? undefined : kubeadmLeaf(value, key, parentKey);

function compare(a: unknown, b: unknown): Match {
  if (areEquivalent(a, b, kubeadmLeaf)) return 'same';
  return areEquivalent(a, b, withoutZeroValues) ? 'unclear' : 'differs';
}

function has(config: unknown, ...path: readonly string[]): boolean {
  return isJsonObject(valueAt(config, ...path));
}

function editParts(config: Config, edit: (part: Config, name: string) => Config): Config {
  const edited = [INIT, JOIN]
    .filter((name) => has(config, name))
    .map((name) => [name, edit(without(config[name]), name)] as const);
  return {...config, ...Object.fromEntries(edited)};
}

function withDefaults(config: Config): Config {
  return editParts({...config, format: config.format || 'cloud-config'}, (part) => {
    const registration = without(part.nodeRegistration);
    return {
      ...part,
      nodeRegistration: {...registration, imagePullPolicy: registration.imagePullPolicy || 'IfNotPresent'},
    };
  });
}

function withoutIgnored(config: Config, {comparesHealthCheckTimeout}: KubeadmRules): Config {
  return editParts(config, (part) => ({
    ...without(part, 'discovery', 'apiVersion', 'kind'),
    timeouts: comparesHealthCheckTimeout ? part.timeouts : without(part.timeouts, HEALTH_CHECK_TIMEOUT),
  }));
}

/** Up to v1.11, the cluster configuration is compared with a copy that the Machine carries as an annotation. */
export function compareClusterConfiguration(wanted: JsonObject, annotation: string, rules: KubeadmRules): Match {
  if (nestsDeeperThan(annotation, MAX_DEPTH)) return 'unclear';
  let copy: unknown;
  try {
    copy = JSON.parse(annotation);
  } catch {
    return 'differs';
  }
  const ignored = ['marshalVersion', ...(rules.comparesDns ? [] : ['dns'])];
  const match = compare(without(wanted[CLUSTER], ...ignored), without(copy, ...ignored));
  const mayNeedConversion =
    rules.comparison === 'converted-annotation' && valueAt(copy, 'marshalVersion') === undefined;
  return match === 'differs' && mayNeedConversion ? 'unclear' : match;
}

/** Up to v1.11: everything but the cluster configuration. */
export function compareNodeConfiguration(wanted: JsonObject, actual: JsonObject, rules: KubeadmRules): Match {
  // The first Machine has only the init part and later ones only the join part.
  const absent =
    rules.comparison === 'converted-annotation'
      ? [has(actual, JOIN) ? INIT : JOIN]
      : [INIT, JOIN].filter((part) => !has(actual, part));
  const prepare = (config: Config): Config =>
    withoutIgnored(rules.fillsDefaults ? withDefaults(config) : config, rules);
  const expected = prepare(without(wanted, CLUSTER, ...absent));
  const found = prepare(without(actual, CLUSTER));

  const leftToController = [
    ...(has(expected, JOIN, 'controlPlane') ? [] : ['controlPlane']),
    ...(areEquivalent(valueAt(expected, JOIN, 'nodeRegistration'), {}, kubeadmLeaf) ? ['nodeRegistration'] : []),
  ];
  return compare(expected, {
    ...found,
    [JOIN]: has(expected, JOIN) ? without(found[JOIN], ...leftToController) : undefined,
  });
}

/** With both parts and their defaults, and without what the controller ignores. */
function comparable(config: Config, rules: KubeadmRules): Config {
  const ignored = [
    ...(rules.comparesDns ? [] : ['dns']),
    ...(rules.comparison === 'config' ? ['controlPlaneEndpoint'] : []),
  ];
  return {
    ...withDefaults(withoutIgnored({...config, [INIT]: config[INIT] ?? {}, [JOIN]: config[JOIN] ?? {}}, rules)),
    [CLUSTER]: without(config[CLUSTER], ...ignored),
  };
}

/** From v1.12: the whole KubeadmConfig. */
export function compareWholeConfiguration(
  wanted: JsonObject,
  actual: JsonObject,
  kubernetesVersion: string | undefined,
  rules: KubeadmRules,
): Match {
  const prepare = (config: Config): Config => comparable(config, rules);
  const expected = withLocalMode(wanted, kubernetesVersion, rules);
  const asJoiner = (config: Config): Match => compare(prepare(without(expected, INIT)), prepare(config));
  if (has(actual, JOIN, 'controlPlane')) return asJoiner(actual);

  const matches = [compare(prepare(without(expected, JOIN)), prepare(actual)), asJoiner(initAsJoin(actual, wanted))];
  return (['same', 'unclear'] as const).find((match) => matches.includes(match)) ?? 'differs';
}

function withLocalMode(config: JsonObject, kubernetesVersion: string | undefined, rules: KubeadmRules): Config {
  const minor = Number(/^v?1\.(\d+)/.exec(kubernetesVersion ?? '')?.[1]);
  if (!(minor >= 31 && minor < rules.localModeUntil)) return config;
  const featureGates = {ControlPlaneKubeletLocalMode: true, ...without(valueAt(config, CLUSTER, 'featureGates'))};
  return {...config, [CLUSTER]: {...without(config[CLUSTER]), featureGates}};
}

function initAsJoin(actual: JsonObject, wanted: JsonObject): Config {
  const {timeouts, patches, skipPhases, nodeRegistration, localAPIEndpoint} = without(actual[INIT]);
  const moved = {timeouts, patches, skipPhases, nodeRegistration, controlPlane: {localAPIEndpoint}};
  return {
    ...without(actual, INIT),
    [JOIN]: {...without(actual[JOIN]), ...moved, caCertPath: valueAt(wanted, JOIN, 'caCertPath')},
  };
}

/** Which members an edit makes outdated. The first one has only the init part, and the later ones only the join part. */
export function reachOfEdit(before: JsonObject, after: JsonObject, rules: KubeadmRules): 'all' | 'some' | 'none' {
  const [was, will] = [comparable(before, rules), comparable(after, rules)];
  const matches = [INIT, JOIN].map((absent) => compare(without(was, absent), without(will, absent)));
  if (matches.every((match) => match === 'same')) return 'none';
  return matches.every((match) => match === 'differs') ? 'all' : 'some';
}
