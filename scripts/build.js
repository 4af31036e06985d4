// Bundles the plugin into dist/. Unbundled, importing the dependencies alone takes ten times kubectl's whole run.
import {execFileSync} from 'node:child_process';
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {build} from 'esbuild';
import {BUNDLE_OPTIONS, FULL_BUNDLE_OPTIONS, ROOT, stubs} from './bundling.js';
import {noticesFor} from './notices.js';

const entryPoints = ['src/main.ts'];

const [{metafile}] = await Promise.all([
  build({...FULL_BUNDLE_OPTIONS, entryPoints, outfile: 'dist/main.js'}),
  // Everything but the TUI, as a script that V8 can cache.
  build({
    ...BUNDLE_OPTIONS,
    entryPoints,
    outfile: 'dist/quick.cjs',
    format: 'cjs',
    supported: {'dynamic-import': false},
    plugins: [...BUNDLE_OPTIONS.plugins, stubs('commands', {'../tui/run.js': 'export const runTui = undefined;'})],
  }),
  // The library. Built for a browser, so any use of a Node.js module fails here.
  build({
    absWorkingDir: ROOT,
    entryPoints: ['src/library/index.ts'],
    outfile: 'dist/library.js',
    bundle: true,
    format: 'esm',
    platform: 'browser',
    target: 'es2023',
    minify: BUNDLE_OPTIONS.minify,
    logLevel: 'warning',
  }),
]);

writeFileSync(join(ROOT, 'dist/THIRD-PARTY-NOTICES.txt'), noticesFor(metafile));
execFileSync(process.execPath, ['scripts/warm-up.js'], {cwd: ROOT, stdio: 'pipe'});
