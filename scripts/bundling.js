import {fileURLToPath} from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Replaces modules, where they are imported from a file whose path contains `importedFrom`. */
export function stubs(importedFrom, sources) {
  const namespace = `stub-${importedFrom}`;
  const filter = new RegExp(`^(${Object.keys(sources).join('|').replaceAll('.', '\\.')})$`);
  return {
    name: namespace,
    setup(bundler) {
      bundler.onResolve({filter}, ({path, importer}) =>
        importer.includes(importedFrom) ? {path, namespace} : undefined,
      );
      bundler.onLoad({filter: /./, namespace}, ({path}) => ({contents: sources[path], resolveDir: ROOT}));
    },
  };
}

// client-node is used for its agents and auth providers only. These rely on its exact version.
const trimClientNode = stubs('client-node', {
  './gen/index.js': 'export const createConfiguration = undefined, ServerConfiguration = undefined;',
  'node-fetch': 'export const Headers = undefined;',
  // HTTP proxies and OIDC are not left to client-node.
  hpagent: 'export const HttpProxyAgent = undefined, HttpsProxyAgent = undefined;',
  './oidc_auth.js': 'export class OpenIDConnectAuth { isAuthProvider() { return false; } }',
  // Few users need these two, so they are set up on first use.
  'socks-proxy-agent': `export function SocksProxyAgent(...args) { return new (require('socks-proxy-agent').SocksProxyAgent)(...args); }`,
  'jsonpath-plus': `export const JSONPath = (...args) => require('jsonpath-plus').JSONPath(...args);`,
});

const trimInk = stubs('ink', {
  './devtools.js': '',
  // With CI set, Ink would draw nothing even on a real terminal.
  'is-in-ci': 'export default false;',
});

export const BUNDLE_OPTIONS = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20',
  minify: !process.env.NO_MINIFY,
  external: ['typescript'],
  define: {'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"'},
  plugins: [trimClientNode, trimInk],
  logLevel: 'warning',
};

// The CommonJS dependencies expect these.
export const ESM_BANNER = `import {createRequire as __createRequire} from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;
