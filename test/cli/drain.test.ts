import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from '@jest/globals';
import {ago, asList, merge, NOW, settled} from '../support/builders.js';
import {ROOT, Sandbox} from '../support/sandbox.js';
import {HOOK} from '../support/situations.js';
import {BLOCKING, nodeOf, podOn, withMember, workloadWith} from '../support/workload.js';

const ON_EXAMPLE = 'explain md/prod-web -f examples/fleet.yaml --now 2026-06-01T12:00:00Z';
const onExample = (more, options?) => new Sandbox().run(`${ON_EXAMPLE} ${more}`, {cwd: ROOT, ...options});
const WORKLOAD = readFileSync(join(ROOT, 'examples/workload.yaml'), 'utf8');

describe('explain --drain', () => {
  test('the table has the Pods that need attention, and -o wide all of them', async () => {
    const [plain, wide] = await Promise.all(
      ['', '-o wide'].map((format) => onExample(`--drain --workload-file examples/workload.yaml ${format}`)),
    );
    expect(plain.stdout).toMatch(/pvk3s +delete +blocked for ever[^]*pay\/ledger-0 +evict +fits +- +budget ledger/);
    expect([plain, wide].map(({stdout}) => stdout.includes('kube-system/logs-2xk8p'))).toEqual([false, true]);
  });

  test('a workload file as Windows saves it gives the same answer', async () => {
    const saved = Buffer.from(`\uFEFF${WORKLOAD.replaceAll('\n', '\r\n')}`, 'utf16le');
    const [clean, odd] = await Promise.all(
      [WORKLOAD, saved].map((input) => onExample('--workload-file - -o json --fail-on warning', {input})),
    );
    expect([odd, clean.code, clean.stderr]).toEqual([clean, 3, expect.stringContaining('drain-blocked')]);
  });

  test.each([
    ['--drain', '', 2, 'needs a dump of the workload cluster too'],
    ['--workload-context prod', '', 2, 'needs a dump of the workload cluster too'],
    ['--workload-file - --workload-context prod', '', 2, 'both named'],
    ['--workload-file examples/fleet.yaml', '', 1, 'kubectl get nodes,pods'],
    ['--workload-file -', WORKLOAD.replace('cpu: 500m', 'cpu: lots'), 1, 'Cannot read Pod ledger-0'],
    ['--workload-file -', asList([nodeOf('a')]), 0, 'no MachineDrainRules'],
    ['--workload-file -', asList([nodeOf('a'), podOn('a', 'web-0')]), 0, 'has no namespaces, daemonsets'],
  ])('%s', async (words, input, code, message) => {
    expect(await onExample(words, {input})).toMatchObject({code, stderr: expect.stringContaining(message)});
  });
});

describe('deletions', () => {
  const stuck = (name, reason, rest = {}) =>
    merge(
      {
        name,
        deleting: true,
        conditions: {Deleting: {status: 'True', reason, message: `about ${name}\u001B[2J`}},
        patch: {metadata: {deletionTimestamp: ago(7200)}},
      },
      rest,
    );
  const timed = {
    patch: {spec: {deletion: {nodeDrainTimeoutSeconds: 10_800}}, status: {deletion: {nodeDrainStartTime: ago(7200)}}},
  };
  const CLEANUP = {annotations: {'pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup': ''}};
  const machines = [
    stuck('a', 'DrainingNode', timed),
    stuck('b', 'WaitingForPreDrainHook', {annotations: {[HOOK]: 'storage'}}),
    stuck('c', 'WaitingForVolumeDetach'),
    stuck('d', 'WaitingForPreTerminateHook', CLEANUP),
    stuck('e', 'WaitingForInfrastructureDeletion'),
    stuck('f', 'DrainingNode', {annotations: {'cluster.x-k8s.io/paused': ''}}),
    {name: 'fresh', deleting: true},
    'well',
  ];
  const input = asList(withMember(settled(machines))('v1beta2'));
  const run = (words, sandbox = new Sandbox()) => sandbox.run(`${words} -f - --now ${NOW}`, {input});

  test('each Machine has its phase, its timeout and ways out that state their cost', async () => {
    const {items} = JSON.parse((await run('deletions -o json')).stdout);
    expect(items.map(({name, phase, overdue, timeoutAt}) => [name, phase, overdue, timeoutAt])).toEqual([
      ['a', 'drain', true, ago(-3600)],
      ['b', 'pre-drain-hook', true, null],
      ['c', 'volumes', true, null],
      ['d', 'etcd', true, null],
      ['e', 'infrastructure', true, null],
      ['f', 'pause', true, null],
      ['fresh', 'unknown', false, null],
    ]);
    expect(items[1].hooks).toEqual([{name: HOOK, owner: 'storage'}]);
    for (const {waysOut} of items) expect(waysOut[0].command ?? 'kubectl describe').toMatch(/^kubectl describe/);
    expect(items[0].waysOut.at(-1)).toMatchObject({
      cost: expect.stringContaining('killed'),
      command: expect.stringContaining('exclude-node-draining'),
    });
  });

  test("the controller's words cannot drive the terminal, and --drain names the Pod and the budget", async () => {
    const sandbox = new Sandbox();
    const file = sandbox.write('workload.json', asList(workloadWith(['a'], BLOCKING)));
    const {stdout} = await run(`deletions node/node-a --workload-file ${file}`, sandbox);
    expect(stdout).toMatch(
      /a +md\/web +2h +drain +60m\n[^]*about a\\u001b[^]*apps\/ledger keeps apps\/ledger-0[^]*Relax the budget apps\/ledger/,
    );
  });

  test.each([
    ['--older-than 1h', 3],
    ['--older-than 1d', 0],
    ['machine/well', 0],
    ['-n elsewhere', 3],
    ['--older-than soon', 2],
    ['--watch', 2],
  ])('%s --fail-on any exits %i', async (words, code) => {
    expect((await run(`deletions ${words} --fail-on any`)).code).toBe(code);
  });

  test('explain reports every stalled phase with its age, and the overview names a Machine', async () => {
    const [{findings}] = JSON.parse((await run('explain web -o json')).stdout).items;
    const held = findings.filter(({code}) => code === 'deletion-held');
    expect(held.map(({message}) => /^(\w) has been deleting for 2h, and is held up by/.exec(message)?.[1])).toEqual([
      ...'abcdef',
    ]);
    expect((await run('explain')).stdout).toContain('a, b, c, d and 2 more held up');
    expect((await run('explain --no-headers')).stdout).toContain('deletion-held(a+5)');
  });
});
