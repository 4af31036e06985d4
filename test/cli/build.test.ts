import {expect, test} from '@jest/globals';
import {readFileSync} from 'node:fs';
import {build} from 'esbuild';
import {stubs} from '../../scripts/bundling.js';
import {ROOT} from '../support/sandbox.js';

test('a stub that matches nothing fails the build', async () => {
  const plugins = [stubs('util', {'./moved.js': ''})];
  const options = {
    entryPoints: [`${ROOT}src/util/equality.ts`],
    bundle: true,
    write: false,
    logLevel: 'silent',
    plugins,
  };
  await expect(build(options)).rejects.toThrow('The stub for ./moved.js matches no import');
});

test.each(['string-width', 'wrap-ansi'])('the bundle has one version of %s', (name) => {
  const notices = readFileSync(`${ROOT}dist/THIRD-PARTY-NOTICES.txt`, 'utf8');
  expect(notices.match(new RegExp(`^${name} \\d`, 'gm'))).toHaveLength(1);
});
