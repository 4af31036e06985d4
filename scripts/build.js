// Bundles the plugin into dist/. Unbundled, importing the dependencies alone takes ten times kubectl's whole run.
import {execFileSync} from 'node:child_process';
import {mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {build} from 'esbuild';
import {minify} from 'terser';
import {BUNDLE_OPTIONS, FULL_BUNDLE_OPTIONS, noDebugLog, ROOT, stubs, trimClientNode} from './bundling.js';
import {noticesFor} from './notices.js';

/** Built for a browser, so any use of a Node.js module fails here. terser makes it 5 KB smaller than esbuild does. */
async function buildLibrary() {
  const {outputFiles} = await build({
    absWorkingDir: ROOT,
    entryPoints: {diff: 'src/library/diff.ts', explain: 'src/library/explain.ts'},
    splitting: true,
    chunkNames: 'rules',
    outdir: 'dist',
    bundle: true,
    format: 'esm',
    platform: 'browser',
    target: 'es2023',
    minifySyntax: BUNDLE_OPTIONS.minify,
    logLevel: 'warning',
    write: false,
  });

  // No Kubernetes object or option has a field that is named like a test. Those that a document has keep their names.
  const printed = ['plan-list', 'diff', 'upcoming-list'].flatMap((name) =>
    readFileSync(join(ROOT, `schemas/${name}.schema.json`), 'utf8').match(/\w+/g),
  );
  const mangle = {
    properties: {
      regex: /^(is|has|may|why|awaits|compares|counts|keeps|needs|reads|reports|spares|takes|updates|waits)[A-Z]/,
      reserved: printed,
    },
  };
  const options = {module: true, ecma: 2020, compress: {passes: 2}, mangle, nameCache: {}};
  // In turn, so that they share one table of short names.
  for (const {path, text} of outputFiles)
    writeFileSync(path, BUNDLE_OPTIONS.minify ? (await minify(text, options)).code : text);
  // Built as a third entry point, it would split the other two into further chunks.
  const main = "export {diff, diffManifests} from './diff.js';\nexport * from './explain.js';\n";
  writeFileSync(join(ROOT, 'dist/library.js'), main);
}

const entryPoints = ['src/main.ts'];

/** Everything but the TUI, as a function that V8 can cache. */
async function buildQuick() {
  const {
    outputFiles: [{path, text}],
  } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints,
    outfile: 'dist/quick.cjs',
    format: 'cjs',
    supported: {'dynamic-import': false},
    plugins: [...BUNDLE_OPTIONS.plugins, stubs('commands', {'../../tui/run.js': 'export const runTui = undefined;'})],
    write: false,
  });
  // esbuild leaves patterns as they are, and one character outside ASCII doubles the text that every start has to load.
  const ascii = text.replaceAll(/[^\0-~]/g, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`);
  writeFileSync(path, `(function (module, require, __filename, __dirname) {${ascii}\n})`);
}

mkdirSync(join(ROOT, 'dist'), {recursive: true});

const [{metafile}] = await Promise.all([
  build({...FULL_BUNDLE_OPTIONS, entryPoints, outfile: 'dist/main.js'}),
  buildQuick(),
  buildLibrary(),
  build({
    ...FULL_BUNDLE_OPTIONS,
    entryPoints: ['src/library/live.ts'],
    outfile: 'dist/live.js',
    plugins: [trimClientNode, noDebugLog],
  }),
]);

writeFileSync(join(ROOT, 'dist/THIRD-PARTY-NOTICES.txt'), noticesFor(metafile));
execFileSync(process.execPath, ['scripts/warm-up.js'], {cwd: ROOT, stdio: 'pipe'});
