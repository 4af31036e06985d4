import {describe, expect, test} from '@jest/globals';
import {ago, asList, controlPlane, NOW, settled} from '../support/builders.js';
import {notReadyFor, watched} from '../support/health.js';
import {named} from '../support/planning.js';
import {Sandbox} from '../support/sandbox.js';
import {withAutoscaler} from '../support/situations.js';
import {nodeOf} from '../support/workload.js';

function run(build, words, nodes?) {
  const sandbox = new Sandbox();
  const workload = nodes ? ` --workload-file ${sandbox.write('nodes.json', asList(nodes))}` : '';
  return sandbox.run(`${words} -f - --now ${NOW} --capi-version v1.13.4${workload}`, {input: asList(build('v1beta2'))});
}

const DEADLOCK = {type: 'KernelDeadlock', status: 'True'};
const ALL_HEALTHY = {status: {expectedMachines: 1, currentHealthy: 1, targets: ['a']}};

describe('upcoming', () => {
  const autoscaled = watched(settled(['a', 'b'], withAutoscaler(1)));
  const sick = watched(settled(['a', notReadyFor('b', 60)]));

  test('says when and why, and how to keep the Machine', async () => {
    const {code, stdout} = await run(sick, 'upcoming');
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/1 due[^]*b +due +in 4m +health-check +its Node has Ready=False[^]*skip-remediation/),
    ]);
    expect((await run(sick, 'upcoming -o name')).stdout).toBe('machine.cluster.x-k8s.io/b\n');
  });

  test.each([
    ['a Machine is due', sick, '--fail-on due', 3],
    ['it is due later', sick, '--fail-on any --within 1m', 0],
    ['the checks were not read', settled(['a']), '--fail-on due', 3],
    ['only the Nodes show a condition', watched(settled(['a']), DEADLOCK), '--fail-on due', 3],
    [
      'the check counts them all as healthy',
      watched(settled(['a']), {...DEADLOCK, patch: ALL_HEALTHY}),
      '--fail-on due',
      0,
    ],
    ["the autoscaler's candidates were not read", autoscaled, '--fail-on possible', 3],
    ['they would not count', autoscaled, '--fail-on queued', 0],
    ['a dump does not change', sick, '--watch', 2],
  ])('the exit code when %s', async (_, build, words, code) => {
    expect((await run(build, `upcoming ${words}`)).code).toBe(code);
  });

  test('explain does not leave it at "No Machine would be deleted"', async () => {
    expect((await run(sick, 'explain md/web --replicas 2')).stdout).toContain('1 Machine will or may go soon.');
  });

  test('a new member of a rollout is waited for, and not blamed', async () => {
    const rolling = controlPlane(
      [...[...'abc'].map((name) => ({name, outdated: true})), {name: 'new', node: null, age: 5}],
      {replicas: 3},
    );
    expect((await run(rolling, 'upcoming')).stdout).toMatch(/ a +queued .*; it waits for the health of new$/m);
  });

  test('an empty list of Nodes is no all-clear', async () => {
    expect(await run(watched(settled(['a'])), 'upcoming --fail-on any', [])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('is empty'),
    });
  });
});

test('deletions fails on a control plane whose own deletion stands still', async () => {
  const stalled = controlPlane(['a'], {patch: {metadata: {deletionTimestamp: ago(7200)}}});
  expect(await run(stalled, 'deletions --older-than 1h --fail-on any')).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/KubeadmControlPlane \S*cp/),
  });
  expect((await run(stalled, 'deletions --older-than 3h --fail-on any')).code).toBe(0);
});

describe('labels of Nodes', () => {
  const four = settled([...'abcd']);
  const nodes = [...'abcd'].map((name, index) => nodeOf(name, {metadata: {labels: {rack: 'xyyy'[index]}}}));

  test.each([
    ['--balance-by node:rack', ['b', 'c']],
    ['--keep-selector node:rack=x', ['b', 'c']],
  ])('%s', async (words, going) => {
    const {stdout} = await run(four, `explain md/web --replicas 2 -o json ${words}`, nodes);
    expect(named(JSON.parse(stdout).items[0], 'delete')).toEqual(going);
  });

  test('-L shows one, and without its prefix points there', async () => {
    expect((await run(four, 'explain md/web -L node:rack', nodes)).stdout).toMatch(/By node:rack: x 1 -> 0, y 3/);
    expect(await run(four, 'explain md/web -L rack', nodes)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('put node: before it'),
    });
  });
});
