import {execFileSync} from 'node:child_process';
import {mkdirSync, readdirSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from '@jest/globals';
import {dump} from 'js-yaml';
import {asList, merge, settled, together} from '../support/builders.js';
import {manifestOf} from '../support/changes.js';
import {programs} from '../support/programs.js';
import {configMap} from '../support/repository.js';
import {Sandbox} from '../support/sandbox.js';

const live = together(settled(['a', 'b', 'z']), settled(['y'], {name: 'db'}))('v1beta2');
const [web, db] = live.filter(({kind}) => kind === 'MachineDeployment').map((one) => manifestOf(one));
const FILES = {
  'base/web.yaml': dump(web),
  'base/kustomization.yaml': 'resources: [web.yaml]',
  'clusters/prod/kustomization.yaml': 'resources: [../../base, db.yaml]',
  'clusters/prod/db.yaml': dump(db),
  'plain/web.yaml': dump(web),
  'plain/db.yaml': dump(db),
  'plain/values.yaml': 'size: small',
  'plain/sealed.yaml': 'apiVersion: ENC[AES256_GCM,data:a]\nkind: ENC[AES256_GCM,data:b]\nsops: {}',
};
const LOWER = dump(merge(web, {spec: {replicas: 2}}));

/** A repository with those files committed, and these changes in its working tree. A null deletes. */
function repository(changes) {
  const sandbox = new Sandbox();
  const git = (...words) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...words], {
      cwd: join(sandbox.home, 'repo'),
      env: sandbox.env,
      encoding: 'utf8',
    });
  for (const [name, content] of Object.entries(FILES)) sandbox.write(`repo/${name}`, content);
  for (const words of ['init -q', 'add .', 'commit -qm first']) git(...words.split(' '));
  for (const [name, content] of Object.entries(changes)) {
    if (content === null) rmSync(join(sandbox.home, 'repo', name), {recursive: true});
    else sandbox.write(`repo/${name}`, content);
  }
  for (const folder of ['bin', 'tmp']) mkdirSync(join(sandbox.home, folder));
  symlinkSync(programs.kubectl, join(sandbox.home, 'bin/kubectl'));
  const base = sandbox.write('dump.json', asList(live));
  const run = (words, folder = '') =>
    sandbox.run(
      `diff ${words} ${words.includes('--local') ? '' : `--base ${base}`} --capi-version v1.13.4 --fail-on deletes`,
      {cwd: join(sandbox.home, 'repo', folder), env: {TMPDIR: join(sandbox.home, 'tmp')}},
    );
  return {run, git, leftOver: () => readdirSync(join(sandbox.home, 'tmp'))};
}

describe('--since', () => {
  test.each([
    ['nothing', '-f plain', {}, 0, /^No Machine would/],
    ['an edited file', '-f plain/web.yaml', {'plain/web.yaml': LOWER}, 3, /^md\/web +3 -> 2 +deletes a /m],
    ['a deleted file', '-f plain/db.yaml', {'plain/db.yaml': null}, 3, /^md\/db +1 -> 0/m],
    ['a file that left its folder', '-f plain', {'plain/db.yaml': null}, 3, /^md\/db +1 -> 0/m],
    [
      'a file that only moved',
      '-f plain -R',
      {'plain/db.yaml': null, 'plain/more/db.yaml': dump(db)},
      0,
      /^No Machine would/,
    ],
    [
      'a new folder',
      '-f fresh',
      {'fresh/gpu.yaml': dump(merge(web, {metadata: {name: 'gpu'}}))},
      0,
      /^md\/gpu +0 -> 3 +is new/m,
    ],
    [
      'a base of a kustomization',
      '-k clusters/prod --local',
      {'base/web.yaml': LOWER},
      3,
      /^md\/web +3 -> 2 +deletes 1 of 3\n/m,
    ],
    ['a deleted kustomization', '-k clusters/prod', {clusters: null}, 3, /4 Machines would be deleted/],
    [
      'a kustomization of which a README is left',
      '-k clusters/prod',
      {clusters: null, 'clusters/prod/README.md': ''},
      3,
      /4 Machines would be deleted/,
    ],
    [
      'an encrypted file',
      '-f plain',
      {'plain/sealed.yaml': 'apiVersion: ENC[x]\nkind: ENC[y]'},
      3,
      /encrypted as a whole[^]*0 unrelated, 1 unknown/,
    ],
    ['the values of a chart', '-f plain', {'plain/values.yaml': 'size: large'}, 3, /Render the chart[^]*1 unknown/],
  ])('sees a change of %s', async (_, words, changes, code, shown) => {
    const {run, git, leftOver} = repository(changes);
    const status = git('status', '--porcelain');
    expect(await run(`${words} --since HEAD`)).toMatchObject({code, stdout: expect.stringMatching(shown)});
    expect([git('status', '--porcelain'), leftOver()]).toEqual([status, []]);
  });

  test('works from a subfolder', async () => {
    expect((await repository({'plain/db.yaml': null}).run('-f . --since HEAD', 'plain')).stdout).toMatch(
      /^md\/db +1 -> 0/m,
    );
  });

  test.each([
    ['-f plain --since nowhere', 'has no revision nowhere'],
    ['-f plain --since=--output=x', 'has no revision --output=x'],
    ['-f plane --since HEAD', 'neither now nor at HEAD'],
    ['-f ../dump.json --since HEAD', 'not in a Git repository'],
  ])('%s is an error', async (words, cause) => {
    expect(await repository({}).run(words)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });
});

test.each([
  ['a chart', {'new/Chart.yaml': 'apiVersion: v2\nname: x'}, 1, 'helm template RELEASE new'],
  ['a ytt template', {'new/x.yaml': 'replicas: #@ data.values.workers'}, 1, 'ytt -f new'],
  ["a chart's template", {'new/x.yaml': '{{- if .Values.on }}\nkind: X\n{{- end }}'}, 1, 'helm template'],
  ['a variable', {'new/web.yaml': dump(merge(web, {spec: {replicas: '${WORKERS}'}}))}, 1, 'flux build kustomization'],
  [
    'an object without a kind',
    {'new/x.yaml': 'apiVersion: cluster.x-k8s.io/v1beta2'},
    1,
    'has no kind or no apiVersion',
  ],
  ['Jsonnet', {'new/x.jsonnet': '{}'}, 3, 'Render or decrypt it'],
  ['git-crypt', {'new/x.yaml': '\0GITCRYPT\0'}, 3, 'is encrypted'],
  [
    'a misspelt API group',
    {'new/x.yaml': dump({...db, apiVersion: 'cluster.x-k8s.oi/v1beta2'})},
    3,
    'Check its kind and apiVersion',
  ],
  [
    "kind's configuration",
    {'new/kind.yaml': 'apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster'},
    0,
    'No Machine would',
  ],
  [
    "other tools' configurations",
    {
      'new/Taskfile.yml': 'version: 3',
      'new/tool.yaml': 'apiVersion: v1\nitems2: []',
      'new/.github/ci.yaml': 'on: push',
    },
    0,
    'No Machine would',
  ],
  [
    'a script with a variable',
    {'new/x.yaml': dump({...configMap('x', 'fleet', {run: 'echo ${HOME}'})})},
    0,
    'No Machine would',
  ],
])('a folder with %s', async (_, files, code, text) => {
  const result = await repository({'new/web.yaml': dump(web), ...files}).run('-f new');
  expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringContaining(text)]);
  expect(result.stderr).not.toContain('cut off');
});

test.each([
  ['a manifest', {'clusters/prod/db.yaml': 'kind: Secret\nstringData: {password: opensesame}'}],
  ['a patch', {'clusters/prod/kustomization.yaml': 'resources: [db.yaml]\npatches: [{patch: "password: opensesame"}]'}],
  ['a generator', {'clusters/prod/kustomization.yaml': 'secretGenerator: [{name: x, literals: [opensesame]}]'}],
])("kustomize's error about %s is not repeated", async (_, files) => {
  const {code, stderr} = await repository(files).run('-k clusters/prod');
  expect([code, stderr]).toEqual([1, expect.stringContaining('kubectl kustomize clusters/prod')]);
  expect(stderr).not.toContain('opensesame');
});
