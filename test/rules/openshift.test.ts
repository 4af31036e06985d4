/** What the recordings, all of 4.22, do not show. */

import {expect, test} from '@jest/globals';
import {DAY, machineSet, MARK} from '../support/builders.js';
import {codes, findingOf, marking, named, plan, refusalCodes, removal} from '../support/planning.js';
import {also, foreign, OLD_OPENSHIFT_MARK, onOpenShift, OPENSHIFT_MARK} from '../support/platforms.js';

const withKey = (name, key, value = 'yes') => ({name, annotations: {[key]: value}});
const seven = [...'abcdef'].concat(withKey('g', OLD_OPENSHIFT_MARK));
const ancient = [{name: 'a', age: 400 * DAY}, withKey('b', OLD_OPENSHIFT_MARK)];
const noNode = {name: 'b', patch: {status: {nodeRef: undefined}}};
const migrated = (where) => ({patch: {[where]: {authoritativeAPI: 'ClusterAPI'}}});

test.each([
  ['the new key', ['a', withKey('b', OPENSHIFT_MARK)], {}, 1, {'4.11.0': ['a'], '4.12.0': ['b']}],
  ['no Node', ['a', noNode], {}, 1, {'4.6.0': ['a'], '4.7.0': ['b']}],
  ['a tie among seven', seven, {}, 5, {'4.11.0': ['g'], '4.12.0': ['a', 'g']}],
  [
    'a mark beside a very old Machine',
    ancient,
    {policy: 'Oldest'},
    1,
    {'4.13.0': ['a'], '4.15.3': [], '4.18.0': ['b']},
  ],
  ['the authority in the status', ['a', 'b'], migrated('status'), 1, {'4.17.0': ['a'], '4.18.0': []}],
  ['the authority in the spec', ['a', 'b'], migrated('spec'), 1, {'4.19.0': ['a'], '4.20.0': []}],
])('%s, by release', (_, machines, options, replicas, expected) => {
  const sure = (release) => named(plan(onOpenShift(machines, {...options, release}), {replicas}), 'delete');
  expect(Object.fromEntries(Object.keys(expected).map((release) => [release, sure(release)]))).toEqual(expected);
});

test.each([
  ['4.22.0', OPENSHIFT_MARK],
  ['4.11.0', OLD_OPENSHIFT_MARK],
  [null, OLD_OPENSHIFT_MARK],
])('at %s, mark writes %s, and unmark removes both keys', (release, key) => {
  const both = {name: 'b', annotations: {[OPENSHIFT_MARK]: 'x', [OLD_OPENSHIFT_MARK]: ''}};
  const build = onOpenShift(['a', both], {release});
  expect(Object.keys(marking(build, 'a').edits[0].annotations)).toEqual([key]);
  expect(marking(build, 'b', 'unmark').edits[0].annotations).toEqual({
    [OPENSHIFT_MARK]: null,
    [OLD_OPENSHIFT_MARK]: null,
  });
});

test("Cluster API's key is a look-alike, and its fix marks the right kind of Machine", () => {
  expect(findingOf(plan(onOpenShift(['a', withKey('b', MARK)])), 'mark-key-ignored').fix).toContain(
    'mark machine.machine.openshift.io/b',
  );
});

test('remove refuses where a failed Machine ties with the mark, and goes ahead beside one that is being deleted', () => {
  const failed = {name: 'a', patch: {status: {errorMessage: ''}}};
  expect(refusalCodes(removal(onOpenShift([failed, 'b', 'z']), 'z'))).toEqual(['wrong-machines']);
  expect(removal(onOpenShift([{name: 'a', deleting: true}, 'b', 'z']), 'z')).toMatchObject({
    refusals: [],
    groups: [{count: {from: 2, to: 1}}],
  });
});

test('its own hooks and autoscaler keys are read', () => {
  const held = {
    name: 'b',
    deleting: true,
    patch: {spec: {lifecycleHooks: {preDrain: [{name: 'backup', owner: 'storage'}]}}},
  };
  const patch = {metadata: {annotations: {'machine.openshift.io/cluster-api-autoscaler-node-group-max-size': '4'}}};
  const result = plan(onOpenShift(['a', held], {patch}));
  expect([findingOf(result, 'deletion-held').message, codes(result)]).toEqual([
    expect.stringContaining('the hook backup (storage)'),
    expect.arrayContaining(['autoscaled']),
  ]);
});

test('its control plane is declined', () => {
  const set = foreign('machine.openshift.io/v1', 'ControlPlaneMachineSet', 'cluster', 'fleet', {spec: {replicas: 1}});
  const ownerReferences = [
    {apiVersion: set.apiVersion, kind: set.kind, name: 'cluster', uid: set.metadata.uid, controller: true},
  ];
  const build = also(
    onOpenShift(['a', {name: 'master', patch: {metadata: {ownerReferences}}}], {
      patch: {spec: {replicas: 1}, status: {replicas: 1}},
    }),
    set,
  );
  expect(
    [removal(build, 'master'), marking(build, 'master')].map(({refusals}) =>
      refusals.map(({message}) => message).join(),
    ),
  ).toEqual(Array(2).fill(expect.stringContaining('cannot be scaled down')));
});

test('a short name works where only one API has it, and a qualified one always', () => {
  const both = (api) => [...machineSet(['a', 'b'])(api), ...onOpenShift(['x', 'y'])()];
  expect(named(plan(onOpenShift(['x', 'y']), {target: 'ms/web'}), 'delete')).toEqual(['x']);
  expect(() => plan(both, {target: 'ms/web'})).toThrow(
    'machinesets.cluster.x-k8s.io/web (Cluster fleet/prod) or machinesets.machine.openshift.io/web',
  );
  expect(
    ['machineset.machine.openshift.io/web', 'ms.cluster.x-k8s.io/web'].map((target) =>
      named(plan(both, {target}), 'delete'),
    ),
  ).toEqual([['x'], ['a']]);
});
