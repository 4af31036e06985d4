/** What the recordings do not show: other releases, clocks, upgrades and the autoscaler. docs/upcoming.md has the states. */
import {describe, expect, test} from '@jest/globals';
import {ago, apiOf, controlPlane, DAY, FLAGGED, inTopology, settled, together} from '../support/builders.js';
import {diffOver, manifestOf, outcomes} from '../support/changes.js';
import {coming, healthCheck, notReadyFor, upcomingIn, watched} from '../support/health.js';
import {codes, fates, plan, refusalCodes, removal, replacement} from '../support/planning.js';
import {onOpenShift} from '../support/platforms.js';
import {nodeOf} from '../support/workload.js';

const SKIP = {'cluster.x-k8s.io/skip-remediation': ''};
const PAUSED = {metadata: {annotations: {'cluster.x-k8s.io/paused': ''}}};
const oneSick = settled(['a', 'b', notReadyFor('c', 100)]);
const twoSick = settled(['a', notReadyFor('b', 900), notReadyFor('c', 900)]);
const both = (state) => [`b ${state} health-check`, `c ${state} health-check`];

describe('health checks', () => {
  test.each([
    ['a timeout runs', watched(oneSick), ['c due health-check 200']],
    ['False is not Unknown', watched(oneSick, {status: 'Unknown'}), []],
    [
      'a Node may still join',
      watched(settled(['a', {name: 'b', node: null, age: 60}])),
      ['b possible health-check 540'],
    ],
    ['a start-up timeout of 0 is off', watched(settled(['a', {name: 'b', node: null}]), {startup: 0}), []],
    ['the limit is all or nothing', watched(twoSick, {most: 1}), both('held')],
    ['a percentage rounds down', watched(twoSick, {most: '66%'}), both('held')],
    ['a range overrides the limit', watched(twoSick, {most: 1, range: '[1-2]'}), both('due')],
    ['the check is paused', watched(twoSick, {patch: PAUSED}), both('held')],
    ['another controller remediates', watched(twoSick, {template: 'Metal3RemediationTemplate'}), both('possible')],
    ['an exempt Machine', watched(settled(['a', notReadyFor('b', 900, {annotations: SKIP})])), ['b held health-check']],
    [
      'a flag outlasts an exemption and the check',
      settled(['a', {name: 'b', conditions: FLAGGED, annotations: SKIP}]),
      ['b due health-check'],
    ],
    ['the only member', watched(controlPlane([notReadyFor('a', 900)])), ['a held health-check']],
  ])('%s', (_, build, expected) => {
    expect(coming(build)).toEqual(expected);
  });

  test.each([
    [
      'a request',
      {annotations: {'cluster.x-k8s.io/remediate-machine': ''}},
      {'v1.6.0': false, 'v1.7.0': true, 'v1.14.0': true},
    ],
    ['a failure', {failure: 'CreateError'}, {'v1.4.2': true, 'v1.10.2': true, 'v1.11.0': false}],
  ])('%s, by release', (_, spec, expected) => {
    const isDue = (release) =>
      coming(watched(settled(['a', {name: 'b', ...spec}])), {release}).includes('b due health-check');
    expect(Object.fromEntries(Object.keys(expected).map((release) => [release, isDue(release)]))).toEqual(expected);
  });

  test('a condition that only the Node has', () => {
    const build = watched(settled(['a', 'b']), {type: 'KernelDeadlock', status: 'True'});
    const conditions = [{type: 'KernelDeadlock', status: 'True', lastTransitionTime: ago(60)}];
    expect(coming(build, {nodes: [nodeOf('a'), nodeOf('b', {status: {conditions}})]})).toEqual([
      'b due health-check 240',
    ]);
    expect(upcomingIn(build).findings.map(({message}) => message)).toEqual([
      expect.stringContaining('Nodes were not read'),
    ]);
  });

  test("OpenShift's check takes a Machine that has failed", () => {
    const check = {
      ...healthCheck('v1beta1', {patch: {spec: {clusterName: undefined}}}),
      apiVersion: 'machine.openshift.io/v1beta1',
    };
    const objects = onOpenShift(['a', {name: 'b', patch: {status: {phase: 'Failed'}}}], {release: '4.22.0'})('v1beta1');
    const {namespace} = objects.find(({kind}) => kind === 'Machine').metadata;
    expect(coming(() => [...objects, {...check, metadata: {...check.metadata, namespace}}])).toEqual([
      'b due health-check',
    ]);
  });

  test('without the checks the list is partial', () => {
    expect([oneSick, watched(oneSick)].map((build) => upcomingIn(build).isPartial)).toEqual([true, false]);
  });

  test('what keeps a Machine depends on whether it has failed already', () => {
    const preventionIn = (build) => upcomingIn(build).items[0].prevention;
    expect(preventionIn(watched(oneSick))).toMatch(/annotate machines\S+\/c \S+skip-remediation/);
    expect(preventionIn(settled(['a', {name: 'b', conditions: FLAGGED}]))).toMatch(/annotate machinesets\S+ \S+paused/);
  });
});

describe('clocks, upgrades and the autoscaler', () => {
  const rollout = (spec = {}) => settled(['a'], {patch: {spec: {rollout: {after: ago(-7200)}, ...spec}}});
  const expiring = {name: 'a', patch: {status: {certificatesExpiryDate: ago(-22 * DAY)}}};
  const upgrade = (annotations) => settled(['a'], inTopology({metadata: {annotations}}, 'v1.31.0'));

  test.each([
    ['a rollout time', rollout(), ['a queued rollout 7200']],
    ['a paused rollout', rollout({paused: true}), ['a held rollout']],
    [
      'certificates',
      controlPlane([expiring], {patch: {spec: {rollout: {before: {certificatesExpiryDays: 21}}}}}),
      [`a queued certificates ${DAY}`],
    ],
    ['expiry alone', controlPlane([expiring]), []],
    ['an upgrade', upgrade({}), ['a queued upgrade']],
    ['a deferred upgrade', upgrade({'topology.cluster.x-k8s.io/defer-upgrade': ''}), ['a held upgrade']],
    ['a surplus', settled(['a', {name: 'b', marked: true}], {replicas: 1}), ['b due scale-down']],
  ])('%s', (_, build, expected) => {
    expect(coming(build)).toEqual(expected);
  });

  test('a horizon leaves out what comes later', () => {
    expect([7199, 7200].map((withinSeconds) => coming(rollout(), {withinSeconds}).length)).toEqual([0, 1]);
  });

  test.each([
    ['1', ['b possible autoscaler 540']],
    ['2', []],
  ])('a candidate of the autoscaler, with a minimum of %s', (min, expected) => {
    const key = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
    const annotations = {[`${key}-min-size`]: min, [`${key}-max-size`]: '9'};
    const taints = [
      {key: 'DeletionCandidateOfClusterAutoscaler', value: `${Date.parse(ago(60)) / 1000}`, effect: 'PreferNoSchedule'},
    ];
    const nodes = [nodeOf('a'), nodeOf('b', {spec: {taints}})];
    expect(coming(settled(['a', 'b'], {patch: {metadata: {annotations}}}), {nodes})).toEqual(expected);
  });
});

describe('in the other commands', () => {
  test.each([
    [3700, 'later'],
    [3701, 'keep'],
  ])('under a timeout of %d seconds, a Machine that has been sick for 100 is %s', (timeout, fate) => {
    const result = plan(watched(oneSick, {timeout}), {replicas: 3});
    expect([fates(result), codes(result), result.loss.atMost]).toEqual([
      {a: 'keep', b: 'keep', c: fate},
      ['upcoming'],
      0,
    ]);
  });

  test('a quorum has to do without a member that is due', () => {
    const members = controlPlane([
      'a',
      'b',
      {name: 'c', conditions: {DiskOk: {status: 'False', lastTransitionTime: ago(100)}}},
    ]);
    const checks = {unhealthyMachineConditions: [{type: 'DiskOk', status: 'False', timeoutSeconds: 300}]};
    const builds = [members, watched(members, {patch: {spec: {checks}}})];
    expect(builds.map((build) => refusalCodes(replacement(build, 'a')))).toEqual([[], ['quorum-lost']]);
    expect(builds.map((build) => refusalCodes(removal(build, 'a b')))).toEqual([[], ['quorum-lost']]);
  });

  test("a worker that is due is no matter for the control plane's quorum", () => {
    const build = watched(together(controlPlane(['x', 'y', 'z']), oneSick));
    expect(refusalCodes(replacement(build, 'x'))).toEqual([]);
  });

  test.each([
    ['a new check', undefined, {}, ['web 3->3 delete:b delete:c']],
    ['a shorter timeout', {timeout: DAY}, {}, ['web 3->3 delete:b delete:c']],
    ['a higher limit', {most: 1}, {most: 2}, ['web 3->3 delete:b delete:c']],
    ['a limit that still holds', {most: 0}, {most: 1}, []],
    ['a longer timeout', {timeout: DAY}, {timeout: 2 * DAY}, []],
  ])('diff of %s', (_, before, after, expected) => {
    const api = apiOf('v1.13.4');
    const other = healthCheck(api, {
      type: 'DiskPressure',
      status: 'True',
      patch: {metadata: {name: 'disks', uid: 'disks'}},
    });
    const live = [...twoSick(api), before ? healthCheck(api, before) : other];
    const lines = outcomes(diffOver(live, [manifestOf(healthCheck(api, after))]));
    expect(lines.filter((line) => line !== 'web 3->3')).toEqual(expected);
  });
});
