/** The built plugin, on dumps. */
import {describe, expect, test} from '@jest/globals';
import {load} from 'js-yaml';
import {asList, deployment, machinePool, MARK, NOW, settled} from '../support/builders.js';
import {capturePath} from '../support/data.js';
import {fates} from '../support/planning.js';
import {describeTerminal, programs} from '../support/programs.js';
import {PLUGIN, Sandbox} from '../support/sandbox.js';
import {inTerminal} from '../support/terminal.js';

const web = settled(['a', {name: 'b', marked: true, zone: 'x'}, {name: 'c', node: null}]);
const rollout = deployment([{template: 'v1', machines: ['a', 'b']}, {machines: [{name: 'c', node: null}]}], {
  replicas: 2,
});

function run(words, build = web) {
  return new Sandbox().run(`${words} -f - --now ${NOW} --capi-version v1.13.4`, {input: asList(build('v1beta2'))});
}

describe('output', () => {
  test('the JSON that scripts depend on', async () => {
    expect(JSON.parse((await run('explain md/web -o json')).stdout)).toMatchObject({
      apiVersion: 'capi-scaledown/v1',
      kind: 'PlanList',
      items: [
        {
          target: {kind: 'MachineDeployment', namespace: 'fleet', name: 'web'},
          cluster: 'prod',
          rules: {version: 'v1.13.4', range: null, source: 'flag'},
          policy: 'Random',
          replicas: {current: 3, desired: 2, owner: {kind: 'MachineDeployment', name: 'web', writable: true}},
          certainty: 'exact',
          machines: [
            {
              name: 'b',
              node: 'node-b',
              machineSet: 'web-0',
              failureDomain: 'x',
              createdAt: '2026-04-13T00:00:00Z',
              marked: true,
              rank: 1,
              fate: 'delete',
              reason: 'marked',
              explanation: 'marked',
            },
            {name: 'c', node: null, failureDomain: null, marked: false, rank: 2, fate: 'keep', reason: 'unhealthy'},
            {name: 'a', rank: 3, fate: 'keep', reason: 'name-order'},
          ],
          findings: [],
        },
      ],
    });
  });

  test('YAML says the same', async () => {
    expect(load((await run('explain -o yaml')).stdout)).toEqual(JSON.parse((await run('explain -o json')).stdout));
  });

  test('the table, with no colour in a pipe', async () => {
    const {stdout, stderr} = await run('explain md/web');
    expect(stdout.split('\n').slice(0, 8)).toEqual([
      '1 Machine would be deleted. The prediction is exact.',
      'Health checks were not read.',
      'MachineDeployment fleet/web: 3 -> 2 replicas, policy Random, Cluster API v1.13.4',
      '',
      'RANK  MACHINE  FATE    ZONE  AGE  WHY',
      '1     b        delete  x     49d  marked',
      '2     c        keep    -     48d  unhealthy: has no Node yet',
      '3     a        keep    -     50d  healthy; the Random policy picks by name',
    ]);
    expect(stdout).toContain('Failure domains: x 1 -> 0, (none) 2 -> 2');
    expect(stderr).toBe('');
  });

  test('wide adds the Node, and one Machine is pointed out', async () => {
    const {stdout} = await run('explain node/node-a -o wide');
    expect(stdout).toMatch(/^> +3 +a +keep +web-0 +node-a /m);
    expect(stdout).toContain('a ranks 3 of 3 and stays. Ahead of it: b (marked) and c (unhealthy).');
  });

  test('--no-headers leaves only rows on stdout', async () => {
    const {stdout, stderr} = await run('explain md/web --no-headers', rollout);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => line.split(/ +/)[2]),
    ).toEqual(['delete', 'later', 'keep']);
    expect(stderr).toContain('rollout-in-progress');
  });

  test('the overview has a row for each group', async () => {
    expect((await run('explain -A')).stdout).toMatch(
      /^NAMESPACE +GROUP +NEXT TO GO +IF SCALED .*\nfleet +md\/web +b +3 -> 2 +exact +-\n$/,
    );
    expect((await run('explain -A --no-headers')).stdout).toMatch(
      /^fleet +md\/web +prod +3->2 +Random +exact +1 +b +-\n$/,
    );
  });

  test('-o name prints who goes, and warns unless that is exact', async () => {
    expect(await run('explain md/web -o name')).toEqual({code: 0, stdout: 'machine.cluster.x-k8s.io/b\n', stderr: ''});
    expect(await run('explain md/web -o name', rollout)).toMatchObject({
      stdout: 'machine.cluster.x-k8s.io/a\n',
      stderr: expect.stringContaining('not exact'),
    });
  });

  test('a reader that stops early is no error', async () => {
    const sandbox = new Sandbox();
    sandbox.write(
      'big.json',
      asList(settled(Array.from({length: 2000}, (_, index) => ({name: `m${index}`, age: 60})))('v1beta2')),
    );
    expect(await sandbox.exec('/bin/sh', ['-c', '"$0" explain md/web -f big.json -o json | head -1', PLUGIN])).toEqual({
      code: 0,
      stdout: '{\n',
      stderr: '',
    });
  });

  test('with -f no kubeconfig is read', async () => {
    const sandbox = new Sandbox();
    sandbox.write('.kube/config', 'not: [yaml');
    const plan = await sandbox.plan(`explain prod-web -f ${capturePath('troubled-v1beta2')}`);
    expect(fates(plan)).toMatchObject({'prod-web-4pskk-8cc8v': 'deleting', 'prod-web-4pskk-v7hxl': 'delete'});
  });
});

describe('text from a cluster stays text', () => {
  const hostile = "x\u001B]0;title\u0007\u009B2J\u202E\r\n'; touch pwned; '$(touch pwned)";
  const fleet = settled([
    {name: hostile, node: hostile, zone: hostile, labels: {[MARK]: ''}},
    {name: 'b', deleting: true, annotations: {'pre-drain.delete.hook.machine.cluster.x-k8s.io/x': hostile}},
  ]);

  test.each([
    'md/web -o wide',
    'md/web -o json',
    'md/web -o yaml',
    'md/web -o name',
    '-A',
    'machine/x',
    'md/web --expect b',
  ])('in explain %s', async (words) => {
    const {stdout, stderr} = await run(`explain ${words}${words.includes('/') ? ' --replicas 0' : ''}`, fleet);
    expect(stdout + stderr).toMatch(/\w/);
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202E]/u);
  });

  test('and comes back whole from JSON and YAML', async () => {
    for (const format of ['json', 'yaml']) {
      expect(load((await run(`explain md/web -o ${format}`, fleet)).stdout).items[0].machines[1].name).toBe(hostile);
    }
  });

  test('and does not run when a suggestion is pasted', async () => {
    const sandbox = new Sandbox();
    sandbox.write('bin/kubectl', '#!/bin/sh\necho "$#"\n', 0o755);
    const fix = /Fix: (kubectl label.*)/.exec((await run('explain md/web', fleet)).stdout)[1];
    expect((await sandbox.exec('/bin/sh', ['-c', `${fix}; ls`])).stdout).toBe('5\n6\nbin\n');
  });
});

describe('exit codes', () => {
  test.each([
    [0, 'explain md/web --expect marked'],
    [0, 'explain md/web --replicas 1 --expect c,machine.cluster.x-k8s.io/b'],
    [3, 'explain md/web --replicas 1 --expect marked'],
    [3, 'explain md/web --replicas 3 --expect marked'],
    [3, 'explain md/web --expect b,nobody'],
    [0, 'explain md/web --replicas 3'],
    [3, 'explain md/web --replicas 3 --fail-on warning'],
    [0, 'explain md/web --replicas 3 --fail-on error'],
    [1, 'explain md/wbe'],
    [1, 'explain md/web -n other'],
    [1, 'explain --capi-cluster prdo'],
    [2, 'explain md/web --replicas -1'],
    [2, 'explain md/web --replicas 1.5'],
    [2, 'explain --replicas 1'],
    [2, 'explain md/web --expect='],
    [2, 'explain md/web --policy largest'],
    [2, 'explain md/web -o xml'],
    [2, 'explain md/web --replica 1'],
    [2, 'explain md/web --request-timeout soon'],
    [2, 'explain pod/web'],
    [2, 'explian md/web'],
  ])('%i for %s', async (code, words) => {
    const result = await run(words);
    expect(result.code).toBe(code);
    expect(result.stderr).toMatch(code === 0 ? /^$/ : /^error: .+\n {2}\S.+\n$/);
    expect(result.stderr).not.toMatch(/Unexpected|Parsing/);
  });

  test('a provider never meets an expectation, and has no policy', async () => {
    expect((await run('explain mp/pool --expect marked', machinePool([]))).code).toBe(3);
    expect((await run('explain mp/pool --policy Oldest', machinePool([]))).code).toBe(2);
  });
});

describe('arguments, as kubectl takes them', () => {
  test.each([
    '-n fleet -o name explain md/web',
    'md/web -oname -nfleet',
    'explain md web -o=name -n=other --namespace fleet',
    '--insecure-skip-tls-verify=false -v=2 --as-group a --as-group b explain --output name web',
    'explain -A=true -o name -- md/web',
  ])('%s', async (words) => {
    const {stdout} = await new Sandbox().run(`-f - ${words}`, {input: asList(web('v1beta2'))});
    expect(stdout).toBe('machine.cluster.x-k8s.io/b\n');
  });

  test.each(['--help', '-h', 'help', 'help explain', 'explain -h'])('%s says kubectl capi-scaledown', async (words) => {
    const {code, stdout} = await new Sandbox().run(words);
    expect([code, stdout]).toEqual([0, expect.stringContaining(words.includes('explain') ? 'EXAMPLES' : 'COMMANDS')]);
    expect(stdout).toContain('$ kubectl capi-scaledown');
  });

  test("a wrong value points to its command's help", async () => {
    expect((await new Sandbox().run('remove a --allow everything')).stderr).toContain('capi-scaledown remove --help');
  });

  test.each(['version', '--version', '--context x version'])('%s', async (words) => {
    expect((await new Sandbox().run(words)).stdout).toMatch(/^kubectl-capi-scaledown v\d+\.\d+\.\d+ /);
  });
});

describeTerminal('on a terminal', () => {
  test.each([
    [{}, true],
    [{NO_COLOR: '1'}, false],
  ])('with %j there is colour: %s', (env, hasColour) =>
    inTerminal(
      programs.tmux,
      new Sandbox(),
      `explain prod-web -f ${capturePath('troubled-v1beta2')}`,
      {env},
      async (terminal) => {
        await terminal.waitFor('[exit 0');
        expect(terminal.screen({withColour: true}).includes('\u001B[')).toBe(hasColour);
      },
    ),
  );
});

describe('choosing and limits', () => {
  const racks = settled(
    [...'xxxyyy'].map((rack, index) => ({name: `m${index}`, labels: {rack, tier: index < 2 ? 'gold' : 'tin'}})),
  );
  const ask = (words) =>
    new Sandbox().run(`explain md/web -f - --capi-version v1.13.4 ${words}`, {input: asList(racks('v1beta2'))});

  test('-L shows that the plain cut would empty a rack', async () => {
    expect((await ask('--replicas 3 -L rack')).stdout).toMatch(/RACK[^]*m0 +delete +x [^]*By rack: x 3 -> 0, y 3/);
  });

  test('a preview of a choice offers remove, and never a plain scale', async () => {
    const {stdout} = await ask('--replicas 4 --balance-by rack --keep-selector tier=gold');
    expect(stdout).toContain('remove machine/m2 machine/m3 --replicas 4');
    expect(stdout).not.toContain('kubectl scale');
  });

  test.each([
    [2, 3],
    [3, 0],
  ])('--max-deletions %i exits %i for three', async (limit, code) => {
    expect((await ask(`--replicas 3 --max-deletions ${limit}`)).code).toBe(code);
  });
});
