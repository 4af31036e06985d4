import {describe, expect, test} from '@jest/globals';
import {
  controllerDeployment,
  controlPlane,
  FLAGGED,
  ownedBy,
  referencedObjects,
  withReferences,
} from '../support/builders.js';
import {codes, fates, findingOf, named, plan, ranking} from '../support/planning.js';

const inZones = (zones) => [...zones].map((zone, index) => ({name: `${zone}${index}`, zone}));
const sick = {conditions: {EtcdMemberHealthy: 'False'}};

describe('the choice', () => {
  test('three Machines in three domains: any can survive', () => {
    const result = plan(controlPlane(inZones('abc')));
    expect([result.replicas.desired, result.certainty, named(result, 'maybe')]).toEqual([1, 'tie', ['a0', 'b1', 'c2']]);
  });

  test('two marks settle who goes, though not the order', () => {
    const result = plan(controlPlane(inZones('abc').map((spec) => ({...spec, marked: spec.zone !== 'b'}))));
    expect([result.certainty, fates(result)]).toEqual(['tie', {a0: 'delete', b1: 'keep', c2: 'delete'}]);
  });

  test.each([
    ['v0.3.13', 'a2'],
    ['v1.9.1', 'a2'],
    ['v1.9.2', 'b3'],
  ])('%s ranks domains so that %s goes first', (release, first) => {
    const members = inZones('aaabb').map((spec, index) => ({...spec, marked: index >= 2}));
    expect(ranking(plan(controlPlane(members), {release}))[0]).toBe(first);
  });

  test.each([
    ['v1.5.8', 'a'],
    ['v1.6.3', 'a'],
    ['v1.6.4', 'b'],
  ])('of two outdated Machines, the younger with a failed component, %s takes %s', (release, first) => {
    expect(
      ranking(
        plan(controlPlane([{name: 'a', outdated: true}, {name: 'b', outdated: true, ...sick}, 'c']), {release}),
      )[0],
    ).toBe(first);
  });

  test('a Machine that is already deleting lowers the number of steps', () => {
    const result = plan(controlPlane(['a', 'b', {name: 'c', deleting: true}]), {replicas: 1});
    expect(result.machines.map(({name, fate}) => `${name} ${fate}`)).toEqual(['c deleting', 'a delete', 'b keep']);
    expect(codes(result)).toEqual(expect.arrayContaining(['absorbed', 'preflight-blocked']));
  });

  test('a pending remediation is likely, not certain, and can save a marked Machine', () => {
    const result = plan(
      controlPlane([{name: 'a', marked: true}, {name: 'b', marked: true}, 'c', 'd', {name: 'e', conditions: FLAGGED}]),
    );
    expect(fates(result)).toEqual({e: 'maybe', a: 'delete', b: 'maybe', c: 'keep', d: 'keep'});
    expect([ranking(result)[0], result.certainty]).toEqual(['e', 'approximate']);
  });

  test.each([
    ['v1.6.8', 'old'],
    ['v1.7.0', 'nodeless'],
    ['v1.10.0', 'requested'],
  ])('%s remediates %s first', (release, first) => {
    const flagged = [
      {name: 'old'},
      {name: 'nodeless', node: null},
      {name: 'requested', annotations: {'cluster.x-k8s.io/remediate-machine': ''}},
    ];
    expect(ranking(plan(controlPlane(flagged.map((spec) => ({...spec, conditions: FLAGGED}))), {release}))[0]).toBe(
      first,
    );
  });

  test('past the bound of the search, only marks are trusted', () => {
    const members = Array.from({length: 41}, (_, index) => ({
      name: `m${index}`,
      zone: `z${index}`,
      marked: index === 7,
    }));
    const result = plan(controlPlane(members), {replicas: 21});
    expect([result.certainty, named(result, 'delete'), named(result, 'keep')]).toEqual(['approximate', ['m7'], []]);
  });

  test('with InPlaceUpdates on, only marked Machines are sure to go', () => {
    const gate = controllerDeployment('kubeadm-control-plane-controller:v1.13.4', {
      provider: 'control-plane-kubeadm',
      args: ['--feature-gates', 'InPlaceUpdates=true'],
    });
    const members = controlPlane([
      {name: 'a', outdated: true},
      {name: 'b', outdated: true},
      {name: 'c', outdated: true, marked: true},
    ]);
    expect(fates(plan((api) => [...members(api), gate]))).toEqual({a: 'maybe', b: 'maybe', c: 'delete'});
  });

  test.each([
    ['v1.12.11', ['a', 'b']],
    ['v1.13.0', ['b']],
  ])('with a value in its control-plane label, %s counts %j', (release, members) => {
    expect(
      ranking(plan(controlPlane([{name: 'a', labels: {'cluster.x-k8s.io/control-plane': 'true'}}, 'b']), {release})),
    ).toEqual(members);
  });
});

describe('outdated', () => {
  const five = (marks = '', patch?) =>
    controlPlane(
      [...'abcde'].map((name) => withReferences({name, marked: marks.includes(name)})),
      {patch},
    );
  const withObjects =
    (build, options = {}) =>
    (api) => [...build(api), ...[...'abcde'].flatMap((name) => referencedObjects(api, name, options[name]))];
  const release = 'v1.8.4';

  test('with everything read, the plan is exact', () => {
    const result = plan(withObjects(five(), {e: {clonedFrom: 'v1'}}), {release});
    expect([result.certainty, named(result, 'delete')]).toEqual(['exact', ['a', 'e']]);
  });

  test('with configs and infrastructure machines unread, anyone may go', () => {
    const result = plan(five(), {release});
    expect([result.certainty, named(result, 'maybe')]).toEqual(['approximate', [...'abcde']]);
    expect(findingOf(result, 'not-checked').message).toContain('kubectl get');
  });

  test('two marks settle 5 to 3 whatever is outdated', () => {
    expect(fates(plan(five('bd'), {release}))).toEqual({a: 'keep', b: 'delete', c: 'keep', d: 'delete', e: 'keep'});
  });

  test("the controller's count of up-to-date Machines narrows what was not read", () => {
    expect(named(plan(five('', {status: {updatedReplicas: 5}}), {release}), 'delete')).toEqual(['a', 'b']);
    expect(named(plan(five('bd', {status: {updatedReplicas: 4}}), {release}), 'later')).toEqual(['a', 'c', 'e']);
  });

  test('a count that contradicts the recomputation takes away its certainty', () => {
    const result = plan(withObjects(five('', {status: {updatedReplicas: 4}})), {release});
    expect([result.certainty, named(result, 'delete')]).toEqual(['approximate', ['a']]);
  });

  test('the reason Updating counts as up to date', () => {
    const report = (reason) => ({conditions: {UpToDate: {status: 'False', reason}}});
    const members = controlPlane(['a', {name: 'b', ...report('Updating')}, {name: 'c', ...report('NotUpToDate')}]);
    expect(ranking(plan(members))).toEqual(['c', 'a', 'b']);
  });

  const isOutdated = (spec, wanted, release) =>
    plan(controlPlane([{name: 'a', ...spec}], {patch: {spec: wanted}}), {release}).machines[0].reason === 'outdated';
  const copy = (configuration) => ({
    annotations: {'controlplane.cluster.x-k8s.io/kubeadm-cluster-configuration': JSON.stringify(configuration)},
  });
  const wanting = (clusterConfiguration) => ({kubeadmConfigSpec: {clusterConfiguration}});

  test('DNS settings stop counting in v1.5.8, and again in v1.6.4', () => {
    const verdicts = ['v1.5.7', 'v1.5.8', 'v1.6.3', 'v1.6.4'].map((one) =>
      isOutdated(copy({}), wanting({dns: {imageTag: '2'}}), one),
    );
    expect(verdicts).toEqual([true, false, true, false]);
  });

  test('template labels stop counting in v1.4.0', () => {
    const wanted = {machineTemplate: {metadata: {labels: {tier: 'gold'}}}};
    expect(['v1.3.10', 'v1.4.0'].map((one) => isOutdated({}, wanted, one))).toEqual([true, false]);
  });

  test('certificates count from v1.3.0', () => {
    const expiring = {patch: {status: {certificatesExpiryDate: '2026-06-10T00:00:00Z'}}};
    expect(
      ['v1.2.12', 'v1.3.0'].map((one) => isOutdated(expiring, {rolloutBefore: {certificatesExpiryDays: 21}}, one)),
    ).toEqual([false, true]);
  });

  test('an annotation that nests without end leaves it open', () => {
    const annotations = {
      'controlplane.cluster.x-k8s.io/kubeadm-cluster-configuration': `{"x":${'['.repeat(50_000)}${']'.repeat(50_000)}}`,
    };
    expect(plan(controlPlane([{name: 'a', annotations}]), {release}).certainty).toBe('approximate');
  });

  test('durations are compared by value', () => {
    const timeout = (timeoutForControlPlane) => ({apiServer: {timeoutForControlPlane}});
    expect(['4m', '5m'].map((value) => isOutdated(copy(timeout('4m0s')), wanting(timeout(value)), release))).toEqual([
      false,
      true,
    ]);
  });

  test('up to v0.3.6 it cannot be known', () => {
    expect(named(plan(controlPlane(['a', 'b', 'c']), {release: 'v0.3.6'}), 'maybe')).toEqual(['a', 'b', 'c']);
  });
});

describe('what holds a scale-down back', () => {
  test('an unhealthy member blocks every other pick, and marking it frees the way', () => {
    const blocked = findingOf(plan(controlPlane(['a', 'b', {name: 'c', ...sick}])), 'preflight-blocked');
    expect(blocked).toMatchObject({machines: ['c'], message: expect.stringContaining('mark')});
    expect(codes(plan(controlPlane(['a', 'b', {name: 'c', marked: true, ...sick}])))).not.toContain(
      'preflight-blocked',
    );
  });

  test.each([
    ['v0.3.11', true],
    ['v0.3.12', false],
  ])('in %s an unhealthy pick blocks itself: %s', (release, isBlocked) => {
    expect(codes(plan(controlPlane([{name: 'a', ...sick}, 'b', 'c']), {release})).includes('preflight-blocked')).toBe(
      isBlocked,
    );
  });

  test.each([
    ['paused', 'a paused Cluster', {cluster: {spec: {paused: true}}}, 'c'],
    ['paused', 'the annotation', {patch: {metadata: {annotations: {'cluster.x-k8s.io/paused': 'false'}}}}, 'c'],
    ['stalled', 'no endpoint', {cluster: {spec: {controlPlaneEndpoint: null}}}, 'c'],
    ['stalled', 'mixed ownership', {}, {name: 'x', patch: {metadata: {ownerReferences: ownedBy('Other', 'one')}}}],
  ])('%s by %s: all are kept, and the finding names who would go', (code, _, options, third) => {
    const result = plan(controlPlane(['a', 'b', third], options), {replicas: 1});
    expect(result.machines.every(({fate}) => fate === 'keep')).toBe(true);
    expect(findingOf(result, code).machines).toContain('a');
  });

  const external = {
    spec: {kubeadmConfigSpec: {clusterConfiguration: {etcd: {external: {endpoints: ['https://etcd.test']}}}}},
  };
  const noSurge = {spec: {rollout: {strategy: {rollingUpdate: {maxSurge: '0'}}}}};
  test.each([
    [0, {}, true],
    [2, {}, true],
    [2, external, false],
    [1, noSurge, true],
    [1, {}, false],
  ])('a count of %i with %j is invalid: %s', (replicas, patch, isInvalid) => {
    const result = plan(controlPlane(['a', 'b', 'c'], {patch}), {replicas});
    expect(findingOf(result, 'invalid-replicas')?.severity).toBe(isInvalid ? 'error' : undefined);
    expect(result.replicas.command === null).toBe(isInvalid);
  });

  test('the default count is the next odd one, or one fewer with external etcd', () => {
    const desired = (members, patch?) => plan(controlPlane([...members], {patch})).replicas.desired;
    expect([desired('abcde'), desired('a'), desired('abc', external)]).toEqual([3, 1, 2]);
  });
});
