/** A cluster with one object of each kind that can lead to a group, and the manifests of them all. */

import {controlPlane, merge, settled, together} from './builders.js';
import {also, foreign} from './platforms.js';

const FLUX = 'toolkit.fluxcd.io';
export const heldBy = (controller, name, namespace = 'flux-system') => ({
  metadata: {labels: {[`${controller}.${FLUX}/name`]: name, [`${controller}.${FLUX}/namespace`]: namespace}},
});
export const configMap = (name, namespace, data) => foreign('v1', 'ConfigMap', name, namespace, {data});
export const kustomization = (name, spec = {}) =>
  foreign(`kustomize.${FLUX}/v1`, 'Kustomization', name, 'flux-system', {
    spec: {interval: '10m', path: `./${name}`, prune: true, sourceRef: {kind: 'GitRepository', name: 'fleet'}, ...spec},
  });
export const helmRelease = (name, spec = {}) =>
  foreign(`helm.${FLUX}/v2`, 'HelmRelease', name, 'fleet', {
    spec: {
      interval: '10m',
      chart: {spec: {chart: 'cluster', version: '1.0.0', sourceRef: {kind: 'HelmRepository', name: 'charts'}}},
      ...spec,
    },
  });

const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io';
const ofRelease = heldBy('helm', 'prod', 'fleet');
const cluster = merge(ofRelease, {
  spec: {infrastructureRef: {apiGroup: INFRASTRUCTURE, kind: 'TestCluster', name: 'prod'}},
});

export const onEveryPath = () =>
  also(
    together(
      controlPlane(['c'], {
        patch: merge(ofRelease, {spec: {kubeadmConfigSpec: {preKubeadmCommands: ['swapoff -a']}}}),
        cluster,
      }),
      settled(['a', 'b', 'z'], {patch: ofRelease, cluster}),
    ),
    foreign(`${INFRASTRUCTURE}/v1beta2`, 'TestCluster', 'prod', 'fleet', {
      spec: {region: 'north', identityRef: {kind: 'TestIdentity', name: 'cloud'}},
    }),
    foreign(`${INFRASTRUCTURE}/v1beta2`, 'TestIdentity', 'cloud', 'fleet', {spec: {role: 'admin'}}),
    foreign('cluster.x-k8s.io/v1beta2', 'MachineHealthCheck', 'all', 'fleet', {
      spec: {clusterName: 'prod', selector: {}, checks: {nodeStartupTimeoutSeconds: 600}},
    }),
    merge(
      helmRelease('prod', {
        values: {workers: 3},
        valuesFrom: [
          {kind: 'ConfigMap', name: 'values'},
          {kind: 'Secret', name: 'values'},
        ],
      }),
      heldBy('kustomize', 'clusters'),
    ),
    configMap('values', 'fleet', {'values.yaml': 'workers: 3'}),
    foreign('v1', 'Secret', 'values', 'fleet', {stringData: {'values.yaml': 'size: large'}}),
    foreign(`source.${FLUX}/v1`, 'HelmRepository', 'charts', 'fleet', {
      spec: {interval: '1h', url: 'https://charts.test'},
    }),
    merge(
      kustomization('clusters', {postBuild: {substituteFrom: [{kind: 'ConfigMap', name: 'settings'}]}}),
      heldBy('kustomize', 'root'),
    ),
    configMap('settings', 'flux-system', {REGION: 'north'}),
    kustomization('root'),
    foreign(`source.${FLUX}/v1`, 'GitRepository', 'fleet', 'flux-system', {
      spec: {interval: '1m', url: 'https://git.test', ref: {branch: 'main'}},
    }),
  )('v1beta2');

/** Without what the controllers make, and without the appliers' traces. */
export const manifestsOf = (objects) =>
  objects
    .filter(({kind}) => !['Machine', 'MachineSet'].includes(kind))
    .map((object) => ({
      ...JSON.parse(JSON.stringify({...object, status: undefined})),
      metadata: {name: object.metadata.name, namespace: object.metadata.namespace},
    }));

/** The path to every value in a manifest but those that say which object it is. */
export function placesIn(value, path = []) {
  const isIdentity = /^(apiVersion|kind|metadata\.name(space)?)$/.test(path.join('.'));
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return isIdentity ? [] : [path, ...children.flatMap(([key, child]) => placesIn(child, [...path, key]))];
}

export function editedAt(value, [key, ...rest], edit) {
  if (key === undefined) return edit(value);
  return Object.assign(Array.isArray(value) ? [...value] : {...value}, {[key]: editedAt(value[key], rest, edit)});
}

export const isAllClear = ({items, diff}) =>
  !diff.isPartial && items.every(({loss}) => loss.atMost + loss.replaced === 0);
