/** Input past a limit is refused before it can use up a small allowance of memory and CPU. */
import {expect, test} from '@jest/globals';
import {PLUGIN, Sandbox} from '../support/sandbox.js';

const ALIASES = [
  'a0: &a0 [x, x]',
  ...Array.from({length: 60}, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`),
].join('\n');

test.each([
  ['an endless stream', 'yes "# padding" |', 'limit of 400 MiB'],
  ['50 million open brackets', "head -c 50000000 /dev/zero | tr '\\0' '[' |", 'more than 100 levels'],
  ['aliases that double 60 times', 'cat aliases.yaml |', 'aliases'],
])('%s', async (_, source, cause) => {
  const sandbox = new Sandbox();
  sandbox.write('aliases.yaml', ALIASES);
  const capped = `ulimit -t 20; ${source} NODE_OPTIONS=--max-old-space-size=128 "$0" explain -f -`;
  expect(await sandbox.exec('/bin/sh', ['-c', capped, PLUGIN])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(new RegExp(`^error: .*${cause}.*\\n {2}\\S`)),
  });
});
