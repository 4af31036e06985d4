import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {runInNewContext} from 'node:vm';
import {gzipSync} from 'node:zlib';
import {expect, test} from '@jest/globals';
import {buildSync} from 'esbuild';
import {CORE_SCHEMA, loadAll} from 'js-yaml';
import {diff, explain, forecast, InputError} from '../../dist/library.js';
import {ROOT, Sandbox} from '../support/sandbox.js';
import {checked} from '../support/schemas.js';

const read = (name) =>
  loadAll(readFileSync(`${ROOT}examples/${name}.yaml`, 'utf8'), null, {schema: CORE_SCHEMA}).filter(Boolean);
const [fleet, workload, change] = ['fleet', 'workload', 'change'].map(read);
const now = '2026-06-01T12:00:00Z';
const printed = async (words) => {
  const list = await new Sandbox().json(`${words} --now ${now}`, {cwd: ROOT});
  return JSON.parse(
    // A suggested command cannot name the objects that the library was given.
    JSON.stringify(list)
      .replaceAll(` -f examples/fleet.yaml --now=${now}`, '')
      .replaceAll('examples/workload.yaml', 'the array of workload objects')
      .replaceAll('examples/fleet.yaml', 'the array of objects'),
  );
};
const DRAIN = '--workload-file examples/workload.yaml';

test.each([
  ['explain -f examples/fleet.yaml', () => explain(fleet, {now: new Date(now)})],
  [
    'explain node/ip-10-0-1-17 -f examples/fleet.yaml',
    () => explain([{apiVersion: 'v1', kind: 'List', items: fleet}], {now, target: 'node/ip-10-0-1-17'}),
  ],
  [
    'explain md/prod-web --replicas 1 --policy Oldest --capi-version v1.11 -f examples/fleet.yaml',
    () => explain(fleet, {now, target: 'md/prod-web', replicas: 1, policy: 'Oldest', capiVersion: 'v1.11'}),
  ],
  [
    `explain md/prod-web --replicas 3 -f examples/fleet.yaml ${DRAIN}`,
    () => forecast(fleet, workload, {now, target: 'md/prod-web', replicas: 3}),
  ],
  [`diff -f examples/change.yaml --base examples/fleet.yaml ${DRAIN}`, () => diff(fleet, change, {now, workload})],
])('returns what %s prints', async (words, call) => {
  const before = JSON.stringify([fleet, workload, change]);
  expect(call()).toEqual(await printed(words));
  expect(JSON.stringify([fleet, workload, change])).toBe(before);
});

test.each([
  [() => explain(undefined), 'not an array'],
  [() => explain([{metadata: {name: 'web'}}]), 'has no kind'],
  [() => explain(fleet, {replicas: 2}), 'applies to one group'],
  [() => explain(fleet, {target: 'md/prod-web', replicas: 1.5}), 'The option replicas "1.5"'],
  [() => explain(fleet, {target: 'md/nowhere'}), 'nowhere'],
  [() => explain(fleet, {now: new Date(NaN)}), 'The option now'],
  [() => diff(fleet, change, {capiVersion: 'latest'}), 'The option capiVersion'],
])('bad input throws an InputError with a next step (%#)', (call, message) => {
  expect(call).toThrow(InputError);
  expect(call).toThrow(
    expect.objectContaining({message: expect.stringContaining(message), nextStep: expect.stringMatching(/\w/)}),
  );
});

function bundled(exports) {
  const stdin = {contents: `export ${exports} from 'kubectl-capi-scaledown'`, resolveDir: ROOT};
  return buildSync({stdin, bundle: true, minify: true, write: false, platform: 'browser', globalName: 'library'})
    .outputFiles[0].text;
}

test('without diff it is under 110 KB gzipped, and the very same functions', async () => {
  const sizes = ['explain', 'rules'].map((name) => gzipSync(readFileSync(join(ROOT, `dist/${name}.js`))).length);
  expect(sizes[0] + sizes[1]).toBeLessThan(110_000);
  expect({...(await import('../../dist/explain.js'))}).toEqual({
    explain,
    forecast,
    upcoming: expect.any(Function),
    InputError,
  });
  expect({...(await import('../../dist/diff.js'))}).toEqual({diff, diffManifests: expect.any(Function), InputError});
});

test('it bundles for a browser, and runs with nothing but JavaScript itself', () => {
  const text = bundled('*');
  const input = JSON.stringify({fleet, workload, change, now});
  const calls =
    '[library.forecast(fleet, workload, {now}), library.diff(fleet, change, {now}), Object.keys(library).sort()]';
  expect(
    JSON.parse(runInNewContext(`${text}; {const {fleet, workload, change, now} = ${input}; JSON.stringify(${calls})}`)),
  ).toEqual([
    forecast(fleet, workload, {now}),
    diff(fleet, change, {now}),
    ['InputError', 'diff', 'diffManifests', 'explain', 'forecast', 'upcoming'],
  ]);
});

test('a schema refuses a document that departs from it', () => {
  const list = checked(explain(fleet, {now}));
  list.items[0].machines[0].fate = 'perhaps';
  expect(() => checked(list)).toThrow('/items/0/machines/0/fate');
});
