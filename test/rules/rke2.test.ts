/** The expected values are those of the RKE2 section of docs/rules.md, which was written from the provider's source. */
import {describe, expect, test} from '@jest/globals';
import {FLAGGED} from '../support/builders.js';
import {codes, fates, findingOf, named, plan} from '../support/planning.js';
import {rke2, rke2Deployment} from '../support/rke2.js';
import {marked} from '../support/situations.js';

/** `release` is the provider's. Cluster API's own is stated beside it, and must play no part. */
function planOf(build, release, request?) {
  const api = Number(release.split('.')[1]) >= 22 ? 'v1beta2' : 'v1beta1';
  return plan([...build(api), rke2Deployment(release)], {target: 'rke2controlplane/cp', ...request});
}

const notReady = (name, status = 'False') => ({name, conditions: {Ready: status}});
const withStatus = (status) => ({patch: {status}});
const ROLLING = {conditions: [{type: 'MachinesSpecUpToDate', status: 'False'}]};

describe.each(['v0.5.0', 'v0.21.1', 'v0.25.0'])('in %s', (release) => {
  test('the order is marked and outdated, marked, outdated, not Ready, oldest', () => {
    const members = ['f', 'e', notReady('d'), {name: 'c', outdated: true}, marked('b'), marked('a', {outdated: true})];
    const result = planOf(rke2(members), release, {replicas: 1});
    expect(result.machines.map(({name, fate, reason}) => `${name} ${fate} ${reason}`)).toEqual([
      'a delete marked-outdated',
      'b delete marked',
      'c delete outdated',
      'd delete unhealthy',
      'f delete oldest',
      'e keep oldest',
    ]);
    expect([result.certainty, result.rules]).toEqual([
      'exact',
      {version: release, range: null, source: 'deployment', provider: 'RKE2 provider'},
    ]);
  });

  test.each(['False', 'Unknown', null])('Ready=%s counts as not Ready', (status) => {
    expect(named(planOf(rke2(['a', 'b', notReady('c', status)]), release), 'delete')).toEqual(['c']);
  });

  test('another unhealthy member holds it up, but the chosen one may be unhealthy', () => {
    const ill = {conditions: {AgentHealthy: 'False'}};
    expect(findingOf(planOf(rke2(['a', 'b', {name: 'c', ...ill}]), release), 'preflight-blocked').message).toContain(
      'c has AgentHealthy=False',
    );
    expect(codes(planOf(rke2(['a', 'b', marked('c', ill)]), release))).not.toContain('preflight-blocked');
  });

  test('a member that it does not own stops it', () => {
    const result = planOf(rke2(['a', 'b', {name: 'c', patch: {metadata: {ownerReferences: []}}}]), release);
    expect([named(result, 'delete'), findingOf(result, 'stalled').message]).toEqual([
      [],
      expect.stringContaining('does not own c'),
    ]);
  });

  test('an even count is valid, and none is not', () => {
    const isInvalid = (replicas) => codes(planOf(rke2([...'abc']), release, {replicas})).includes('invalid-replicas');
    expect([2, 1, 0].map(isInvalid)).toEqual([false, false, true]);
  });
});

test.each([
  ['v0.10.0', 'a3'],
  ['v0.11.0', 'b1'],
])('%s ranks failure domains so that %s goes first', (release, first) => {
  const members = [
    {name: 'a1', zone: 'a'},
    {name: 'a2', zone: 'a'},
    marked('a3', {zone: 'a'}),
    marked('b1', {zone: 'b'}),
    marked('b2', {zone: 'b'}),
  ];
  expect(named(planOf(rke2(members), release), 'delete')).toEqual([first]);
});

test('Ready is the old-style condition up to v0.21, and the new-style one from v0.22', () => {
  const oldConditions = {Ready: 'False', AgentHealthy: 'True'};
  const build = rke2([
    'a',
    {name: 'old', oldConditions},
    {name: 'new', conditions: {Ready: 'False'}, oldConditions: {...oldConditions, Ready: 'True'}},
  ]);
  const going = (release) => {
    const objects = [...build('converted'), rke2Deployment(release)];
    // Releases before v0.22 write no new-style conditions of their own.
    const isOld = release === 'v0.21.1';
    for (const {status} of objects.filter(({kind}) => kind === 'Machine'))
      for (const list of [status, status.v1beta2]) {
        list.conditions = list.conditions.filter(({type}) => !(isOld && list !== status && type === 'AgentHealthy'));
      }
    return named(plan(objects, {target: 'cp'}), 'delete');
  };
  expect(['v0.21.1', 'v0.22.0'].map(going)).toEqual([['old'], ['new']]);
});

describe('which members are outdated', () => {
  test('from v0.22 each one says so', () => {
    const reporting = (name, status) => ({name, conditions: {UpToDate: status}});
    const result = planOf(rke2([reporting('a', 'True'), reporting('b', 'False'), reporting('c', 'False')]), 'v0.22.0');
    expect([fates(result), result.certainty]).toEqual([{b: 'delete', c: 'later', a: 'keep'}, 'exact']);
  });

  test('a rollout that names no Machine leaves it open, and nobody is shown as kept', () => {
    const result = planOf(rke2([...'abc'], withStatus(ROLLING)), 'v0.21.1');
    expect([named(result, 'maybe'), result.certainty, codes(result)]).toEqual([
      [...'abc'],
      'approximate',
      expect.arrayContaining(['rollout-in-progress']),
    ]);
  });

  test('a mark settles who goes even then', () => {
    expect(fates(planOf(rke2(['a', marked('b'), 'c'], withStatus(ROLLING)), 'v0.21.1'))).toEqual({
      b: 'delete',
      a: 'later',
      c: 'later',
    });
  });

  test("so does the controller's count, if the versions account for it", () => {
    const build = rke2(['a', {name: 'b', outdated: true}, 'c'], withStatus({...ROLLING, updatedReplicas: 2}));
    expect(fates(planOf(build, 'v0.21.1'))).toEqual({b: 'delete', a: 'keep', c: 'keep'});
  });

  test('an edit that the controller has not seen leaves it open', () => {
    expect(named(planOf(rke2([...'abc'], {patch: {metadata: {generation: 2}}}), 'v0.25.0'), 'delete')).toEqual([]);
  });

  test('a Machine that carries the plain Kubernetes version is not outdated by that', () => {
    expect(fates(planOf(rke2(['a', {name: 'b', version: 'v1.30.0'}]), 'v0.21.1'))).toEqual({a: 'delete', b: 'keep'});
  });
});

test('of two members that await remediation, either may go', () => {
  const result = planOf(rke2([{name: 'a', conditions: FLAGGED}, {name: 'b', conditions: FLAGGED}, 'c']), 'v0.25.0');
  expect(fates(result)).toEqual({a: 'maybe', b: 'maybe', c: 'keep'});
});

test.each([
  ['v1beta1', 'v0.3.0', 'v0.21.1'],
  ['v1beta2', 'v0.22.0', 'v0.25.0'],
])('without its Deployment, %s objects narrow the release', (api, from, to) => {
  expect(plan(rke2([...'abc'])(api), {target: 'cp'}).rules.range).toEqual({from, to});
});

test('a dump that lacks the object lists it with no prediction, and says what to add', () => {
  const result = plan(
    rke2([...'abc'])('v1beta2').filter(({kind}) => kind !== 'RKE2ControlPlane'),
    {target: 'rke2controlplane/cp'},
  );
  expect([result.certainty, findingOf(result, 'not-checked').message]).toEqual([
    'unknown',
    expect.stringContaining('kubectl get rke2controlplanes.controlplane'),
  ]);
});
