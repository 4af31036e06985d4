// Bundles the plugin into dist/. Unbundled, importing the dependencies alone takes ten times kubectl's whole run.
import {execFileSync} from 'node:child_process';
import {mkdirSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {build} from 'esbuild';
import {minify} from 'terser';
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
    logLevel: 'warning',
    write: false,
    // terser's names compress better than esbuild's, by 4 KB.
  }).then(async ({outputFiles: [{path, text}]}) => {
    mkdirSync(dirname(path), {recursive: true});
    writeFileSync(path, BUNDLE_OPTIONS.minify ? (await minify(text, {module: true})).code : text);
  }),
]);

writeFileSync(join(ROOT, 'dist/THIRD-PARTY-NOTICES.txt'), noticesFor(metafile));
execFileSync(process.execPath, ['scripts/warm-up.js'], {cwd: ROOT, stdio: 'pipe'});
