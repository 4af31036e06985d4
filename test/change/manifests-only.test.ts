import {expect, test} from '@jest/globals';
import {diffManifests} from '../../src/library/index.js';
import {controlPlane, inTopology, merge, NOW, plainClass, settled} from '../support/builders.js';
import {manifestOf, objectOf} from '../support/changes.js';
import {recordings} from '../support/data.js';
import {onEksAnywhere, onHyperShift, onRancher} from '../support/platforms.js';
import {configMap, helmRelease} from '../support/repository.js';
import {checked} from '../support/schemas.js';
import {three} from '../support/situations.js';

const change = (previous, manifests) => checked(diffManifests(previous, manifests, {now: NOW, capiVersion: 'v1.13.4'}));
const rows = ({items}) =>
  items.map(
    ({target, replicas, change}) =>
      `${target.name} ${replicas.current}->${replicas.desired} ${change.deletes}/${change.mayDelete}/${change.replaces}`,
  );
const editing = (build, what, patch) => {
  const object = objectOf(build('v1beta2'), what);
  return change([manifestOf(object), plainClass()], [manifestOf(object, patch), plainClass()]);
};
const MD = 'MachineDeployment';
const classy = settled(
  ['a', 'b', 'z'],
  merge(inTopology({class: 'worker', replicas: 3}), {
    cluster: {spec: {topology: {classRef: {name: 'basic'}, controlPlane: {replicas: 1}}}},
  }),
);
const workers = (...machineDeployments) => ({
  spec: {
    topology: {workers: {machineDeployments: [{name: 'other', class: 'worker', replicas: 9}, ...machineDeployments]}},
  },
});

// Each row ends with how many are deleted, may be, and are replaced.
test.each([
  ['a lower count', three, MD, {spec: {replicas: 1}}, ['web 3->1 2/0/0']],
  ['a dropped count', three, MD, {spec: {replicas: undefined}}, ['web 3->1 2/0/0']],
  ['a new version', three, MD, {spec: {template: {spec: {version: 'v1.31.0'}}}}, ['web 3->3 0/0/3']],
  ['both', three, MD, {spec: {replicas: 2, template: {spec: {version: 'v1.31.0'}}}}, ['web 3->2 1/0/2']],
  ['a new name', three, MD, {metadata: {name: 'www'}}, ['web 3->0 3/0/0']],
  ['a field that is not known', three, MD, {spec: {unheardOf: 1}}, ['web 3->3 0/3/0']],
  [
    'a control plane',
    controlPlane(['a', 'b', 'z']),
    'KubeadmControlPlane',
    {spec: {version: 'v1.31.0'}},
    ['cp 3->3 0/0/3'],
  ],
  [
    'a count in a topology',
    classy,
    'Cluster',
    workers({name: 'md-0', class: 'worker', replicas: 2}),
    ['prod-md-0 3->2 1/0/0'],
  ],
  ['an entry that goes', classy, 'Cluster', workers(), ['prod-md-0 3->0 3/0/0']],
  [
    'an upgrade',
    classy,
    'Cluster',
    {spec: {topology: {version: 'v1.31.0'}}},
    ['prod 1->1 0/0/1', 'prod-md-0 3->3 0/0/3', 'prod-other 9->9 0/0/9'],
  ],
  ['a NodePool', onHyperShift(), 'NodePool', {spec: {replicas: 1}}, ['web 3->1 2/0/0']],
  [
    "Rancher's pools",
    onRancher(),
    'Cluster.provisioning',
    {spec: {rkeConfig: {machinePools: [{name: 'other', quantity: 8}]}}},
    ['prod-other 9->8 1/0/0', 'prod-web 3->0 3/0/0'],
  ],
  [
    'EKS Anywhere',
    onEksAnywhere(),
    'Cluster.anywhere',
    {
      spec: {
        workerNodeGroupConfigurations: [
          {name: 'other', count: 9},
          {name: 'web', count: 2},
        ],
      },
    },
    ['prod-web 3->2 1/0/0'],
  ],
])('%s', (_, build, what, patch, expected) => {
  const list = editing(build, what, patch);
  expect([rows(list), list.diff.isPartial, list.items.flatMap(({machines}) => machines)]).toEqual([
    expected,
    false,
    [],
  ]);
});

test('a count that the old manifest leaves to something else may be any', () => {
  const web = manifestOf(objectOf(three('v1beta2'), MD));
  expect(change([merge(web, {spec: {replicas: undefined}})], [web]).diff.isPartial).toBe(true);
});

test.each([
  ['the values of a chart', [helmRelease('x', {valuesFrom: [{kind: 'ConfigMap', name: 'x'}]})], {a: '2'}, true],
  ['a ConfigMap that nothing uses', [helmRelease('x')], {a: '2'}, false],
])('%s', (_, others, data, isPartial) => {
  expect(
    change([...others, configMap('x', 'fleet', {a: '1'})], [...others, configMap('x', 'fleet', data)]).diff.isPartial,
  ).toBe(isPartial);
});

test.each(recordings('live-1.13.jsonl.gz', 'changes'))(
  '$id is counted as it was recorded',
  ({objects, manifest, deleted}) => {
    const live = objects.find(({kind, metadata}) => kind === manifest.kind && metadata.name === manifest.metadata.name);
    const {items} = change(
      [JSON.parse(live.metadata.annotations['kubectl.kubernetes.io/last-applied-configuration'])],
      [manifest],
    );
    expect(items.reduce((sum, {loss}) => sum + loss.sure + loss.replaced, 0)).toBe(deleted.length);
  },
);
