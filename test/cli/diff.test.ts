import {mkdirSync, readFileSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from '@jest/globals';
import {dump, loadAll} from 'js-yaml';
import {diffMarkdown} from '../../src/output/diff-markdown.js';
import {merge, settled, together} from '../support/builders.js';
import {manifestOf, objectOf, outcomes, plannedChange} from '../support/changes.js';
import {programs} from '../support/programs.js';
import {ROOT, Sandbox} from '../support/sandbox.js';

const BASE = `--base ${ROOT}examples/fleet.yaml --now 2026-06-01T12:00:00Z`;
const CHANGE = `${ROOT}examples/change.yaml`;
const [lower, upgrade, added] = loadAll(readFileSync(CHANGE, 'utf8'));
const unrelated = {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'settings'}};
const asYaml = (manifests) => manifests.map((one) => `---\n${dump(one, {skipInvalid: true})}`).join('');
const run = (manifests, flags = '') => new Sandbox().run(`diff -f - ${BASE} ${flags}`, {input: asYaml(manifests)});

test('the sum, and then one line for each group', async () => {
  const {code, stdout, stderr} = await run([lower, upgrade, added, unrelated]);
  expect(code).toBe(0);
  expect(
    stdout
      .split('\n')
      .slice(0, 5)
      .map((line) => line.split(/ {2,}/)),
  ).toEqual([
    ['1 Machine would be deleted, and 5 replaced.'],
    [''],
    ['kcp/prod-cp', '5 -> 5', 'replaces all 5, one at a time: version v1.34.1 -> v1.35.0'],
    ['md/prod-web', '5 -> 4', 'deletes prod-web-7kq4p-pvk3s (marked)'],
    ['md/prod-gpu', '0 -> 2', 'is new, and deletes nothing'],
  ]);
  expect(stdout + stderr).not.toContain('[merged-locally]');
  expect((await run([lower], '-o wide')).stderr).toContain('[merged-locally]');
});

test.each([
  ['--fail-on deletes', [lower], 3],
  ['--fail-on deletes', [upgrade, added], 0],
  ['--fail-on replaces', [upgrade], 3],
  ['--fail-on replaces', [added], 0],
  ['--fail-on warning', [upgrade], 3],
  ['--fail-on error', [lower], 0],
  ['--expect marked', [lower], 0],
  ['--expect marked', [merge(lower, {spec: {replicas: 3}})], 3],
  ['--expect prod-web-7kq4p-c7r9m', [lower], 3],
  ['--max-deletions 1', [lower, upgrade], 0],
  ['--max-deletions 0', [lower], 3],
  ['--fail-on deletes', [unrelated], 3],
  ['--fail-on deletes', [], 3],
  ['--fail-on deletes --allow-empty', [unrelated], 0],
  ['--fail-on deletes', [merge(lower, {metadata: {namespace: 'feet'}})], 3],
  ['', [unrelated], 0],
])('the gate "%s" (%#)', async (flags, manifests, code) => {
  expect((await run(manifests, flags)).code).toBe(code);
});

test.each(['table', 'wide', 'name', 'markdown', 'table --no-headers'])(
  '-o %s counts the three classes',
  async (format) => {
    const {stdout, stderr} = await run([lower, unrelated, merge(upgrade, {spec: {unheardOf: true}})], `-o ${format}`);
    expect(stdout + stderr).toContain('Changed objects: 1 judged, 1 unrelated, 1 unknown.');
    expect(/unrelated +ConfigMap +fleet +settings/.test(stdout)).toBe(format === 'wide');
  },
);

test('--drain forecasts the Machines that go', async () => {
  const {items} = await new Sandbox().json(`diff -f - ${BASE} --workload-file ${ROOT}examples/workload.yaml`, {
    input: asYaml([merge(lower, {spec: {replicas: 3}})]),
  });
  const explained = await new Sandbox().plan(
    `explain md/prod-web --replicas 3 ${BASE.replace('--base', '-f')} --workload-file ${ROOT}examples/workload.yaml`,
  );
  expect(items[0].machines[0].drain.verdict).toBe('blocked');
  expect(items[0].machines).toEqual(explained.machines);
});

describe('manifests come from', () => {
  const EXPECTED = ['prod-web 5->4 delete:prod-web-7kq4p-pvk3s'];
  const homeless = merge(lower, {metadata: {namespace: undefined}});

  test('a folder and its subfolders, in any encoding', async () => {
    const sandbox = new Sandbox();
    sandbox.write('git/a.json', unrelated);
    const text = `\uFEFF---\n# Source: chart/empty.yaml\n${asYaml([homeless])}`.replaceAll('\n', '\r\n');
    sandbox.write('git/prod/web.yml', Buffer.from(text, 'utf16le'));
    expect(outcomes(await sandbox.json(`diff -f git -R ${BASE}`))).toEqual(EXPECTED);
    expect((await sandbox.run(`diff -f git ${BASE}`)).stdout).toContain('git/prod were not read. Add -R');
  });

  test('a kustomization, which -f does not take for plain files', async () => {
    const sandbox = new Sandbox();
    mkdirSync(join(sandbox.home, 'bin'));
    symlinkSync(programs.kubectl, join(sandbox.home, 'bin/kubectl'));
    sandbox.write('prod/web.yaml', asYaml([merge(homeless, {spec: {replicas: 5}})]));
    const patches = [
      {target: {name: 'prod-web'}, patch: JSON.stringify([{op: 'replace', path: '/spec/replicas', value: 4}])},
    ];
    sandbox.write('prod/kustomization.yaml', {namespace: 'fleet', resources: ['web.yaml'], patches});
    expect(outcomes(await sandbox.json(`diff -k prod ${BASE}`))).toEqual(EXPECTED);
    expect(await sandbox.run(`diff -f prod ${BASE}`)).toMatchObject({code: 1, stderr: expect.stringContaining('-k')});
  });
});

test.each([
  [`diff ${BASE}`, 2, 'either -f or -k'],
  ['diff -f - --base -', 2, 'Only one input'],
  ['diff -f - --since HEAD', 2, 'no earlier state of standard input'],
  ['diff -f a --since HEAD --previous b', 2, 'Leave one out'],
  ['diff -f a --local', 2, '--since or --previous'],
  ['diff -f a --previous b --local --expect marked', 2, 'knows no Machines'],
  [`diff -f missing.yaml ${BASE}`, 1, 'Cannot read missing.yaml'],
  [`explain -f ${CHANGE}`, 1, 'diff -f MANIFEST'],
  [`explain -f ${CHANGE} -f ${ROOT}examples/fleet.yaml`, 1, 'diff -f MANIFEST'],
])('%s is refused', async (words, code, text) => {
  expect(await new Sandbox().run(words)).toMatchObject({code, stdout: '', stderr: expect.stringContaining(text)});
});

describe('the comment for a pull request', () => {
  test('has the verdict first, and the details folded', async () => {
    const {stdout} = await run([lower, upgrade], '-o markdown');
    expect(stdout).toMatch(
      /^### 1 Machine would be deleted, and 5 replaced\.\n\nChanged objects: 2 judged, 0 unrelated, 0 unknown\.\n\n\| Group /,
    );
    expect(stdout).toMatch(/<details><summary>[^\n]*md\/prod-web[^]*`prod-web-7kq4p-pvk3s`[^]*<\/details>/);
  });

  test('keeps foreign text inside code spans', () => {
    const hostile = '` @team <img src=x> [a](https://x.test) #1 | \n# hi';
    const build = settled([{name: 'a', node: hostile}, 'b'], {name: hostile});
    const objects = build('v1beta2');
    const manifest = manifestOf(objectOf(objects, 'MachineDeployment'), {spec: {template: {spec: {version: hostile}}}});
    const comment = diffMarkdown(plannedChange(objects, [manifest]));
    expect(comment).toContain('x.test');
    const outside = comment.replace(/`[^`\n]*`/g, '').replace(/<code>[\w./?-]*<\/code>|<\/?(details|summary)>/g, '');
    expect(outside).not.toMatch(/[`@<[]|x\.test|#1|# hi/);
  });

  test("stays within GitHub's limit, and says that it was cut", () => {
    const names = Array.from({length: 300}, (_, index) => `group-${'x'.repeat(40)}-${index}`);
    const objects = together(...names.map((name) => settled([`${name}-a`, `${name}-b`], {name})))('v1beta2');
    const manifests = objects
      .filter(({kind}) => kind === 'MachineDeployment')
      .map((one) => manifestOf(one, {spec: {replicas: 1}}));
    const comment = diffMarkdown(plannedChange(objects, manifests));
    expect(Buffer.byteLength(comment)).toBeLessThan(65_536);
    expect(comment).toMatch(/^### 300 Machines would be deleted\.[^]*was cut short/);
  });
});
