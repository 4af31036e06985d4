// Bundles the plugin into dist/. Unbundled, importing the dependencies alone takes ten times kubectl's whole run.
import {execFileSync} from 'node:child_process';
import {rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';

const root = join(dirname(fileURLToPath(import.meta.url)), '..');

// client-node is used for its agents and auth providers only. These stubs rely on its exact version.
const STUBS = {
  './gen/index.js': 'export const createConfiguration = undefined, ServerConfiguration = undefined;',
  'node-fetch': 'export const Headers = undefined;',
  // Few users need these two, so they are set up on first use.
  'socks-proxy-agent': `export function SocksProxyAgent(...args) { return new (require('socks-proxy-agent').SocksProxyAgent)(...args); }`,
  'jsonpath-plus': `export const JSONPath = (...args) => require('jsonpath-plus').JSONPath(...args);`,
};

const trimClientNode = {
  name: 'trim-client-node',
  setup(bundler) {
    bundler.onResolve(
      {filter: /^(\.\/gen\/index\.js|node-fetch|socks-proxy-agent|jsonpath-plus)$/},
      ({path, importer}) => (importer.includes('client-node') ? {path, namespace: 'stub'} : undefined),
    );
    bundler.onLoad({filter: /./, namespace: 'stub'}, ({path}) => ({contents: STUBS[path], resolveDir: root}));
  },
};

// The CommonJS dependencies expect these.
const BANNER = `import {createRequire as __createRequire} from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;

const COMMON = {
  absWorkingDir: root,
  entryPoints: ['src/main.ts'],
  bundle: true,
  platform: 'node',
  target: 'node20',
  minify: !process.env.NO_MINIFY,
  external: ['typescript'],
  plugins: [trimClientNode],
  logLevel: 'warning',
};

rmSync(join(root, 'dist'), {recursive: true, force: true});
await Promise.all([
  build({...COMMON, outfile: 'dist/main.js', format: 'esm', banner: {js: BANNER}}),
  build({...COMMON, outfile: 'dist/quick.cjs', format: 'cjs', supported: {'dynamic-import': false}}),
]);

execFileSync(process.execPath, ['scripts/warm-up.js'], {cwd: root, stdio: 'pipe'});
