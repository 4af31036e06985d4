import {describe, expect, test} from '@jest/globals';
import {controlPlane, inTopology, machinePool, MARK, merge, ownedBy, settled} from '../support/builders.js';
import {capture, CAPTURE_TIME} from '../support/data.js';
import {codes, explain, fates, findingOf, named, plan, snapshotFrom} from '../support/planning.js';
import {HOOK, marked, withAutoscaler} from '../support/situations.js';

const managedBy = (manager, fieldsV1) => ({
  metadata: {managedFields: [{manager, time: '2026-05-20T00:00:00Z', fieldsV1}]},
});

test.each([
  ['rollout-in-progress', 'warning', ['b'], controlPlane(['a', {name: 'b', outdated: true}, 'c'])],
  ['absorbed', 'warning', ['b'], settled([marked('a'), {name: 'b', deleting: true}])],

  [
    'mark-key-ignored',
    'warning',
    ['b'],
    settled(['a', {name: 'b', annotations: {'machine.openshift.io/delete-machine': 'true'}}]),
  ],
  [
    'mark-key-ignored',
    'warning',
    ['b'],
    settled(['a', {name: 'b', annotations: {'cluster.x-k8s.io/delete_machine': ''}}]),
  ],
  ['replicas-owned-elsewhere', 'info', [], settled(['a'], inTopology({replicas: 1}))],
  ['autoscaled', 'info', [], settled(['a', 'b'], withAutoscaler(1))],
  [
    'zone-imbalance',
    'warning',
    ['a', 'b'],
    controlPlane([
      {...marked('a'), zone: 'x'},
      {...marked('b'), zone: 'x'},
      {name: 'c', zone: 'y'},
      {name: 'd', zone: 'y'},
      {name: 'e', zone: 'z'},
    ]),
  ],

  [
    'deletion-held',
    'warning',
    ['a'],
    settled([{name: 'a', deleting: true, conditions: {Deleting: {status: 'True', reason: 'DrainingNode'}}}]),
  ],
  ['deletion-held', 'warning', ['a'], settled([{name: 'a', annotations: {'cluster.x-k8s.io/paused': ''}}])],
  ['deletion-held', 'info', ['a'], settled([{name: 'a', annotations: {[HOOK]: ''}}])],
])('%s (%s) names %j', (code, severity, machines, build) => {
  expect(findingOf(plan(build), code)).toMatchObject({severity, machines});
});

test('no Machine of a Cluster that is being deleted is shown as kept', () => {
  const result = plan(controlPlane([...'abc'], {cluster: {metadata: {deletionTimestamp: '2026-05-31T00:00:00Z'}}}));
  expect([fates(result).c, codes(result)]).toEqual(['later', ['group-deleting']]);
});

describe('no noise', () => {
  test.each(['steady-v1beta2', 'steady-v1beta1'])('%s has no warning', (name) => {
    const {items} = explain(snapshotFrom(capture(name), {now: CAPTURE_TIME}), {});
    expect(items).toHaveLength(5);
    expect(items.flatMap(({findings}) => findings).filter(({severity}) => severity !== 'info')).toEqual([]);
  });

  test.each([
    ['a settled group', settled(['a', 'b'])],
    ['a mark that the plan uses', settled(['a', marked('b')])],
    [
      "the control plane's own hook",
      controlPlane(
        [...'abc'].map((name) => ({
          name,
          annotations: {'pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup': ''},
        })),
      ),
    ],
    ['a topology entry without a count', settled(['a'], inTopology({}))],
    [
      'a Machine whose deletion the count already covers',
      settled([{name: 'a', deleting: true}, 'b', 'c'], {replicas: 2}),
    ],
    ['a hook on a Machine without a Node', settled([{name: 'a', node: null, annotations: {[HOOK]: ''}}])],
  ])('%s has no finding', (_, build) => {
    expect(codes(plan(build))).toEqual([]);
  });

  test("the autoscaler's minimum is a warning only for a count that was asked for", () => {
    const severity = (question) =>
      findingOf(plan(settled(['a', 'b'], withAutoscaler(2)), question), 'below-autoscaler-min')?.severity;
    expect([severity({}), severity({replicas: 1}), severity({replicas: 2})]).toEqual(['info', 'warning', undefined]);
  });
});

describe('the count', () => {
  test.each([
    ['a set that has a surplus', settled(['a', 'b', 'c'], {replicas: 1}), 1],
    [
      'a paused deployment that was lowered',
      settled(['a', 'b', 'c'], {patch: {spec: {replicas: 1}}, cluster: {spec: {paused: true}}}),
      1,
    ],
    ['a topology that was lowered', settled(['a', 'b', 'c'], inTopology({replicas: 1})), 1],
    ['a control plane with a surplus', controlPlane([...'abcde'], {replicas: 3}), 3],
    ['an empty group', settled([]), 0],
  ])('defaults to what is already asked of %s', (_, build, desired) => {
    expect(plan(build).replicas.desired).toBe(desired);
  });

  const topologyFields = (entry) => ({
    'f:spec': {'f:topology': {'f:workers': {'f:machineDeployments': {[`k:{"name":"${entry}"}`]: {'f:replicas': {}}}}}},
  });
  const inGit = (entry) =>
    merge(inTopology({replicas: 1}), {cluster: managedBy('argocd-controller', topologyFields(entry))});
  test.each([
    ['itself', {}, 'md/web', ['MachineDeployment', 'web', true]],
    ['its MachineDeployment', {}, 'ms/web-0', ['MachineDeployment', 'web', true]],
    ['the topology', inTopology({replicas: 1}), 'md-0', ['Cluster', 'prod', true]],
    ['itself, where the topology has no count', inTopology({}), 'md/web', ['MachineDeployment', 'web', true]],
    [
      'a foreign controller',
      {patch: {metadata: {ownerReferences: ownedBy('NodePool', 'pool', 'example.com')}}},
      'md/web',
      ['NodePool', 'pool', false],
    ],
    [
      'Flux',
      {patch: managedBy('kustomize-controller', {'f:spec': {'f:replicas': {}}})},
      'md/web',
      ['Flux', 'kustomize-controller', false],
    ],
    [
      'itself, where Flux manages other fields',
      {patch: managedBy('kustomize-controller', {'f:spec': {'f:template': {}}})},
      'md/web',
      ['MachineDeployment', 'web', true],
    ],
    ['Argo CD, through the topology', inGit('md-0'), 'md/web', ['ArgoCD', 'argocd-controller', false]],
    ['the topology, where Argo CD manages another entry', inGit('other'), 'md/web', ['Cluster', 'prod', true]],
  ])('is owned by %s', (_, options, target, [kind, name, writable]) => {
    expect(plan(settled(['a'], options), {target}).replicas.owner).toEqual({kind, name, writable});
  });
});

describe('marks', () => {
  const written = managedBy('kubectl-annotate', {'f:metadata': {'f:annotations': {[`f:${MARK}`]: {}}}});
  test.each([
    ['', undefined, 'marked'],
    ['yes', written, 'marked at least 12d ago by kubectl-annotate'],
    ['2026-05-29T00:00:00Z bad disk', written, 'marked 3d ago by kubectl-annotate'],
    ['2026-05-31 23:00:00.123456789 +0200 CEST m=+9.1', undefined, 'marked 3h ago'],
  ])('the value %j gives its age and author', (value, patch, explanation) => {
    expect(plan(settled([{name: 'a', marked: value, patch}])).machines[0].explanation).toBe(explanation);
  });
});

describe('providers are never guessed', () => {
  test('a MachinePool', () => {
    const result = plan(machinePool([marked('a'), 'b', {name: 'c', deleting: true}]));
    expect([result.certainty, fates(result)]).toEqual(['unknown', {a: 'maybe', b: 'maybe', c: 'deleting'}]);
  });

  test('another control plane', () => {
    const objects = controlPlane([marked('a'), 'b'], {
      cluster: {spec: {controlPlaneRef: {kind: 'ExoticControlPlane'}}},
    })('v1beta2');
    const result = plan(
      objects.filter(({kind}) => kind !== 'KubeadmControlPlane'),
      {target: 'exoticcontrolplanes/cp'},
    );
    expect([result.target.kind, result.certainty, named(result, 'maybe'), codes(result)]).toEqual([
      'ExoticControlPlane',
      'unknown',
      ['a', 'b'],
      ['provider-decides'],
    ]);
  });
});

test('failure domains are counted before and after', () => {
  expect(
    plan(controlPlane([...'aabbc'].map((zone, index) => ({name: `m${index}`, zone}))), {replicas: 4}).failureDomains,
  ).toEqual([
    {name: 'a', before: 2, after: {min: 1, max: 2}},
    {name: 'b', before: 2, after: {min: 1, max: 2}},
    {name: 'c', before: 1, after: {min: 1, max: 1}},
  ]);
});
