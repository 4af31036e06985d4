/** `replace` writes nothing unless a new Machine can come, and follows a note only if the group bears it out. */

import {describe, expect, test} from '@jest/globals';
import {ago, controlPlane, DAY, FLAGGED, machineSet, settled, together} from '../support/builders.js';
import {refusalCodes, removal, replacement} from '../support/planning.js';
import {etcdMember} from '../support/situations.js';

const KUBEADM = {
  bootstrap: {configRef: {apiGroup: 'bootstrap.cluster.x-k8s.io', kind: 'KubeadmConfigTemplate', name: 'join'}},
};
const skipping = (checks) => ({annotations: {'machineset.cluster.x-k8s.io/skip-preflight-checks': checks}});

/** The workers are at v1.30.0. */
function beside(version, {running = version, spec = {}, metadata = {}, cluster} = {}) {
  const members = controlPlane(['cp-a'], {patch: {spec: {version}, status: {version: running}}, cluster});
  return together(members, machineSet(['a', 'z'], {patch: {metadata, spec: {template: {spec}}}}));
}

describe.each([true, false])('with noSurge %s', (noSurge) => {
  test.each([
    ['ControlPlaneIsStable', beside('v1.30.1', {running: 'v1.30.0'})],
    ['ControlPlaneIsStable', beside('v1.30.0', {running: null})],
    ['ControlPlaneIsStable', beside('v1.30.0', {cluster: {spec: {topology: {version: 'v1.31.0'}}}})],
    ['KubernetesVersionSkew', beside('v1.29.0')],
    ['KubernetesVersionSkew', beside('v1.34.0')],
    ['KubeadmVersionSkew', beside('v1.31.0', {spec: KUBEADM, metadata: skipping('KubernetesVersionSkew')})],
    ['ControlPlaneVersionSkew', beside('v1.30.1', {cluster: {spec: {topology: {version: 'v1.30.1'}}}})],
    ['a is still being deleted', settled([{name: 'a', deleting: true}, 'b', 'z'], {replicas: 2})],
    [
      'disable-machine-create',
      beside('v1.30.0', {metadata: {annotations: {'cluster.x-k8s.io/disable-machine-create': 'true'}}}),
    ],
  ])('it refuses for %s (%#)', (cause, build) => {
    expect(replacement(build, 'z', {noSurge}).refusals).toMatchObject([
      {code: 'no-successor', message: expect.stringContaining(cause)},
    ]);
    expect(replacement(build, 'z', {noSurge, allow: ['no-successor']}).refusals).toEqual([]);
  });

  test.each([
    ['three minor versions behind, without kubeadm', beside('v1.33.0'), 'v1.13.4'],
    ['a patch behind, with kubeadm', beside('v1.30.2', {spec: KUBEADM}), 'v1.13.4'],
    ['checks that are skipped', beside('v1.31.0', {spec: KUBEADM, metadata: skipping('All')}), 'v1.13.4'],
    ['a release whose checks are off by default', beside('v1.29.0'), 'v1.8.4'],
    [
      'creation that is switched on in so many words',
      beside('v1.30.0', {metadata: {annotations: {'cluster.x-k8s.io/disable-machine-create': 'false'}}}),
      'v1.11.0',
    ],
  ])('it goes ahead for %s', (_, build, release) => {
    expect(replacement(build, 'z', {noSurge, release}).refusals).toEqual([]);
  });
});

describe('in a quorum', () => {
  const alarmed = {patch: {status: {conditions: [{type: 'EtcdClusterHealthy', status: 'False'}]}}};

  test.each([
    ['another member is flagged', controlPlane([{name: 'a', conditions: FLAGGED}, 'b', 'z']), /a is flagged/],
    [
      'another etcd Machine is flagged',
      settled([etcdMember('a', {conditions: FLAGGED}), etcdMember('b'), etcdMember('z')]),
      /a is flagged/,
    ],
    ['etcd is unhealthy beside healthy members', controlPlane([...'abz'], alarmed), /EtcdClusterHealthy=False/],
  ])('replace refuses if %s', (_, build, message) => {
    expect(replacement(build, 'z', {allow: ['never-run']}).refusals).toMatchObject([
      {code: 'quorum-lost', message: expect.stringMatching(message)},
    ]);
  });

  test('the member that makes etcd unhealthy can be replaced', () => {
    const build = controlPlane(['a', 'b', {name: 'z', conditions: {...FLAGGED, EtcdMemberHealthy: 'False'}}], alarmed);
    expect(replacement(build, 'z').refusals).toEqual([]);
  });

  test('remove heeds the control plane too', () => {
    expect(refusalCodes(removal(controlPlane([...'abcyz'], alarmed), 'y z'))).toEqual(['quorum-lost']);
  });

  test("a control plane makes no member while the topology's upgrade waits", () => {
    const build = controlPlane([...'abz'], {cluster: {spec: {topology: {version: 'v1.31.0'}}}});
    expect(refusalCodes(replacement(build, 'z'))).toEqual(['no-successor']);
  });
});

describe('a note of a surge from 2 to 3', () => {
  const group = (note, {age = DAY - 2, manager = 'capi-scaledown', generation = 2, more = []} = {}) => {
    const stored = {
      version: 1,
      role: 'batch',
      time: ago(DAY),
      group: 'uid-MachineDeployment-web',
      replicas: 2,
      raisedTo: 3,
    };
    const annotations = {
      'capi-scaledown/replace': JSON.stringify({...stored, unready: [], readyReplicas: 2, names: ['z'], ...note}),
    };
    const managedFields = [{manager, operation: 'Update', fieldsV1: {'f:spec': {'f:replicas': {}}}}];
    return settled(['a', {name: 'z', annotations}, {name: 'new', age}, ...more], {
      patch: {metadata: {generation, managedFields}},
    });
  };

  test.each([
    ['as that run left it', group({generation: 1})],
    ['as version 0.1.0 left it', group({}, {manager: 'kubectl-capi-scaledown'})],
  ])('is followed with the group %s', (_, build) => {
    const {refusals, writes} = replacement(build, 'z');
    expect([refusals, writes.filter(({state}) => state === 'not-done')[0].operation]).toEqual([[], 'hold']);
  });

  test.each([
    [/kubectl that last set it to 3/, group({generation: 1}, {manager: 'kubectl'})],
    [/scaled or edited since/, group({generation: 1}, {generation: 4})],
    [/do not come from that surge/, group({}, {age: 60})],
    [/set it to 4/, group({generation: 1}, {more: ['b']})],
    [/set it to 3/, group({role: 'bookmark'})],
    [/another group/, group({group: 'another'})],
  ])('stops the run with %s', (message, build) => {
    expect(replacement(build, 'z').refusals).toMatchObject([
      {code: 'changed', message: expect.stringMatching(message), fix: expect.stringContaining('unmark machine/z')},
    ]);
  });
});
