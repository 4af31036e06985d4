// Bundles the plugin into dist/. Unbundled, importing the dependencies alone takes ten times kubectl's whole run.
import {execFileSync} from 'node:child_process';
import {rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {build} from 'esbuild';
import {BUNDLE_OPTIONS, ESM_BANNER, ROOT, stubs} from './bundling.js';
import {noticesFor} from './notices.js';

const options = {...BUNDLE_OPTIONS, entryPoints: ['src/main.ts']};

rmSync(join(ROOT, 'dist'), {recursive: true, force: true});
const [{metafile}] = await Promise.all([
  // Everything. Ink's top-level await needs an ES module.
  build({...options, outfile: 'dist/main.js', format: 'esm', banner: {js: ESM_BANNER}, metafile: true}),
  // Everything but the TUI, as a script that V8 can cache.
  build({
    ...options,
    outfile: 'dist/quick.cjs',
    format: 'cjs',
    supported: {'dynamic-import': false},
    plugins: [...options.plugins, stubs('commands', {'../tui/run.js': 'export const runTui = undefined;'})],
  }),
]);

writeFileSync(join(ROOT, 'dist/THIRD-PARTY-NOTICES.txt'), noticesFor(metafile));
execFileSync(process.execPath, ['scripts/warm-up.js'], {cwd: ROOT, stdio: 'pipe'});
