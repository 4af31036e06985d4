import {describe, expect, test} from '@jest/globals';
import {groupOf} from '../../src/controllers/groups.js';
import {MACHINE} from '../../src/model/objects.js';
import {parseTarget} from '../../src/plan/targets/parse.js';
import {controlPlane, deployment, machineSet, settled, together} from '../support/builders.js';
import {codes, explain, plan, snapshotFrom} from '../support/planning.js';

const failure = (run) => {
  try {
    return run();
  } catch ({message, nextStep}) {
    return `${message} ${nextStep}`;
  }
};

test.each([
  ['md/web', 'MachineDeployment'],
  ['MachineDeployments web', 'MachineDeployment'],
  ['machinedeployment.cluster.x-k8s.io/web', 'MachineDeployment'],
  ['machinesets.v1beta2.cluster.x-k8s.io/web', 'MachineSet'],
  ['KCP/web', 'KubeadmControlPlane'],
  ['kubeadmcontrolplanes.controlplane/web', 'KubeadmControlPlane'],
  ['machinepools.exp.cluster.x-k8s.io/web', 'MachinePool'],
  ['ma/web', 'Machine'],
  ['nodes web', 'Node'],
  ['web', undefined],
])('%s is a %s', (words, kind) => {
  const {type, name} = parseTarget(words.split(' '));
  expect([type?.kind, name]).toEqual([kind, 'web']);
});

test.each(['pod/web', 'machinesets.example.com/web', 'md/', 'md/a md/b', 'md/a/b'])('%s is wrong usage', (words) => {
  expect(() => parseTarget(words.split(' '))).toThrow(expect.objectContaining({exitCode: 2}));
});

describe('finding the group', () => {
  const fleet = together(controlPlane(['cp-a']), settled(['a', 'b']));

  test.each(['machine/b', 'node/node-b'])('%s leads to its deployment', (target) => {
    expect(plan(fleet, {target})).toMatchObject({target: {kind: 'MachineDeployment', name: 'web'}, focus: 'b'});
  });

  test('an unknown name lists the nearest', () => {
    expect(failure(() => plan(fleet, {target: 'md/wbe'}))).toMatch(/no MachineDeployment "wbe".*Nearest: .*md\/web/);
    expect(failure(() => plan(fleet, {target: 'node/node-bb'}))).toMatch(/Nearest: node\/node-b,/);
  });

  test('a name that two groups share is not guessed', () => {
    expect(failure(() => plan(together(settled(['a']), machineSet(['b'])), {target: 'web'}))).toMatch(
      /could mean md\/web .* or ms\/web/,
    );
  });

  test('a Machine of no group is an error', () => {
    const loose = {name: 'x', patch: {metadata: {ownerReferences: [], labels: {'machine-template-hash': 'none'}}}};
    expect(failure(() => plan(machineSet(['a', loose]), {target: 'machine/x'}))).toContain('No group counts Machine x');
  });

  test('copies that share their uids with another namespace are kept apart', () => {
    const copy = settled(['a', 'b', 'c'])('v1beta2').map((one) => ({
      ...one,
      metadata: {...one.metadata, namespace: 'other'},
    }));
    const snapshot = snapshotFrom([...settled(['a', 'b'])('v1beta2'), ...copy]);

    expect(snapshot.all(MACHINE).map((machine) => groupOf(snapshot, machine).replicas)).toEqual([2, 2, 3, 3, 3]);
  });

  test('the overview lists each top-level group once', () => {
    expect(explain(snapshotFrom(fleet('v1beta2')), {}).items.map(({target}) => target.name)).toEqual(['cp', 'web']);
  });
});

describe('an incomplete dump is an error, not a ranking', () => {
  const rollout = deployment([{template: 'v1', machines: ['a', 'b']}, {machines: ['c']}]);
  const lacking = (build, isLacking) =>
    build('v1beta2').filter(({kind, metadata}) => !isLacking(`${kind}/${metadata.name}`));

  test.each([
    ['no Machines', rollout, /^Machine\//, 'has no Machines'],
    ['no MachineSets', rollout, /^MachineSet\//, 'has no MachineSets'],
    ['one Machine missing', rollout, /^Machine\/b/, 'reports 2 Machines, but the dump has 1'],
    ['one MachineSet missing', rollout, /web-0/, 'lacks at least one of its MachineSets'],
    ['one MachineSet missing with its Machines', rollout, /web-0|\/[ab]$/, 'lacks at least one of its MachineSets'],
    ["a control plane's Machine missing", controlPlane(['a', 'b', 'c']), /^Machine\/b/, 'reports 3 Machines'],
    ["a control plane's Cluster missing", controlPlane(['a']), /^Cluster/, 'has no Clusters'],
  ])('%s', (_, build, pattern, cause) => {
    const message = failure(() => plan(lacking(build, (id) => pattern.test(id))));
    expect(message).toContain(cause);
    expect(message).toContain('kubectl get');
  });

  test('in the overview, one such group does not hide the others', () => {
    const {items} = explain(
      snapshotFrom(lacking(together(controlPlane(['cp-a']), rollout), (id) => id === 'Machine/b')),
      {},
    );
    expect(items.map((one) => [one.certainty, codes(one)])).toEqual([
      ['exact', []],
      ['unknown', ['incomplete']],
    ]);
  });
});
