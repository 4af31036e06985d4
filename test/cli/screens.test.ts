/** What every screen owes a reader: it fits, it leads with the answer, and it says a thing once. */

import {readFileSync} from 'node:fs';
import {expect, test} from '@jest/globals';

import {asList, merge, settled} from '../support/builders.js';
import {ROOT, Sandbox} from '../support/sandbox.js';

const NOW = '--now 2026-06-01T12:00:00Z';
const FLEET = `-f examples/fleet.yaml ${NOW}`;
const WORKLOAD = '--workload-file examples/workload.yaml';
const DIFF = `diff -f examples/change.yaml --base examples/fleet.yaml ${NOW}`;

const manifest = JSON.parse(readFileSync(`${ROOT}oclif.manifest.json`, 'utf8'));

const run = (words, COLUMNS = '', input?) => new Sandbox().run(words, {cwd: ROOT, env: {COLUMNS}, input});
const longerThan = (width, text) => text.split('\n').filter((line) => line.length > width);
const timesIn = (text, part) => text.split(part).length - 1;

test.each([
  `explain ${FLEET}`,
  `explain kcp/prod-cp ${FLEET}`,
  `explain md/prod-batch ${FLEET}`,
  `explain md/prod-web ${FLEET} ${WORKLOAD}`,
  `marks ${FLEET}`,
  `upcoming ${FLEET}`,
  `${DIFF} ${WORKLOAD}`,
])('%s fits 100 columns', async (words) => {
  const {code, stdout, stderr} = await run(words);
  expect([code, longerThan(100, stdout + stderr)]).toEqual([0, []]);
});

test.each([
  [`explain md/prod-batch ${FLEET}`, /^1 Machine would be deleted/],
  [DIFF, /^1 Machine would be deleted, and 5 replaced/],
  [`explain ${FLEET}`, /^NAMESPACE +GROUP +NEXT TO GO/],
])('%s leads with the answer', async (words, start) => {
  expect((await run(words)).stdout).toMatch(start);
});

test('a finding that has no bearing on a change is counted, and -o wide shows it', async () => {
  const [short, wide] = await Promise.all([run(DIFF), run(`${DIFF} -o wide`)]);
  expect(short.stdout).toMatch(/There are \d more findings, which -o wide shows/);
  expect([short, wide].map(({stdout}) => stdout.includes('[mark-is-label]'))).toEqual([false, true]);
});

test.each(['explain md/web', 'deletions'])('%s names a hook once for all the Machines that it holds', async (words) => {
  const hook = 'pre-drain.delete.hook.machine.cluster.x-k8s.io/backup';
  const held = {metadata: {annotations: {[hook]: ''}, deletionTimestamp: '2026-06-01T09:00:00Z'}};
  const objects = settled(['one', 'two', 'three'])('v1beta2').map((one) =>
    one.kind === 'Machine' ? merge(one, held) : one,
  );
  const {stdout} = await run(`${words} -f - ${NOW}`, '10000', asList(objects));
  const prose = stdout.split('\n').filter((line) => !line.includes('kubectl '));
  expect(timesIn(prose.join('\n'), hook)).toBeLessThanOrEqual(1);
  expect(prose.join('\n')).toContain('backup');
});

test.each(Object.keys(manifest.commands).filter((name) => name !== 'options'))(
  '%s --help fits 80 lines of 80 columns',
  async (command) => {
    const {stdout} = await run(`${command} --help`, '80');
    expect(stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(80);
    expect(stdout.includes('--certificate-authority')).toBe(false);
  },
);

test('options lists the connection flags', async () => {
  expect((await run('options')).stdout).toMatch(/--certificate-authority[^]*--context[^]*--kubeconfig/);
});
