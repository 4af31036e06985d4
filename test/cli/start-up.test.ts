/** V8's cache only makes the start quicker. Whatever state it is in, the code in the bundle runs. */
import {cpSync, readFileSync, rmSync, truncateSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from '@jest/globals';
import {ROOT, Sandbox} from '../support/sandbox.js';

const reword = (bundle) =>
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll('The prediction is', 'WOULD BE DELETED'));

test.each([
  ['missing', (bundle) => rmSync(`${bundle}.cache`), 'The prediction is'],
  ['cut short', (bundle) => truncateSync(`${bundle}.cache`, 5000), 'The prediction is'],
  ['from other code of the same length', reword, 'WOULD BE DELETED'],
])('a cache that is %s', async (_, change, text) => {
  const sandbox = new Sandbox();
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(ROOT, name), join(sandbox.home, 'copy', name), {recursive: true});
  change(join(sandbox.home, 'copy/dist/quick.cjs'));
  const words = ['explain', 'md/prod-batch', '-f', join(ROOT, 'examples/fleet.yaml')];
  expect(await sandbox.exec(join(sandbox.home, 'copy/bin/run.js'), words)).toEqual({
    code: 0,
    stdout: expect.stringContaining(text),
    stderr: '',
  });
});
