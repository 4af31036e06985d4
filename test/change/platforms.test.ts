import {readFileSync} from 'node:fs';
import {expect, test} from '@jest/globals';
import {loadAll} from 'js-yaml';
import {merge, settled} from '../support/builders.js';
import {changing, diffOver, manifestOf, objectOf, outcomes} from '../support/changes.js';
import {findingOf} from '../support/planning.js';
import {
  also,
  foreign,
  onEksAnywhere,
  onHyperShift,
  onOpenShift,
  onRancher,
  providerControlPlane,
} from '../support/platforms.js';
import {ROOT} from '../support/sandbox.js';

const RANCHER = 'Cluster.provisioning';
const EKS = 'Cluster.anywhere';
const pools = (pool) => ({
  spec: {
    rkeConfig: {
      machinePools: [
        {name: 'other', quantity: 9},
        {name: 'web', quantity: 3, drainBeforeDelete: true, ...pool},
      ],
    },
  },
});
const workers = (entry) => ({
  spec: {
    workerNodeGroupConfigurations: [
      {name: 'other', count: 9},
      {name: 'web', count: 3, ...entry},
    ],
  },
});
const all = (fate) => `${fate}:a ${fate}:b ${fate}:z`;

test.each([
  ['Rancher lowers a pool', onRancher(), RANCHER, pools({quantity: 2}), 'prod-web 3->2 delete:a'],
  ['Rancher renames a pool', onRancher(), RANCHER, pools({name: 'www'}), `prod-web 3->0 ${all('delete')}`],
  [
    'Rancher gives a pool another config, whose content was not read',
    onRancher({pool: {machineConfigRef: {kind: 'Amazonec2Config', name: 'x'}}}),
    RANCHER,
    pools({machineConfigRef: {kind: 'Amazonec2Config', name: 'y'}}),
    `prod-web 3->3 ${all('maybe')}`,
  ],
  [
    'Rancher changes a field that is not modelled',
    onRancher(),
    RANCHER,
    pools({taints: [{key: 'x'}]}),
    `prod-web 3->3 ${all('maybe')}`,
  ],
  ['HyperShift lowers a NodePool', onHyperShift(), 'NodePool', {spec: {replicas: 2}}, 'web 3->2 delete:a'],
  [
    'HyperShift loses its count, which is then 0',
    onHyperShift(),
    'NodePool',
    {spec: {replicas: undefined}},
    `web 3->0 ${all('delete')}`,
  ],
  [
    'HyperShift takes a new release',
    onHyperShift({owner: {spec: {release: {image: 'release:4.21'}}}}),
    'NodePool',
    {spec: {release: {image: 'release:4.22'}}},
    `web 3->3 ${all('later')}`,
  ],
  ['EKS Anywhere lowers a group', onEksAnywhere(), EKS, workers({count: 1}), 'prod-web 3->1 delete:a delete:b'],
  ['EKS Anywhere renames a group', onEksAnywhere(), EKS, workers({name: 'www'}), `prod-web 3->0 ${all('delete')}`],
  ['EKS Anywhere upgrades', onEksAnywhere(), EKS, {spec: {kubernetesVersion: '1.31'}}, `prod-web 3->3 ${all('later')}`],
  [
    'OpenShift lowers a MachineSet',
    onOpenShift(['a', 'b', 'z'], {policy: 'Newest'}),
    'MachineSet',
    {spec: {replicas: 2}},
    'web 3->2 delete:z',
  ],
  [
    'OpenShift changes a template',
    onOpenShift(['a']),
    'MachineSet',
    {spec: {template: {spec: {providerSpec: {value: 'x'}}}}},
    'web 1->1',
  ],
  [
    'k3s upgrades',
    providerControlPlane('k3s', 'v0.3.0', ['a', 'b', 'z']),
    'KThreesControlPlane',
    {spec: {version: 'v1.31.0'}},
    `cp 3->3 ${all('later')}`,
  ],
  [
    'Talos shrinks',
    providerControlPlane('talos', 'v0.5.10', ['a', 'b', 'z']),
    'TalosControlPlane',
    {spec: {replicas: 2}},
    'cp 3->2 delete:a',
  ],
])('%s', (_, build, what, patch, expected) => {
  expect(outcomes(changing(build, what, patch))).toEqual([expected]);
});

test.each([
  ['m6i.large', 'prod-web 3->3'],
  ['m7i.large', `prod-web 3->3 ${all('later')}`],
])("Rancher's new config with %s is held against the old one's content", (instanceType, expected) => {
  const config = (name, body) => foreign('rke-machine-config.cattle.io/v1', 'Amazonec2Config', name, 'fleet', body);
  const reference = (name) => ({machineConfigRef: {kind: 'Amazonec2Config', name}});
  const objects = also(onRancher({pool: reference('x')}), config('x', {instanceType: 'm6i.large'}))('v1beta2');
  const manifests = [manifestOf(objectOf(objects, RANCHER), pools(reference('y'))), config('y', {instanceType})];
  expect(outcomes(diffOver(objects, manifests))).toEqual([expected]);
});

test('a commit to another pool leaves this one out', () => {
  const patch = {
    spec: {
      rkeConfig: {
        machinePools: [
          {name: 'other', quantity: 10},
          {name: 'web', quantity: 3, drainBeforeDelete: true},
        ],
      },
    },
  };
  expect(changing(onRancher(), RANCHER, patch).items).toEqual([]);
});

test('a commit to the group itself, where a platform keeps the count, is warned of', () => {
  const [item] = changing(onHyperShift(), 'MachineDeployment', {spec: {replicas: 2}}).items;
  expect(findingOf(item, 'replicas-owned-elsewhere').severity).toBe('warning');
});

test('a changed platform object that leads to no group is not passed as harmless', () => {
  const pool = foreign('hypershift.openshift.io/v1beta1', 'NodePool', 'far', 'clusters', {
    spec: {clusterName: 'far', replicas: 3},
  });
  expect(changing(also(settled(['a']), pool), 'NodePool', {spec: {replicas: 1}}).diff.isPartial).toBe(true);
});

const example = (name) => loadAll(readFileSync(`${ROOT}/examples/platforms/${name}.yaml`, 'utf8')).filter(Boolean);

// These owners turn their fields into a count by rules that cannot be read here.
test.each([
  [
    'k0rdent',
    'k0rdent.mirantis.com/v1beta1',
    'ClusterDeployment',
    {config: {workersNumber: 3}},
    {config: {workersNumber: 2}},
  ],
  ['k0rdent', 'helm.toolkit.fluxcd.io/v2', 'HelmRelease', {values: {workers: 3}}, {values: {workers: 2}}],
  [
    'tanzu',
    'run.tanzu.vmware.com/v1alpha3',
    'TanzuKubernetesCluster',
    {topology: {nodePools: [{name: 'web', replicas: 3}]}},
    {topology: {nodePools: [{name: 'web', replicas: 2}]}},
  ],
  ['hive', 'hive.openshift.io/v1', 'MachinePool', {name: 'worker', replicas: 3}, {name: 'worker', replicas: 2}],
])('on %s, a change of a %s %s may delete, and is never sure to', (name, apiVersion, kind, before, after) => {
  const objects = example(name);
  const {metadata} = objects.findLast(
    (one) =>
      one.kind === (kind === 'MachinePool' ? 'MachineSet' : one.kind === 'HelmRelease' ? 'HelmRelease' : 'Cluster'),
  );
  const own = objectOf(objects, kind) ?? foreign(apiVersion, kind, metadata.name, metadata.namespace);
  const live = [...objects.filter((one) => one !== own), merge(own, {spec: before})];
  const {items} = diffOver(live, [manifestOf(own, {spec: after})]);
  expect(items.map(({change}) => [change.deletes, change.mayDelete > 0])).toEqual([[0, true]]);
});
