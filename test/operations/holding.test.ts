/** Which way a removal takes, and what a second run makes of a hold. docs/remove.md has the rules. */

import {describe, expect, test} from '@jest/globals';
import fc from 'fast-check';
import {wayLines} from '../../src/output/removal-views.js';
import {controlPlane, FLAGGED, inTopology, machineSet, NOW, settled} from '../support/builders.js';
import {HOLD, HOLD_HOOK_KEYS} from '../support/holds.js';
import {BY_MARKS, refusalCodes, removal, replacement} from '../support/planning.js';
import {etcdMember, marked, rollingOut, three} from '../support/situations.js';

const operations = ({writes}) => writes.map(({operation}) => operation).join(' ');
const held = (name, {from = 3, to = 2, version = 1, ...rest} = {}) => ({
  name,
  annotations: {
    [HOLD]: JSON.stringify({version, time: NOW, group: 'uid-MachineDeployment-web', from, to}),
    ...Object.fromEntries(HOLD_HOOK_KEYS.map((key) => [key, 'capi-scaledown'])),
  },
  ...rest,
});
const under = (policy) => settled([...'abz'], {policy});

describe('the way', () => {
  test.each([
    ['Random from v0.4.0', under('Random'), {release: 'v0.4.0'}],
    ['Oldest in v1.5.8', under('Oldest'), {release: 'v1.5.8'}],
    ['Newest from v1.6.4', under('Newest'), {release: 'v1.6.4'}],
    ['a MachineSet of its own', machineSet([...'abz']), {}],
    ['a topology', settled([...'abz'], inTopology({replicas: 3})), {}],
  ])('is a hold under %s', (_, build, request) => {
    expect(operations(removal(build, 'z', request))).toBe('hold delete scale release');
  });

  test.each([
    [/release of Cluster API/, under('Random'), 'z', {release: 'v0.3.20'}],
    [/release of Cluster API/, under('Oldest'), 'z', {release: 'v1.6.3'}],
    [/release of Cluster API/, under('Newest'), 'z', {release: 'v1.5'}],
    [/controller does not rank/, controlPlane([...'abcyz']), 'y z', {}],
    [/run etcd/, settled([...'abz'].map((name) => etcdMember(name))), 'z', {}],
    [/current MachineSet/, rollingOut, 'b', {allow: ['rollout-in-progress']}],
    [/yourself/, three, 'z', {noScale: true}],
    [/at work on z/, settled(['a', {name: 'z', annotations: {'cluster.x-k8s.io/paused': ''}}]), 'z', {}],
    [/may not delete/, three, 'z', BY_MARKS],
  ])('is by marks, and says why: %s (%#)', (why, build, names, request) => {
    const plan = removal(build, names, request);
    expect(operations(plan)).toMatch(/^(mark ?)+(scale)?$/);
    expect(wayLines(plan)).toEqual([expect.stringMatching(why)]);
  });

  test('of a surge ends in a hold', () => {
    const plan = replacement(settled([marked('a'), 'z']), 'z');
    expect([plan.refusals, operations(plan)]).toEqual([[], 'note scale hold delete scale release']);
  });
});

test('whatever the others are like, a hold takes the named Machines, and nobody is told to unmark', () => {
  const state = fc.constantFrom(
    {},
    {marked: true},
    {node: null},
    {conditions: {NodeHealthy: 'False'}},
    {conditions: FLAGGED},
  );
  const member = fc.record({state, isNamed: fc.boolean()});
  const policy = fc.constantFrom('Random', 'Oldest', 'Newest');
  const release = fc.constantFrom('v1.6.4', 'v1.9.0', 'v1.13.4');
  fc.assert(
    fc.property(fc.array(member, {minLength: 1, maxLength: 6}), policy, release, (members, policy, release) => {
      const machines = members.map(({state}, index) => ({name: `m${index}`, ...state}));
      const names = machines.filter((_, index) => index === 0 || members[index].isNamed).map(({name}) => name);
      const {refusals, groups} = removal(settled(machines, {policy}), names.join(' '), {release});
      const [{plan, count}] = groups;
      const going = plan.machines.filter(({fate, reason}) => fate !== 'keep' && reason !== 'remediation');
      expect([refusals, going.map(({name}) => name).sort(), count.from - count.to]).toEqual([[], names, names.length]);
      expect(plan.findings.filter(({suggestion}) => suggestion?.verb === 'unmark')).toEqual([]);
    }),
    {seed: 19, numRuns: 150},
  );
});

describe('a second run', () => {
  const deleted = (more?) => held('z', {deleting: true, ...more});

  test.each([
    ['before the deletion', settled(['a', 'b', held('z')]), 'hold delete scale release'],
    ['before the count', settled(['a', 'b', deleted()]), 'scale release'],
    ['before the release', settled(['a', 'b', deleted()], {replicas: 2}), 'release'],
    ['beside a Machine that has begun to go', settled([{name: 'a', deleting: true}, 'b', deleted()]), 'scale release'],
  ])('carries on from %s', (_, build, expected) => {
    const plan = removal(build, 'z');
    expect([plan.refusals, operations(plan), plan.groups[0].count.to]).toEqual([[], expected, 2]);
  });

  test.each([
    ['the count has risen', settled([...'abc', deleted()]), 'z', {}, /from 3 to 2, but it is now 4/],
    ['another Machine is held', settled(['a', 'b', held('z')]), 'b', {}, /z has the hold of another removal/],
    ['the note is of a later release', settled(['a', 'b', deleted({version: 2})]), 'z', {}, /Upgrade the plugin/],
    ['marks would leave the hooks on', settled(['a', 'b', held('z')]), 'z', {noScale: true}, /unmark releases/],
  ])('stops if %s', (_, build, names, request, message) => {
    expect(removal(build, names, request).refusals).toMatchObject([
      {code: 'changed', message: expect.stringMatching(message)},
    ]);
  });

  test('after the release lowers nothing more for a neighbour that has begun to go', () => {
    const build = settled([{name: 'a', deleting: true}, 'b', {name: 'z', deleting: true}], {replicas: 2});
    expect(refusalCodes(removal(build, 'z'))).toEqual(['count-falls-further']);
  });

  test('of a control plane in batches waits for both members, and never advises to unmark one', () => {
    const build = controlPlane([...'abc', marked('y', {deleting: true}), marked('z')], {replicas: 3});
    expect(removal(build, 'y z', {replicas: 3, batch: 1})).toMatchObject({refusals: [], writes: []});
    const {refusals} = removal(build, 'y', {replicas: 3});
    expect(refusals.map(({code}) => code)).toContain('wrong-machines');
    expect(JSON.stringify(refusals)).not.toContain('unmark');
  });

  test('of replace does not delete a Machine that remove holds', () => {
    expect(refusalCodes(replacement(settled(['a', 'b', held('z')]), 'z', {noSurge: true}))).toEqual(['changed']);
  });
});
