/** When `replace` may delete a control plane Machine. docs/replace.md has the rules. */
import {expect, test} from '@jest/globals';
import {controlPlane} from '../support/builders.js';
import {replacement} from '../support/planning.js';
import {providerControlPlane} from '../support/platforms.js';
import {rke2} from '../support/rke2.js';

const HOOK = {'pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup': ''};
const members = (all = {}, last = {}) => [
  {name: 'a', ...all},
  {name: 'b', ...all},
  {name: 'c', ...all, ...last},
];
const unreported = {conditions: {EtcdMemberHealthy: undefined}};
const sick = {conditions: {EtcdMemberHealthy: 'False'}};
const etcdIs = (status) => ({patch: {status: {conditions: [{type: 'EtcdClusterHealthyCondition', status}]}}});
const unmodelled = (api) =>
  JSON.parse(JSON.stringify(controlPlane(members())(api)).replaceAll('KubeadmControlPlane', 'OtherControlPlane'));

test.each([
  ['kubeadm', controlPlane(members()), 'a'],
  ['kubeadm, whose sick member is the one named', controlPlane(members({}, sick)), 'c'],
  ['RKE2', rke2(members()), 'a'],
  ['k3s', providerControlPlane('k3s', 'v0.2.0', members()), 'a'],
  ['k3s without etcd', providerControlPlane('k3s', 'v0.3.1', members(unreported)), 'a'],
  ['Talos', providerControlPlane('talos', 'v0.5.12', members()), 'a'],
  ['k0s from v1.5.3', providerControlPlane('k0s', 'v1.5.3', members({annotations: HOOK})), 'a b c'],
])('it goes ahead under %s', (_, build, names) => {
  expect(replacement(build, names).refusals).toEqual([]);
});

test.each([
  ['another kubeadm member is sick', controlPlane(members({}, sick)), /c has EtcdMemberHealthy=False/],
  ['kubeadm reports on no member of etcd', controlPlane(members(unreported)), /no EtcdMemberHealthy/],
  ['another RKE2 member is sick', rke2(members({}, sick)), /c has EtcdMemberHealthy=False/],
  [
    'k3s is too old',
    providerControlPlane('k3s', 'v0.1.9', members(unreported), {
      patch: {apiVersion: 'controlplane.cluster.x-k8s.io/v1beta1'},
    }),
    /Before k3s provider v0.2.0.*etcd/,
  ],
  [
    'Talos says that etcd is unhealthy',
    providerControlPlane('talos', 'v0.5.12', members(), etcdIs('False')),
    /healthy etcd/,
  ],
  ['Talos does not know', providerControlPlane('talos', 'v0.5.12', members(), etcdIs('Unknown')), /healthy etcd/],
  ['k0smotron is too old', providerControlPlane('k0s', 'v1.5.2', members()), /Before k0smotron v1.5.3.*Upgrade/],
  ["k0smotron's release is unknown", providerControlPlane('k0s', null, members()), /could not be read/],
  [
    'a later Machine lacks the hook of k0s',
    providerControlPlane('k0s', 'v1.10.9', [{name: 'a', annotations: HOOK}, 'b', 'c']),
    /b lacks the hook/,
  ],
  [
    'k0s runs no kubelet',
    providerControlPlane('k0s', 'v1.10.9', members({annotations: HOOK, node: false})),
    /cannot be seen/,
  ],
  ['no module knows the control plane', unmodelled, /does not know how/],
])('it refuses if %s', (_, build, message) => {
  expect(replacement(build, 'a b', {allow: ['provider-decides']}).refusals).toEqual([
    expect.objectContaining({code: 'quorum-lost', message: expect.stringMatching(message)}),
  ]);
});
