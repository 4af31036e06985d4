/** Small dumps that invite a wrong answer. The first line of each is its command. */
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from '@jest/globals';
import {asList, settled} from '../support/builders.js';
import {codes, fates, findingOf, named} from '../support/planning.js';
import {ROOT, Sandbox} from '../support/sandbox.js';

const FOLDER = join(ROOT, 'test/data/cases');

function run(name, more = '') {
  const [, command] = /^# kubectl capi-scaledown (.*)/.exec(readFileSync(join(FOLDER, `${name}.yaml`), 'utf8'));
  return new Sandbox().run(`${command} ${more}`, {cwd: FOLDER});
}

const planOf = async (name) => JSON.parse((await run(name, '-o json')).stdout).items[0];

test('a Cluster that is being deleted takes every Machine, and trips --expect', async () => {
  const {code, stdout} = await run('cluster-being-deleted');
  expect(code).toBe(3);
  expect(stdout).not.toContain('rollout');
});

test.each([
  ['control-plane-machines-only', /no KubeadmControlPlanes[^]*kubectl get kubeadmcontrolplanes/],
  ['dump-without-status', /lacks the status/],
  ['manifest-with-live-objects', /from a manifest/],
  ['standalone-machine', /no group[^]*kubectl delete machines.cluster.x-k8s.io\/metal-1/],
])('%s is an error with the true cause', async (name, cause) => {
  expect(await run(name)).toEqual({code: 1, stdout: '', stderr: expect.stringMatching(cause)});
});

test('a key from an old proposal was meant as a mark', async () => {
  expect(findingOf(await planOf('delete-me-key'), 'mark-key-ignored').fix).toContain('mark machine/pool-c');
});

test('a key that asks for protection is reported and left alone', async () => {
  expect(findingOf(await planOf('protective-key'), 'mark-key-ignored')).toMatchObject({
    machines: ['pool-c'],
    fix: null,
  });
});

test('a legacy mark may count while the release is unknown', async () => {
  expect((await run('legacy-mark-over-a-range')).stdout).toMatch(/pool-c .* depends on the release/);
});

test('a Machine that is too young for a status goes first', async () => {
  expect(named(await planOf('newborn-machine-last'), 'delete')).toEqual(['pool-c']);
});

test('a paused group names the victim of every release that may be running', async () => {
  const result = await planOf('paused-with-unknown-release');
  expect(findingOf(result, 'paused').machines.toSorted()).toEqual(['pool-a', 'pool-c']);
  expect(codes(result)).toContain('version-matters');
});

test('a Node without a Machine leads to its pool', async () => {
  expect((await planOf('pool-without-machines')).target).toMatchObject({kind: 'MachinePool', name: 'managed'});
});

test('a group that its topology no longer lists loses every Machine', async () => {
  const result = await planOf('topology-entry-gone');
  expect(named(result, 'delete')).toEqual(['pool-a', 'pool-b', 'pool-c']);
  expect(codes(result)).toContain('group-deleting');
});

test('a paused topology holds a new count back', async () => {
  const result = await planOf('topology-paused');
  expect(named(result, 'delete')).toEqual([]);
  expect(findingOf(result, 'paused').machines).toEqual(['pool-a']);
});

test('an unreachable Node is not called healthy, though it stays', async () => {
  const result = await planOf('unreachable-node');
  expect(fates(result)).toEqual({'pool-a': 'delete', 'pool-b': 'keep', 'pool-c': 'keep'});
  expect(result.machines[2].explanation).toContain('unreachable for 24h');
  expect(findingOf(result, 'unhealthy-stays').machines).toEqual(['pool-c']);
});

test.each([
  ['-n elsewhere --fail-on warning', 9, 3],
  ['--fail-on warning', 1, 3],
  ['md/web --expect marked', 1, 1],
  ['md/web -n elsewhere --expect a', 9, 1],
])('explain %s does not pass where no group was found', async (words, objects, code) => {
  const input = asList(settled(['a'])('v1beta2').slice(0, objects));
  expect((await new Sandbox().run(`explain -f - ${words}`, {input})).code).toBe(code);
});

test.each([
  ['argo-cd-after-a-scale', 'Argo CD'],
  ['eks-anywhere-applies-count', 'clusters.anywhere.eks.amazonaws.com/oak'],
  ['hypershift-nodepool', 'nodepools.hypershift.openshift.io/oak-pool in namespace clusters'],
  ['rancher-etcd-pool', 'clusters.provisioning.cattle.io/oak'],
])('%s names its owner', async (name, owner) => {
  const result = await planOf(name);
  expect(findingOf(result, 'replicas-owned-elsewhere').message).toContain(owner);
  expect(codes(result).filter((code) => /autoscale|etcd/.test(code))).toEqual(
    name.includes('etcd') ? ['etcd-members'] : [],
  );
});

test.each([
  ['rancher', 'Cluster'],
  ['hypershift', 'NodePool'],
  ['eks-anywhere', 'Cluster'],
  ['openshift', 'MachineSet'],
  ['hive', 'Hive'],
  ['argo-cd', 'ArgoCD'],
  ['flux', 'Flux'],
  ['fleet', 'Fleet'],
  ['helm', 'Helm'],
  ['magnum', 'Magnum'],
  ['tanzu', 'TanzuKubernetesCluster'],
  ['k0rdent', 'ClusterDeployment'],
])('the example of %s shows its owner', async (name, kind) => {
  const {replicas, certainty} = await new Sandbox().plan(`explain web -f examples/platforms/${name}.yaml`, {cwd: ROOT});
  expect([replicas.owner.kind, certainty]).toEqual([kind, 'exact']);
});

test('a deletion that waits for its server is reported with the cause and its age', async () => {
  expect(findingOf(await planOf('deletion-waits-on-infrastructure'), 'deletion-held')).toMatchObject({
    severity: 'warning',
    message: expect.stringMatching(/pool-b .* 14d.* infrastructure provider.*MetalMachine/),
  });
});
