/** A dump that lacks what a ranking needs gets an error, and nothing in a dump is passed over without a word. */
import {describe, expect, test} from '@jest/globals';
import {asList, controlPlane, deployment, inTopology, merge, settled} from '../support/builders.js';
import {codes, explain, findingOf, named, plan, refusalCodes, removal, snapshotFrom} from '../support/planning.js';
import {onOpenShift} from '../support/platforms.js';
import {Sandbox} from '../support/sandbox.js';

const editing = (build, kind, patch) => (api) => build(api).map((one) => (one.kind === kind ? merge(one, patch) : one));
const AGELESS = {metadata: {creationTimestamp: undefined}};
const workers = (options?) => settled([...'abc'], options);
const members = controlPlane([...'abc']);
const twoSets = deployment([{template: 'v1', machines: ['a']}, {machines: ['z']}]);

describe('a field that a ranking needs', () => {
  test.each([
    ['the creation time of a, b and c', editing(workers({policy: 'Oldest'}), 'Machine', AGELESS)],
    ['the creation time of', editing(workers({policy: 'Newest'}), 'Machine', AGELESS)],
    ['the creation time of', editing(members, 'Machine', AGELESS)],
    ['the creation time of', editing(onOpenShift([...'abc'], {policy: 'Oldest'}), 'Machine', AGELESS)],
    ['the creation time of ms/web-0', editing(twoSets, 'MachineSet', AGELESS)],
    ['the labels of a', editing(workers(), 'Machine', {metadata: {labels: undefined}})],
    [
      'the deletion time of a',
      editing(settled([{name: 'a', deleting: true}, 'b']), 'Machine', {metadata: {deletionTimestamp: undefined}}),
    ],
    ['spec.replicas of md/web', editing(workers(), 'MachineDeployment', {spec: {replicas: undefined}})],
    ['spec.replicas of ms/web-0', editing(workers(), 'MachineSet', {spec: {replicas: undefined}})],
    ['spec.replicas of kcp/cp', editing(members, 'KubeadmControlPlane', {spec: {replicas: undefined}})],
    ['the selector of ms/web-0', editing(workers(), 'MachineSet', {spec: {selector: undefined}})],
    ['the template of ms/web-0', editing(workers(), 'MachineSet', {spec: {template: undefined}})],
    ['the status of Cluster prod', editing(members, 'Cluster', {status: undefined})],
    ['the version of a', editing(members, 'Machine', {spec: {version: undefined}})],
  ])('is an error if the dump lacks %s', (what, build) => {
    expect(() => plan(build)).toThrow(`the dump lacks ${what}`);
  });

  test('under Random the ages are not needed, until another policy is tried', () => {
    const build = editing(workers(), 'Machine', AGELESS);
    expect(named(plan(build), 'delete')).toEqual(['a']);
    expect(() => plan(build, {policy: 'Oldest'})).toThrow('the creation time');
  });
});

describe('a kind that its API group does not have', () => {
  const withStray = (apiVersion, kind) => [
    ...workers()('v1beta2'),
    {apiVersion, kind, metadata: {name: 'x', namespace: 'fleet'}},
  ];

  test.each([
    ['cluster.x-k8s.io/v1beta2', 'Machin'],
    ['cluster.x-k8s.io/v1beta2', 'machineset'],
    ['cluster.x-k8s.io/v1beta2', 'KubeadmControlPlane'],
    ['infrastructure.cluster.x-k8s.io/v1beta2', 'Machine'],
    ['machine.openshift.io/v1beta1', 'MachineSets'],
  ])('%s %s is an error, as it hides a known one', (apiVersion, kind) => {
    expect(() => plan(withStray(apiVersion, kind))).toThrow(`of the kind ${kind}, which the API group`);
  });

  test.each(['explain', 'explain md/web', 'marks', 'deletions'])('%s names any other', async (command) => {
    const {code, stderr} = await new Sandbox().run(`${command} -f -`, {
      input: asList(withStray('cluster.x-k8s.io/v1beta2', 'Fleet')),
    });
    expect([code, stderr]).toEqual([0, expect.stringContaining('Fleet.cluster.x-k8s.io')]);
  });

  test.each([
    ['cluster.x-k8s.io/v1beta2', 'MachineHealthCheck'],
    ['controlplane.cluster.x-k8s.io/v1beta2', 'K3sControlPlane'],
    ['example.com/v1', 'Machine'],
  ])('%s %s is none of those', (apiVersion, kind) => {
    expect(explain(snapshotFrom(withStray(apiVersion, kind)), {}).findings).toEqual([]);
  });
});

test.each([
  ['False', 'ReconcileFailed', true],
  ['False', 'ClusterClassNotReconciled', true],
  ['Unknown', 'InternalError', true],
  ['False', 'MachineDeploymentsUpgradeDeferred', false],
  ['True', 'ReconcileSucceeded', false],
])('a topology whose condition is %s (%s) holds a count back: %s', (status, reason, isHeld) => {
  const build = workers(
    merge(inTopology({replicas: 3}), {cluster: {status: {conditions: [{type: 'TopologyReconciled', status, reason}]}}}),
  );
  expect([codes(plan(build)).includes('scale-withheld'), refusalCodes(removal(build, 'c'))]).toEqual([
    isHeld,
    isHeld ? ['scale-withheld'] : [],
  ]);
});

test.each([
  ['cluster.x-k8s.io/delete', 'mark machine/c'],
  ['cluster.x-k8s.io/remove-machine', 'mark machine/c'],
  ['cluster.x-k8s.io/delet-machin', 'mark machine/c'],
  ['cluster.x-k8s.io/deletion-protection', null],
])('the key %s is reported as ignored', (key, fix) => {
  const found = findingOf(plan(settled(['a', {name: 'c', annotations: {[key]: 'yes'}}])), 'mark-key-ignored');
  expect(found.fix).toEqual(fix && expect.stringContaining(fix));
});
