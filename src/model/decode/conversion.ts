/** Cluster API moved many fields in v1beta2. A manifest has to be in the version of the dump before the two can be merged. */

import parseDuration from 'parse-duration';
import type {Difference} from '../../util/differences.js';
import {isEqual, isJsonObject, type JsonObject, listAt, textAt, valueAt, without} from '../../util/json.js';
import {isOfClusterApi, splitApiVersion} from '../kinds.js';
import {kindOfRaw, type RawObject} from './decoder.js';

type Moves = Readonly<Record<string, string>>;

const TIMEOUTS = ['nodeDrainTimeout', 'nodeVolumeDetachTimeout', 'nodeDeletionTimeout'];
const timeouts = (from: string, to: string): Moves =>
  Object.fromEntries(TIMEOUTS.map((key) => [from + key, `${to}deletion.${key}Seconds`]));
const OF_TEMPLATE = timeouts('template.spec.', 'template.spec.');
const OF_STRATEGY: Moves = {
  'strategy.rollingUpdate.deletePolicy': 'deletion.order',
  'strategy.remediation': 'remediation',
  strategy: 'rollout.strategy',
};
const OF_TOPOLOGY_ENTRY: Moves = {...OF_STRATEGY, ...timeouts('', ''), machineHealthCheck: 'healthCheck'};
const OF_MACHINE_TEMPLATE: Moves = {
  'machineTemplate.infrastructureRef': 'machineTemplate.spec.infrastructureRef',
  ...timeouts('machineTemplate.', 'machineTemplate.spec.'),
};

const OF_WORKER_CLASS: Moves = {
  ...OF_TOPOLOGY_ENTRY,
  'template.metadata': 'metadata',
  'template.bootstrap.ref': 'bootstrap.templateRef',
  'template.infrastructure.ref': 'infrastructure.templateRef',
  namingStrategy: 'naming',
};

/** Below `spec`, from the older place to that of v1beta2. The narrower of two fields comes first. */
const MOVES: Readonly<Record<string, Moves>> = {
  MachineDeployment: {...OF_STRATEGY, ...OF_TEMPLATE, rolloutAfter: 'rollout.after'},
  MachineSet: {...OF_TEMPLATE, deletePolicy: 'deletion.order'},
  MachinePool: OF_TEMPLATE,
  KubeadmControlPlane: {
    ...OF_MACHINE_TEMPLATE,
    rolloutAfter: 'rollout.after',
    rolloutBefore: 'rollout.before',
    rolloutStrategy: 'rollout.strategy',
  },
  RKE2ControlPlane: OF_MACHINE_TEMPLATE,
  KubeadmConfigTemplate: {},
  KubeadmControlPlaneTemplate: {},
  ClusterClass: {
    ...timeouts('controlPlane.', 'controlPlane.'),
    'infrastructure.ref': 'infrastructure.templateRef',
    infrastructureNamingStrategy: 'infrastructure.naming',
    'controlPlane.ref': 'controlPlane.templateRef',
    'controlPlane.machineInfrastructure.ref': 'controlPlane.machineInfrastructure.templateRef',
    'controlPlane.machineHealthCheck': 'controlPlane.healthCheck',
    'controlPlane.namingStrategy': 'controlPlane.naming',
  },
  Cluster: {'topology.class': 'topology.classRef.name', 'topology.classNamespace': 'topology.classRef.namespace'},
};

const ARGUMENTS = /^(kubeletE|e)xtraArgs$/;
/** What is under these keys is the same in every version, whatever it looks like. */
const KEPT_AS_WRITTEN = /^(variables|patches|templateRef)$/;

type Editable = Record<string, unknown>;

/** What the table does not know stays where it is. It then shows as a change, which errs on the safe side. */
export function inVersion(raw: RawObject, apiVersion: string): RawObject {
  const [from, to] = [splitApiVersion(raw.apiVersion), splitApiVersion(apiVersion)];
  const isUp = to.version === 'v1beta2';
  const moves = isOfClusterApi(to) && Object.hasOwn(MOVES, raw.kind) ? MOVES[raw.kind] : undefined;
  if (!moves || isUp === (from.version === 'v1beta2')) return {...raw, apiVersion};
  const spec = reshaped(raw.spec, '', isUp);
  const workersIn = (holder: unknown): unknown[] =>
    ['machineDeployments', 'machinePools'].flatMap((list) => listAt(holder, 'workers', list));
  move(spec, moves, isUp);
  for (const entry of [valueAt(spec, 'topology', 'controlPlane'), ...workersIn(valueAt(spec, 'topology'))])
    move(entry, OF_TOPOLOGY_ENTRY, isUp);
  for (const workerClass of workersIn(spec)) move(workerClass, OF_WORKER_CLASS, isUp);
  return {...raw, apiVersion, spec};
}

function move(root: unknown, moves: Moves, isUp: boolean): void {
  const pairs = isUp ? Object.entries(moves) : Object.entries(moves).reverse();
  for (const [older, newer] of pairs) {
    const [source, target] = [(isUp ? older : newer).split('.'), (isUp ? newer : older).split('.')];
    const value = valueAt(root, ...source);
    if (value === undefined) continue;
    removeAt(root as Editable, source);
    const parent = target.slice(0, -1).reduce((map, key) => (map[key] = without(map[key])), root as Editable);
    parent[target.at(-1) ?? ''] = newer.endsWith('Seconds') ? inOtherUnit(value) : value;
  }
}

/** A map that this leaves empty goes too, as the other version does not have it. */
function removeAt(map: Editable, [key = '', ...rest]: readonly string[]): void {
  if (rest.length > 0) removeAt(map[key] as Editable, rest);
  if (rest.length === 0 || Object.keys(map[key] as Editable).length === 0) delete map[key];
}

function inOtherUnit(timeout: unknown): unknown {
  return typeof timeout === 'string' ? (parseDuration(timeout) ?? 0) / 1000 : `${Number(timeout)}s`;
}

/** A copy, with references and kubeadm's arguments in the other version's form. */
function reshaped(value: unknown, key: string, isUp: boolean): unknown {
  if (KEPT_AS_WRITTEN.test(key)) return value;
  const areArguments = ARGUMENTS.test(key);
  if (Array.isArray(value)) {
    if (!areArguments || isUp) return value.map((item) => reshaped(item, '', isUp));
    return Object.fromEntries(value.map((item) => [textAt(item, 'name') ?? '', valueAt(item, 'value')]));
  }
  if (!isJsonObject(value)) return value;
  if (areArguments && isUp)
    return Object.keys(value)
      .sort()
      .map((name) => ({name, value: value[name]}));
  if (key.endsWith('Ref') && 'kind' in value) {
    const apiGroup = textAt(value, 'apiGroup') ?? splitApiVersion(textAt(value, 'apiVersion') ?? '').apiGroup;
    return {...(isUp ? {apiGroup} : {apiVersion: `${apiGroup}/v1beta1`}), kind: value.kind, name: value.name};
  }
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, reshaped(child, name, isUp)]));
}

/**
 * Before v1beta2, kubeadm's arguments are a map, which the server stores sorted. So an object in such a version cannot
 * show the order of a v1beta2 manifest. `applied` is the manifest before it. Without one, `from` is undefined.
 */
export function reorderedArguments(
  live: RawObject,
  manifest: RawObject,
  applied: JsonObject | undefined,
): Difference[] {
  if (splitApiVersion(live.apiVersion).version === 'v1beta2' || !isOfClusterApi(kindOfRaw(live))) return [];
  const namesIn = (list: unknown): unknown[] =>
    Array.isArray(list) ? list.map((item) => valueAt(item, 'name')) : Object.keys(without(list)).sort();
  const search = (value: unknown, path: readonly string[]): Difference[] => {
    if (isJsonObject(value))
      return Object.entries(value).flatMap(([key, child]) =>
        KEPT_AS_WRITTEN.test(key) ? [] : search(child, [...path, key]),
      );
    if (!Array.isArray(value) || !ARGUMENTS.test(path.at(-1) ?? '')) return [];
    const [from, to] = [namesIn(valueAt(applied ?? live, ...path)), namesIn(value)];
    return isEqual(from, to) ? [] : [{field: path.join('.'), from: applied && from, to, isOfForm: true}];
  };
  return search(manifest.spec, ['spec']);
}

/** The webhooks put a missing `v` before a Kubernetes version. */
export function withVersionPrefix(raw: RawObject): RawObject {
  if (!isOfClusterApi(kindOfRaw(raw)) || !Object.hasOwn(MOVES, raw.kind)) return raw;
  const prefixed = (value: unknown, [key, ...rest]: readonly string[]): unknown => {
    if (key === undefined) return typeof value === 'string' && /^\d/.test(value) ? `v${value}` : value;
    return isJsonObject(value) && key in value ? {...value, [key]: prefixed(value[key], rest)} : value;
  };
  const places = [['version'], ['template', 'spec', 'version'], ['topology', 'version']];
  return {...raw, spec: places.reduce(prefixed, raw.spec)};
}
