// Bundles the plugin into dist/. Unbundled, importing the dependencies alone takes ten times kubectl's whole run.
import {rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';

const root = join(dirname(fileURLToPath(import.meta.url)), '..');

// client-node is used for its agents and auth providers only. These stubs rely on its exact version.
const STUBS = {
  './gen/index.js': 'export const createConfiguration = undefined, ServerConfiguration = undefined;',
  'node-fetch': 'export const Headers = undefined;',
};

const trimClientNode = {
  name: 'trim-client-node',
  setup(bundler) {
    bundler.onResolve({filter: /^(\.\/gen\/index\.js|node-fetch)$/}, ({path, importer}) =>
      importer.includes('client-node') ? {path, namespace: 'stub'} : undefined,
    );
    bundler.onLoad({filter: /./, namespace: 'stub'}, ({path}) => ({contents: STUBS[path]}));
  },
};

// The CommonJS dependencies expect these.
const BANNER = `import {createRequire as __createRequire} from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;

rmSync(join(root, 'dist'), {recursive: true, force: true});
await build({
  absWorkingDir: root,
  entryPoints: ['src/main.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minify: true,
  keepNames: true,
  external: ['typescript'],
  banner: {js: BANNER},
  plugins: [trimClientNode],
  logLevel: 'warning',
});
