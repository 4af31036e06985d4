/** The guards of remove, as docs/remove.md lists them. Each case gives every refusal, so that a lost one shows. */
import {describe, expect, test} from '@jest/globals';
import {finding, FINDING_CODES} from '../../src/model/findings.js';
import {allowableFor, judge} from '../../src/write/guards.js';
import {
  controlPlane,
  deployment,
  FLAGGED,
  inTopology,
  machinePool,
  machineSet,
  ownedBy,
  settled,
  together,
} from '../support/builders.js';
import {BY_MARKS, refusalCodes, removal} from '../support/planning.js';
import {atAutoscalerMinimum, etcdMember, hooked, inGit, marked, rollingOut, three} from '../support/situations.js';

const DELETED = {metadata: {deletionTimestamp: '2026-05-31T00:00:00Z'}};
const besideDeleting = settled([{name: 'a', deleting: true}, 'b', 'z']);
const EVERYTHING = {allow: ['below-autoscaler-min', 'replicas-owned-elsewhere']};
const withPatch = (patch) => settled(['a', 'b', 'z'], {patch});

describe('refuses a Machine', () => {
  test.each([
    [
      'in the new set of a rollout',
      deployment([{template: 'v1', machines: ['a', 'b']}, {machines: [{name: 'z', node: null}]}], {replicas: 2}),
      'z',
      {},
      ['rollout-in-progress', 'wrong-machines'],
      'a (first by name) would go, and z would stay',
    ],
    [
      'in a rollout that would take another',
      rollingOut,
      'z',
      {},
      ['rollout-in-progress', 'wrong-machines'],
      'a (first by name) would go',
    ],
    [
      'in a rollout that would take that very one',
      rollingOut,
      'b',
      EVERYTHING,
      ['rollout-in-progress'],
      'Let the rollout finish',
    ],
    [
      'beside a deleting Machine that would be replaced',
      besideDeleting,
      'z',
      {},
      ['count-falls-further'],
      'remove machine/z --replicas 1',
    ],
    ['at a count that such a Machine absorbs', besideDeleting, 'z', {replicas: 2}, ['wrong-machines'], 'z would stay'],
    [
      'behind a parked mark',
      settled([marked('a'), 'b', 'z']),
      'z',
      EVERYTHING,
      ['wrong-machines'],
      'a (marked) would go',
    ],
    [
      'tied with an unhealthy Machine before v1.9',
      settled([{name: 'a', node: null}, 'z']),
      'z',
      {release: 'v1.8.4'},
      ['wrong-machines'],
      'a (unhealthy) would go',
    ],
    [
      'behind one that awaits remediation',
      settled([{name: 'a', conditions: FLAGGED}, 'b', 'z']),
      'z',
      {},
      ['wrong-machines'],
      'a (failed its health check) would go',
    ],
    [
      'at a count that takes more',
      three,
      'z',
      {replicas: 1, ...EVERYTHING},
      ['wrong-machines'],
      'a (first by name) would go',
    ],
    ['at a higher count', three, 'z', {replicas: 4}, ['count-would-rise', 'wrong-machines'], 'never raises'],
    [
      'of a control plane of three',
      controlPlane([...'abz']),
      'z',
      {},
      ['invalid-replicas'],
      'kubectl capi-scaledown replace machine/z',
    ],
    ['that is the last of a control plane', controlPlane(['z']), 'z', {}, ['invalid-replicas'], 'at least one Machine'],
    [
      'while another member fails preflight checks',
      controlPlane([{name: 'a', conditions: {EtcdPodHealthy: 'Unknown'}}, ...'bcyz']),
      'y z',
      {},
      ['preflight-blocked'],
      'a has EtcdPodHealthy=Unknown',
    ],
    [
      'of a paused Cluster',
      settled(['a', 'z'], {cluster: {spec: {paused: true}}}),
      'z',
      {},
      ['paused', 'wrong-machines'],
      'Resume it first',
    ],
    [
      'of a stalled group',
      machineSet(['a', 'z'], {policy: 'Largest'}),
      'z',
      {},
      ['stalled', 'wrong-machines'],
      'does nothing',
    ],
    [
      'of a group that is being deleted',
      withPatch(DELETED),
      'z',
      {},
      ['group-deleting', 'wrong-machines'],
      'is being deleted',
    ],
    [
      'of a Cluster that is being deleted',
      settled(['a', 'z'], {cluster: DELETED}),
      'z',
      {},
      ['group-deleting', 'wrong-machines'],
      'Cluster prod is being deleted',
    ],
    [
      'during a topology upgrade',
      settled(['a', 'z'], inTopology({replicas: 2}, 'v1.31.0')),
      'z',
      {},
      ['scale-withheld'],
      'Wait for the upgrade',
    ],
    ['of a pool', machinePool(['a', 'z']), 'z', EVERYTHING, ['provider-decides', 'wrong-machines'], 'no prediction'],
    [
      'with another etcd member',
      settled([etcdMember('a'), etcdMember('y'), etcdMember('z')]),
      'y z',
      {allow: ['never-run']},
      ['etcd-members'],
      'quorum',
    ],
    [
      'while another etcd member is deleting',
      settled([etcdMember('a'), etcdMember('y', {deleting: true}), etcdMember('z')], {replicas: 2}),
      'z',
      {allow: ['never-run']},
      ['etcd-members'],
      'quorum',
    ],
    [
      "below the autoscaler's minimum",
      atAutoscalerMinimum,
      'z',
      {allow: ['replicas-owned-elsewhere']},
      ['below-autoscaler-min'],
      '--allow below-autoscaler-min',
    ],
    [
      'where Git owns the count',
      inGit,
      'z',
      {allow: ['below-autoscaler-min']},
      ['replicas-owned-elsewhere'],
      '--no-scale',
    ],
    [
      'where another controller owns the group',
      withPatch({metadata: {ownerReferences: ownedBy('Pool', 'x', 'example.com')}}),
      'z',
      {},
      ['replicas-owned-elsewhere'],
      'Pool x',
    ],
    [
      'whose MachineDeployment is not there',
      machineSet(['a', 'z'], {patch: {metadata: {ownerReferences: ownedBy('MachineDeployment', 'x')}}}),
      'z',
      EVERYTHING,
      ['replicas-owned-elsewhere'],
      'could not be read',
    ],
    [
      'of two groups, one of which fails',
      together(controlPlane([...'abc']), machineSet(['y', 'z'])),
      'z c',
      {},
      ['invalid-replicas'],
      'odd number',
    ],
  ])('%s', (title, build, names, request, expected, text) => {
    const result = removal(build, names, {...request, ...BY_MARKS});
    expect(refusalCodes(result)).toEqual(expected);
    // Only the ranking of other Machines makes no difference to a hold.
    const isOfRanking = /absorbs|parked mark|tied with|awaits remediation/.test(title);
    expect(refusalCodes(removal(build, names, request))).toEqual(isOfRanking ? [] : expected);
    expect(result.refusals.map(({severity}) => severity)).toEqual(expected.map(() => 'error'));
    expect(result.refusals.map(({message, fix}) => `${message} ${fix}`).join()).toContain(text);
  });
});

describe('lets a Machine go', () => {
  test.each([
    ['from a settled group', three, 'z', {}, 2],
    ['with an unhealthy one, from v1.9', settled([{name: 'a', node: null}, 'z']), 'z', {}, 1],
    ['that a hook will hold', hooked, 'z', {}, 2],
    ['from a topology', settled(['a', 'b', 'z'], inTopology({replicas: 3})), 'z', {}, 2],
    ['from a deployment whose rollouts are paused', withPatch({spec: {paused: true}}), 'z', {}, 2],
    ['beside a deleting one, at a stated count', besideDeleting, 'z', {replicas: 1}, 1],
    ['from an outdated control plane', controlPlane([{name: 'a', outdated: true}, ...'bcyz']), 'y z', {}, 3],
    [
      'that is the only etcd member named',
      settled(['a', etcdMember('y'), etcdMember('z')]),
      'z',
      {allow: ['never-run']},
      2,
    ],
    ['where Git owns the count, with --no-scale', inGit, 'z', {noScale: true}, 2],
    ['where Git owns the count, with --allow', inGit, 'z', {allow: ['replicas-owned-elsewhere']}, 2],
    ["below the autoscaler's minimum, with --allow", atAutoscalerMinimum, 'z', {allow: ['below-autoscaler-min']}, 1],
  ])('%s', (_, build, names, request, count) => {
    const result = removal(build, names, request);
    expect([refusalCodes(result), result.groups[0].count.to]).toEqual([[], count]);
  });
});

describe('the second look', () => {
  const another = {metadata: {uid: 'another'}};
  test.each([
    ['passes on our mark alone', settled(['a', 'b', marked('z')]), []],
    ['sees that our mark is gone', three, ['wrong-machines']],
    ["sees a rival's mark", settled([marked('a'), 'b', marked('z')]), ['wrong-machines']],
    ['sees a namesake of the Machine', settled(['a', 'b', marked('z', {patch: another})]), ['changed']],
    ['sees a namesake of the group', settled(['a', 'b', marked('z')], {patch: another}), ['changed']],
    ['sees another owner of the count', settled(['a', 'b', marked('z')], inTopology({replicas: 3})), ['changed']],
    ['sees that a survivor was replaced', settled(['a', 'c', marked('z')]), ['changed']],
    ['sees a pause', settled(['a', 'b', marked('z')], {cluster: {spec: {paused: true}}}), ['paused', 'wrong-machines']],
  ])('%s', (_, later, expected) => {
    expect(refusalCodes(removal(three, 'z', BY_MARKS).secondLookAt(later))).toEqual(expected);
  });
});

describe('the table of guards', () => {
  const [plain] = removal(three, 'z').groups;
  const refuses = (code, allow = []) =>
    judge([finding('error', code, 'Something.')], {...plain, method: 'scale', terms: {allow}}).refusals.length > 0;

  test('a code without a row refuses, whatever is allowed', () => {
    expect(refuses('brand-new', ['brand-new'])).toBe(true);
  });

  test('--allow overrides only the codes that it offers', () => {
    const refusing = FINDING_CODES.filter((code) => refuses(code));
    expect(refusing.filter((code) => !refuses(code, FINDING_CODES))).toEqual([
      'quorum-lost',
      'rollout-in-progress',
      'drain-blocked',
      'data-lost',
      'deletion-held',
      'not-drained',
      'below-autoscaler-min',
      'never-run',
    ]);
    expect(allowableFor('remove')).toEqual([
      'quorum-lost',
      'rollout-in-progress',
      'drain-blocked',
      'data-lost',
      'deletion-held',
      'not-drained',
      'below-autoscaler-min',
      'replicas-owned-elsewhere',
      'never-run',
    ]);
  });
});
