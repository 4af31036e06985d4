import {describe, expect, test} from '@jest/globals';
import fc from 'fast-check';
import {topLevelGroups} from '../../src/controllers/groups.js';
import {chooseMachines} from '../../src/write/choose/choose.js';
import {controlPlane, DAY, deployment, FLAGGED, machinePool, settled} from '../support/builders.js';
import {BY_MARKS, named, refusalCodes, removal, replacement, snapshotFrom} from '../support/planning.js';
import {
  atAutoscalerMinimum,
  etcdMember,
  inGit,
  marked,
  rollingOut,
  three,
  withAutoscaler,
} from '../support/situations.js';

function choose(build, replicas, {balanceBy = [], keep = []} = {}) {
  const snapshot = snapshotFrom(build('v1beta2'), {release: 'v1.13.4'});
  const request = {
    replicas,
    balanceBy,
    keep: keep.map((name) => ({name, typed: name})),
  };
  const {picks, plan} = chooseMachines(snapshot, topLevelGroups(snapshot)[0], request);
  return {names: picks.map(({machine}) => machine.name).sort(), reasons: picks.map(({reason}) => reason), plan};
}

test.each([
  ['racks', /No Machine of md\/web has the label "racks"/, /Nearest: rack/],
  ['zone', /No Machine of md\/web has a failure domain/, /put node: before it/],
])('balancing by %s, which no Machine has, is an error', (label, message, nextStep) => {
  const build = settled([{name: 'a', labels: {rack: 'r1'}}, 'b']);
  expect(() => choose(build, 1, {balanceBy: ['rack', label]})).toThrow(
    expect.objectContaining({message: expect.stringMatching(message), nextStep: expect.stringMatching(nextStep)}),
  );
});

const subsets = (items, size) =>
  size === 0
    ? [[]]
    : items.flatMap((item, index) => subsets(items.slice(index + 1), size - 1).map((rest) => [item, ...rest]));
const compare = (a, b) => a.map((value, index) => value - b[index]).find(Boolean) ?? 0;

test('the choice is the best of all that brute force finds', () => {
  const machine = fc.record({
    rack: fc.constantFrom('r1', 'r2', 'r3', undefined),
    power: fc.constantFrom('p1', 'p2'),
    state: fc.constantFrom('well', 'well', 'well', 'well', 'marked', 'ill', 'kept'),
  });
  const property = fc.property(
    fc.array(machine, {minLength: 2, maxLength: 9}),
    fc.nat(),
    fc.boolean(),
    (drawn, cut, hasTwoLabels) => {
      const all = drawn.map((one, rank) => ({...one, rank, name: `m${rank}`}));
      const free = all.filter(({state}) => state !== 'kept');
      const count = cut % (free.length + 1);
      const labels = hasTwoLabels ? ['rack', 'power'] : ['rack'];
      // A label that no Machine has is an error.
      fc.pre(all.some(({rack}) => rack));
      const unevenness = (gone, label) => {
        const left = all.filter((one) => !gone.includes(one));
        return left.reduce((sum, one) => sum + left.filter((other) => other[label] === one[label]).length, 0);
      };
      // The order of the manual: marked, unhealthy, each label's evenness, and then the policy, which here is by name.
      const price = (gone) => [
        ...['marked', 'ill'].map((state) => -gone.filter((one) => one.state === state).length),
        ...labels.map((label) => unevenness(gone, label)),
        gone.reduce((sum, {rank}) => sum + rank, 0),
      ];
      const build = settled(
        all.map(({name, rack, power, state}) => ({
          name,
          labels: {rack, power},
          marked: state === 'marked',
          ...(state === 'ill' ? {node: null} : {}),
        })),
      );
      const {names, plan} = choose(build, all.length - count, {
        balanceBy: labels,
        keep: all.filter((one) => !free.includes(one)).map(({name}) => name),
      });
      // With more marks than deletions, the controller decides among them.
      fc.pre(all.filter(({state}) => state === 'marked').length <= count);
      expect(price(all.filter(({name}) => names.includes(name)))).toEqual(
        subsets(free, count).map(price).sort(compare)[0],
      );
      expect(named(plan, 'delete')).toEqual(names);
    },
  );
  fc.assert(property, {seed: 13, numRuns: 400});
});

describe('choosing', () => {
  test("without preferences closes the controller's own tie", () => {
    const {names, plan} = choose(
      settled(
        [
          {name: 'a', age: DAY},
          {name: 'b', age: DAY},
          {name: 'c', age: 60},
        ],
        {policy: 'Oldest'},
      ),
      2,
    );
    expect([names.length, names.includes('c'), plan.certainty]).toEqual([1, false, 'exact']);
  });

  test('takes first what goes whatever is marked', () => {
    expect(choose(settled([marked('a'), 'b', {name: 'z', conditions: FLAGGED}]), 1, {keep: ['b']})).toMatchObject({
      names: ['a', 'z'],
      reasons: ['goes-anyway', 'marked'],
    });
  });

  test.each([
    [
      'that the controller would take anyway',
      controlPlane([marked('a'), marked('b'), ...'cde']),
      3,
      ['a'],
      /a \(marked\) is to be kept/,
    ],
    ['more than stay', three, 1, ['a', 'b'], /\(a and b\), but only 1 stay/],
    ['a name that is not in the group', three, 2, ['aa'], /--keep names "aa"/],
  ])('refuses to keep %s', (_, build, replicas, keep, message) => {
    expect(() => choose(build, replicas, {keep})).toThrow(message);
  });
});

describe('during a rollout', () => {
  const allow = ['rollout-in-progress'];
  const stuck = deployment([{template: 'v1', machines: ['a', 'b', 'c']}, {machines: [{name: 'z', node: null}]}], {
    replicas: 3,
  });

  test('an old Machine that the plan is sure of may go, if that is allowed', () => {
    expect([refusalCodes(removal(stuck, 'b')), refusalCodes(removal(stuck, 'b', {allow}))]).toEqual([
      expect.arrayContaining(allow),
      [],
    ]);
  });

  test('a new one may not, as an old one would go in its place', () => {
    expect(refusalCodes(removal(stuck, 'z', {allow}))).toContain('wrong-machines');
  });
});

describe('replace refuses', () => {
  test.each([
    ['the only member', controlPlane(['z']), {}, 'quorum-lost'],
    [
      'a member beside an unhealthy one',
      controlPlane([{name: 'a', conditions: {EtcdMemberHealthy: 'False'}}, 'b', 'z']),
      {},
      'quorum-lost',
    ],
    [
      'a member beside one that is being deleted',
      controlPlane([{name: 'a', deleting: true}, 'b', 'z']),
      {},
      'quorum-lost',
    ],
    ['one of two etcd Machines', settled([etcdMember('a'), etcdMember('z')]), {}, 'quorum-lost'],
    ["a surge past the autoscaler's maximum", settled(['a', 'z'], withAutoscaler(1, 2)), {}, 'above-autoscaler-max'],
    ['a surge of a count that Git owns', inGit, {}, 'replicas-owned-elsewhere'],
    ['a surge that a parked mark would end wrongly', settled([marked('a'), 'z']), BY_MARKS, 'wrong-machines'],
    ['a rollout', rollingOut, {noSurge: true}, 'rollout-in-progress'],
    ['a paused Cluster', settled(['a', 'z'], {cluster: {spec: {paused: true}}}), {noSurge: true}, 'paused'],
    ['a pool', machinePool(['a', 'z']), {noSurge: true}, 'provider-decides'],
    ['more than the limit', three, {maxDeletions: 0}, 'too-many'],
  ])('%s', (_, build, request, code) => {
    expect(refusalCodes(replacement(build, 'z', request))).toContain(code);
  });

  test.each([
    [
      'the unhealthy member itself',
      controlPlane(['a', 'b', {name: 'z', conditions: {EtcdMemberHealthy: 'False'}}]),
      {},
    ],
    ["a group at the autoscaler's minimum", atAutoscalerMinimum, {}],
    ['a pool, once that is allowed', machinePool(['a', 'z']), {noSurge: true, allow: ['provider-decides']}],
  ])('not %s', (_, build, request) => {
    expect(replacement(build, 'z', request).refusals).toEqual([]);
  });
});
