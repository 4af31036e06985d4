import {describe, expect, test} from '@jest/globals';
import {ago, controllerDeployment, DAY, deployment, settled} from '../support/builders.js';
import {codes, fates, named, plan, ranking} from '../support/planning.js';

const counts = ({machineSets}) => machineSets.map(({replicas}) => replicas.desired);
const numbered = (prefix, count) => Array.from({length: count}, (_, index) => `${prefix}${index}`);
const paused = {spec: {paused: true}};

describe('a rollout', () => {
  const rollout = (options?) =>
    deployment(
      [{template: 'v1', machines: ['old-a', 'old-b', 'old-c']}, {machines: [{name: 'new', marked: true, node: null}]}],
      {replicas: 3, ...options},
    );

  test.each(['v1.4.0', 'v1.11.11', 'v1.12.0'])(
    'in %s shrinks the old set past a mark, and what it leaves is later',
    (release) => {
      const result = plan(rollout(), {release, replicas: 2});
      expect(result.machines.map(({name, fate}) => `${name} ${fate}`)).toEqual([
        'old-a delete',
        'old-b later',
        'old-c later',
        'new keep',
      ]);
      expect(result.certainty).toBe('approximate');
      expect(codes(result)).toEqual(expect.arrayContaining(['rollout-in-progress', 'mark-bypassed']));
    },
  );

  test('a set whose deployment was not read could be an old one, so it is not exact', () => {
    const result = plan(
      rollout()('v1beta2').filter(({kind}) => kind !== 'MachineDeployment'),
      {target: 'ms/web-0'},
    );
    expect([result.certainty, codes(result).includes('not-checked')]).toEqual(['approximate', true]);
  });

  test('its surge is not mistaken for a pending scale-down', () => {
    expect(plan(rollout()).replicas.desired).toBe(2);
  });

  test('the old set, asked about alone, is later too', () => {
    expect(named(plan(rollout(), {target: 'ms/web-0'}), 'later')).toEqual(['old-b', 'old-c']);
  });

  test.each([
    ['OnDelete', {strategy: {type: 'OnDelete'}}],
    ['spec.paused', {patch: paused}],
    ['a paused Cluster', {cluster: paused}],
  ])('under %s nothing is later', (_, options) => {
    expect(named(plan(rollout(options), {replicas: 2}), 'later')).toEqual([]);
  });

  test('with InPlaceUpdates on, an old Machine may be updated instead', () => {
    const gate = controllerDeployment('cluster-api-controller:v1.13.4', {
      args: ['--feature-gates=MachinePool=true,InPlaceUpdates=true'],
    });
    expect(fates(plan((api) => [...rollout()(api), gate], {replicas: 2}))['old-a']).toBe('maybe');
  });
});

describe('which set is current', () => {
  const isRollingOut = (spec, release) =>
    codes(plan(settled(['a', 'b'], {patch: {spec}}), {release})).includes('rollout-in-progress');

  test.each([
    ['a template label', {template: {metadata: {labels: {tier: ''}}}}, 'v1.3.10', 'v1.4.0'],
    ['a drain timeout', {template: {spec: {nodeDrainTimeout: '5m'}}}, 'v1.3.10', 'v1.4.0'],
    ["a reference's namespace", {template: {spec: {infrastructureRef: {namespace: 'fleet'}}}}, 'v1.8.12', 'v1.9.0'],
    ['a rollout time equal to its creation', {rolloutAfter: ago(100 * DAY)}, 'v1.9.10', 'v1.9.11'],
    ['a rollout time equal to its creation', {rolloutAfter: ago(100 * DAY)}, 'v1.10.4', 'v1.10.5'],
  ])('%s makes a set old up to a release (case %#)', (_, spec, last, next) => {
    expect([isRollingOut(spec, last), isRollingOut(spec, next)]).toEqual([true, false]);
  });

  test("a reference's API version never does", () => {
    expect(
      isRollingOut(
        {template: {spec: {infrastructureRef: {apiVersion: 'infrastructure.cluster.x-k8s.io/v9'}}}},
        'v1.0.0',
      ),
    ).toBe(false);
  });
});

test.each([
  ['v0.3.25', 'Oldest', 'Newest'],
  ['v1.3.10', 'Oldest', 'Oldest'],
  ['v1.3.10', undefined, 'Newest'],
  ['v1.4.0', undefined, 'Random'],
])('in %s, with %s on the deployment and Newest on its set, the policy is %s', (release, policy, effective) => {
  const result = plan(deployment([{machines: ['b', 'a', 'c'], policy: 'Newest'}], {policy}), {release});
  expect([result.policy, ranking(result)[0]]).toEqual([effective, {Oldest: 'b', Random: 'a', Newest: 'c'}[effective]]);
});

describe('spec.paused', () => {
  test('does not stop scaling', () => {
    expect(named(plan(settled(['a', 'b'], {patch: paused})), 'delete')).toEqual(['a']);
  });

  test.each([
    // 10 + 1 Machines go to 5 + 1. In proportion that is round(7 * 6/11) = 4 and round(4 * 6/11) = 2.
    ['v1.3.10', [4, 2]],
    // The current set's share is 0, so the largest takes the rest of the cut.
    ['v1.4.0', [2, 4]],
    ['v1.12.0', [2, 4]],
  ])('in %s scales two sets to %j', (release, expected) => {
    const patch = {metadata: {annotations: {'machinedeployment.clusters.x-k8s.io/max-replicas': '11'}}};
    const sets = [
      {template: 'v1', machines: numbered('old', 7), patch},
      {machines: numbered('new', 4), patch},
    ];
    expect(counts(plan(deployment(sets, {replicas: 10, patch: paused}), {release, replicas: 5}))).toEqual(expected);
  });

  test.each([
    ['v1.11.11', ['a']],
    ['v1.12.0', []],
    ['v1.13.5', []],
    ['v1.14.0', ['a']],
  ])('with the template edited, %s deletes %j', (release, victims) => {
    const result = plan(deployment([{template: 'v1', machines: ['a', 'b']}], {patch: paused}), {release});
    expect(named(result, 'delete')).toEqual(victims);
    expect(codes(result).includes('paused')).toBe(victims.length === 0);
  });
});

test.each([
  ['v1.3.10', [0, 3, 0]],
  ['v1.4.0', [1, 2, 0]],
  ['v1.12.0', [0, 3, 0]],
])('OnDelete in %s shrinks old sets to %j', (release, expected) => {
  const sets = [{template: 'v0', machines: ['a']}, {template: 'v1', machines: ['b', 'c', 'd']}, {machines: []}];
  expect(counts(plan(deployment(sets, {strategy: {type: 'OnDelete'}}), {release, replicas: 3}))).toEqual(expected);
});

test('a higher count deletes nothing, however high', () => {
  expect(named(plan(settled(['a', 'b']), {replicas: 2 ** 31 - 1}), 'keep')).toEqual(['a', 'b']);
});
