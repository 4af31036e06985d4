/** Order and emptiness are changes, except in lists that are maps. */
import {expect, test} from '@jest/globals';
import {controlPlane, inTopology, merge, settled} from '../support/builders.js';
import {changing, diffOver, manifestOf, objectOf, outcomes} from '../support/changes.js';

const KCP = 'KubeadmControlPlane';
const inConfig = (kubeadmConfigSpec) => ({spec: {kubeadmConfigSpec}});
const withConfig = (config) => controlPlane(['a', 'b', 'z'], {patch: inConfig(config)});
const listOf = (names) => [...names].map((name) => ({name, value: '1'}));
const withArguments = (extraArgs) => ({clusterConfiguration: {apiServer: {extraArgs}}});
const registering = (nodeRegistration) => ({
  initConfiguration: {nodeRegistration},
  joinConfiguration: {nodeRegistration},
});
const [REPLACED, MAYBE] = ['later', 'maybe'].map((fate) => [`cp 3->3 ${fate}:a ${fate}:b ${fate}:z`]);

test.each([
  ['users are reordered', {users: [{name: 'x'}, {name: 'y'}]}, {users: [{name: 'y'}, {name: 'x'}]}],
  ['arguments are reordered', withArguments(listOf('xy')), withArguments(listOf('yx'))],
  ['empty taints are added', registering({name: 'n'}), registering({name: 'n', taints: []})],
  ['empty taints are dropped', registering({name: 'n', taints: []}), registering({name: 'n', taints: undefined})],
])('a control plane is replaced if %s', (_, before, after) => {
  expect(outcomes(changing(withConfig(before), KCP, inConfig(after)))).toEqual(REPLACED);
});

test('an empty list that the controller ignores replaces nothing', () => {
  expect(outcomes(changing(withConfig({}), KCP, inConfig({files: []})))).toEqual(['cp 3->3']);
});

test.each([
  ['sorted', 'xy', 'v1beta1', []],
  ['in another order', 'yx', 'v1beta1', REPLACED],
  ['in the order of the manifest before', 'yx', 'v1beta2', []],
  ['in another order, and the manifest before is unknown', 'yx', undefined, MAYBE],
])('over a v1beta1 dump, v1beta2 arguments are %s', (_, order, earlier, expected) => {
  const objects = withConfig(withArguments({y: '1', x: '1'}))('v1beta1');
  const manifests = {
    v1beta1: manifestOf(objectOf(objects, KCP)),
    v1beta2: manifestOf(objectOf(withConfig(withArguments(listOf(order)))('v1beta2'), KCP)),
  };
  expect(outcomes(diffOver(objects, [manifests.v1beta2], earlier && {previous: [manifests[earlier]]}))).toEqual(
    expected,
  );
});

const classy = settled(
  ['a'],
  merge(inTopology({replicas: 1}), {cluster: {spec: {topology: {classRef: {name: 'quick'}}}}}),
);

test.each([
  ['patches', ['web 1->1 maybe:a']],
  ['variables', []],
])('the %s of a class are reordered', (list, expected) => {
  const objects = classy('v1beta2');
  const {apiVersion, metadata} = objectOf(objects, 'Cluster');
  const classWith = (names) => ({
    apiVersion,
    kind: 'ClusterClass',
    metadata: {name: 'quick', namespace: metadata.namespace},
    spec: {[list]: [...names].map((name) => ({name}))},
  });
  expect(outcomes(diffOver([...objects, classWith('xy')], [classWith('yx')]))).toEqual(expected);
});

test('the variables of a topology are a map', () => {
  const withVariables = (names) => ({spec: {topology: {variables: listOf(names)}}});
  const build = (api) => classy(api).map((one) => (one.kind === 'Cluster' ? merge(one, withVariables('xy')) : one));
  expect(outcomes(changing(build, 'Cluster', withVariables('yx')))).toEqual([]);
});

test('empty labels are no change', () => {
  const patch = {spec: {template: {metadata: {annotations: {}}}}};
  expect(outcomes(changing(settled(['a']), 'MachineDeployment', patch))).toEqual([]);
});
