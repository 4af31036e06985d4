// Runs a development script that is written in TypeScript, so that it can share the tests' helpers.
import {join, parse} from 'node:path';
import {pathToFileURL} from 'node:url';
import {build} from 'esbuild';
import {ROOT} from './bundling.js';

const [entry] = process.argv.splice(2, 1);
// Two folders deep, as the helpers find the project's root from their own place.
const outfile = join(ROOT, '.cache/scripts', `${parse(entry).name}.js`);
await build({
  absWorkingDir: ROOT,
  entryPoints: [entry],
  outfile,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
});
await import(pathToFileURL(outfile).href);
