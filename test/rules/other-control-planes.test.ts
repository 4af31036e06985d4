import {describe, expect, test} from '@jest/globals';
import {settled} from '../support/builders.js';
import {recordings} from '../support/data.js';
import {findingOf, marking, named, plan, refusalCodes, removal, replacement} from '../support/planning.js';
import {providerControlPlane} from '../support/platforms.js';
import {marked} from '../support/situations.js';

const going = (build, replicas = 2) => named(plan(build, {target: 'cp', replicas}), 'delete');
const old = (name, rest?) => ({name, outdated: true, ...rest});
const zoned = (zones, rest = {}) =>
  [...zones].map((zone, index) => ({name: 'abcde'[index], zone, ...rest['abcde'[index]]}));
const k3s = (machines, release = 'v0.3.1', options?) => providerControlPlane('k3s', release, machines, options);
const talos = (machines, release = 'v0.5.12', options?) => providerControlPlane('talos', release, machines, options);
const k0s = (machines, release = 'v1.10.9', options = {patch: {spec: {updateStrategy: 'Recreate'}}}) =>
  providerControlPlane('k0s', release, machines, options);
const notReady = {name: 'c', conditions: {Ready: 'False'}};

test.each([
  ['k3s takes the oldest, and ill health gives no priority', k3s(['a', 'b', notReady]), 'a'],
  ['k3s takes a marked member before an outdated one', k3s(['a', old('b'), marked('c')]), 'c'],
  ['k3s takes one that is both first', k3s([marked('a'), old('b'), old('c', {marked: true})]), 'c'],
  ['k3s goes by failure domain', k3s(zoned('xyy')), 'b'],
  ['Talos does not', talos(zoned('xyy')), 'a'],
  ['Talos reads marks from v0.5.0', talos(['a', 'b', marked('c')], 'v0.5.0'), 'c'],
  ['Talos does not before', talos(['a', 'b', marked('c')], 'v0.4.11'), 'a'],
  ['Talos takes an outdated member', talos(['a', old('b'), 'c']), 'b'],
  [
    'Talos has none under OnDelete',
    talos(['a', old('b'), 'c'], undefined, {patch: {spec: {rolloutStrategy: {type: 'OnDelete'}}}}),
    'a',
  ],
  ['k0s never reads a mark or a domain', k0s(zoned('xyy', {c: {marked: true}})), 'a'],
  ['k0s takes an outdated member', k0s(['a', old('b'), marked('c')]), 'b'],
])('%s', (_, build, first) => {
  expect(going(build)).toEqual([first]);
});

test("k3s's domain rule changes at v0.3", () => {
  const members = zoned('xxxyy', {a: {marked: true}, d: {marked: true}, e: {marked: true}});
  expect(['v0.2.1', 'v0.3.0'].map((release) => going(k3s(members, release), 4))).toEqual([['a'], ['d']]);
});

test.each([
  ['a Talos of unknown release', talos(['a', 'b', marked('c')], null)],
  [
    'a rollout that names no member',
    k3s([...'abc'], undefined, {patch: {status: {conditions: [{type: 'MachinesSpecUpToDate', status: 'False'}]}}}),
  ],
  ['k0s while it updates in place', k0s(['a', old('b'), 'c'], undefined, {})],
])('nothing is sure for %s', (_, build) => {
  expect(going(build)).toEqual([]);
});

test.each([
  ['k3s does not keep its last member', k3s(['a']), ['a']],
  ['Talos does', talos(['a']), []],
  ['k0s does from v2.1', k0s(['a'], 'v2.1.0'), []],
])('%s, and 0 is refused', (_, build, deleted) => {
  expect(going(build, 0)).toEqual(deleted);
  expect(refusalCodes(removal(build, 'a'))).toContain('invalid-replicas');
});

describe('remove', () => {
  const sick = {conditions: {AgentHealthy: 'False'}};
  test.each([
    ['a sick k3s member itself', k3s(['a', 'b', {name: 'c', ...sick}]), 'c', []],
    ['a k3s member beside a sick one', k3s(['a', {name: 'b', ...sick}, 'c']), 'c', ['preflight-blocked']],
    ['a Talos member', talos([...'abc']), 'c', []],
    ['a Talos member that has no Node itself', talos(['a', 'b', {name: 'c', node: null}]), 'c', ['preflight-blocked']],
    [
      'a Talos member while etcd is not healthy',
      talos([...'abc'], undefined, {patch: {status: {conditions: []}}}),
      'c',
      ['preflight-blocked'],
    ],
    ['the k0s member that goes anyway', k0s([...'abc']), 'a', []],
    ['any other k0s member', k0s([...'abc']), 'c', ['wrong-machines']],
    [
      'a k0s member beside one that is down',
      k0s(['a', {name: 'b', conditions: {NodeHealthy: 'Unknown'}}, 'c']),
      'a',
      ['quorum-lost'],
    ],
  ])('%s', (_, build, name, expected) => {
    expect(refusalCodes(removal(build, name))).toEqual(expected);
  });

  test('writes no mark on k0s, and mark refuses', () => {
    expect(removal(k0s([...'abc']), 'a').groups[0].edits).toEqual([]);
    expect([marking(k0s([...'abc']), 'c'), marking(k0s(['a', marked('c')]), 'c', 'unmark')].map(refusalCodes)).toEqual([
      ['mark-not-honoured'],
      [],
    ]);
  });
});

test.each([
  [5, 4, 'info', 'need 3 of them for quorum. 1 more could then fail. 4 members survive no more failures than 3.'],
  [3, 2, 'warning', 'need 2 of them for quorum. If one more member fails, the cluster stops.'],
])('from %i members to %i, quorum is explained', (size, replicas, severity, words) => {
  const result = plan(k3s([...'abcde'].slice(0, size)), {target: 'cp', replicas});
  expect(findingOf(result, 'quorum')).toMatchObject({severity, message: expect.stringContaining(words)});
});

test('Talos is said to cut the drain short', () => {
  expect(findingOf(plan(talos([...'abc']), {target: 'cp'}), 'not-drained').machines).toEqual(['a']);
});

test.each([
  ['KamajiControlPlane', 'It has no Machines'],
  ['AWSManagedControlPlane', 'It has no Machines'],
  ['RKEControlPlane', 'They are in the pools'],
])('%s is explained', (kind, words) => {
  const controlPlaneRef = {apiGroup: 'controlplane.cluster.x-k8s.io', kind, name: 'cp'};
  const build = settled([{name: 'a', labels: {'cluster.x-k8s.io/control-plane': 'true'}}], {
    cluster: {spec: {controlPlaneRef}},
  });
  expect(plan(build, {target: 'cp'})).toMatchObject({
    machines: [],
    findings: [{message: expect.stringContaining(words)}],
  });
});

test('an API version that is not known leaves the control plane without a prediction', () => {
  const build = talos([...'abc'], undefined, {patch: {apiVersion: 'controlplane.cluster.x-k8s.io/v9'}});
  expect(plan(build, {target: 'cp'}).certainty).toBe('unknown');
});

describe('where the recordings showed a rule to be missing', () => {
  const RUNS = [...recordings('rke2.jsonl.gz', 'runs'), ...recordings('k0s.jsonl.gz', 'runs')];
  const recorded = (id) => RUNS.find((one) => one.id === id);
  const refusalsOf = (write, id, names, allow = []) =>
    refusalCodes(write(() => recorded(id).objects, names, {now: recorded(id).now, allow}));

  test('an RKE2 member whose Node is gone is removed only when that is allowed, and never replaced', () => {
    const [name] = recorded('rke2-18').observed;
    expect(refusalsOf(removal, 'rke2-18', name)).toContain('deletion-held');
    expect(refusalsOf(removal, 'rke2-18', name, ['deletion-held'])).not.toContain('deletion-held');
    expect(refusalsOf(replacement, 'rke2-18', name, ['deletion-held'])).toEqual(['quorum-lost']);
  });

  test('k0s without Nodes gets no all-clear on its quorum', () => {
    const [name] = recorded('k0s-136').observed;
    expect([refusalsOf(removal, 'k0s-136', name), refusalsOf(removal, 'k0s-136', name, ['quorum-lost'])]).toEqual([
      ['quorum-lost'],
      [],
    ]);
  });
});
