import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/**
 * Replaces modules, where they are imported from a file whose path contains `importedFrom`.
 * A stub that replaces nothing fails the build: an upgrade has moved the import, and the module is back in the bundle.
 */
export function stubs(importedFrom, sources) {
  const namespace = `stub-${importedFrom}`;
  const filter = new RegExp(`^(${Object.keys(sources).join('|').replaceAll('.', '\\.')})$`);
  return {
    name: namespace,
    setup(bundler) {
      const unused = new Set(Object.keys(sources));
      bundler.onResolve({filter}, ({path, importer, namespace: from}) =>
        from === 'file' && importer.includes(importedFrom) ? {path, namespace} : undefined,
      );
      bundler.onLoad({filter: /./, namespace}, ({path}) => {
        unused.delete(path);
        return {contents: sources[path], resolveDir: ROOT};
      });
      bundler.onEnd(() => ({
        errors: [...unused].map((path) => ({text: `The stub for ${path} matches no import in ${importedFrom}.`})),
      }));
    },
  };
}

// Whoever imports these gets the project's own version, so that text is measured, cut and wrapped by one rule.
// They are set up on first use, as their Unicode tables cost more than the rest of a short run.
const TEXT_LIBRARIES = ['string-width', 'wrap-ansi', 'widest-line'];
const oneTextLibrary = stubs(
  '',
  Object.fromEntries(
    TEXT_LIBRARIES.map((name) => [name, `export default (...args) => require('${name}').default(...args);`]),
  ),
);

const lazyClass = (from, name) =>
  `export function ${name}(...args) { return new (require('${from}').${name})(...args); }`;

// These leave client-node's KubeConfig, without the API clients that would double the start-up. They rely on its exact version.
export const trimClientNode = stubs('client-node', {
  './gen/index.js': 'export const createConfiguration = undefined, ServerConfiguration = undefined;',
  'node-fetch': 'export const Headers = undefined;',
  // HTTP proxies and OIDC are not left to client-node.
  hpagent: 'export const HttpProxyAgent = undefined, HttpsProxyAgent = undefined;',
  './oidc_auth.js': 'export class OpenIDConnectAuth { isAuthProvider() { return false; } }',
  // These would run a command from the kubeconfig in a shell.
  './azure_auth.js': 'export class AzureAuth { isAuthProvider() { return false; } }',
  './gcp_auth.js': 'export class GoogleCloudPlatformAuth { isAuthProvider() { return false; } }',
  // Credential plugins are run by the project's own code.
  'node:child_process': 'export default {};',
  // Few users need this, so it is set up on first use.
  'socks-proxy-agent': lazyClass('socks-proxy-agent', 'SocksProxyAgent'),
});

/** With DEBUG set for some other program, oclif would log `--token`, and the proxy agents a proxy's password. */
export const noDebugLog = stubs('node_modules', {debug: 'module.exports = () => () => {};'});

const onFirstUse = (name) =>
  `module.exports = new Proxy({}, {get: (_, key) => (key === '__esModule' ? undefined : require('${name}')[key])});`;

const trimOclif = stubs(join('@oclif', 'core'), {
  // The commands are listed in the bundle, and oclif looks for no plugins.
  minimatch: '',
  tinyglobby: '',
  // It reads no configuration, has no theme, draws no spinner, and need not ask what it runs on.
  'supports-color': 'export const stdout = false, stderr = false;',
  'wsl-utils': 'export const isWsl = false;',
  lilconfig: '',
  'cli-spinners': 'export default {line: {}, dots2: {}};',
  ...Object.fromEntries(
    ['ansis', 'ejs', 'node:readline', 'node:perf_hooks', 'node:child_process'].map((name) => [name, onFirstUse(name)]),
  ),
});

const lazyProxyAgent = stubs(join('kube', 'connect'), {
  'https-proxy-agent': lazyClass('https-proxy-agent', 'HttpsProxyAgent'),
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
  define: {
    'process.env.NODE_ENV': '"production"',
    'process.env.DEV': '"false"',
    // oclif's check of the Node.js version loads a library on every start, and in a bundle it cannot find its own package.json.
    'process.env.OCLIF_DISABLE_ENGINE_WARNING': '"true"',
  },
  plugins: [trimClientNode, noDebugLog, trimOclif, lazyProxyAgent, oneTextLibrary],
  logLevel: 'warning',
};

// The CommonJS dependencies expect these.
const ESM_BANNER = `import {createRequire as __createRequire} from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;

/** Everything, the TUI included. Ink's top-level await needs an ES module. */
export const FULL_BUNDLE_OPTIONS = {
  ...BUNDLE_OPTIONS,
  plugins: [...BUNDLE_OPTIONS.plugins, trimInk],
  format: 'esm',
  banner: {js: ESM_BANNER},
  metafile: true,
};
