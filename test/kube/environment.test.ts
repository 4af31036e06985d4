import {join} from 'node:path';
import {expect, test} from '@jest/globals';
import {resolveConnection} from '../../src/kube/connect/connection.js';
import {proxyFromEnvironment} from '../../src/kube/connect/proxy.js';
import {kubeFolder} from '../../src/kube/connect/surroundings.js';
import {Sandbox} from '../support/sandbox.js';

// As documented for Go's httpproxy package. Nothing is contacted.
test.each([
  ['https://api.example.com', '', true],
  ['https://localhost:6443', '', false],
  ['https://127.0.0.5', '', false],
  ['https://[::1]:6443', '', false],
  ['https://api.example.com', '*', false],
  ['https://api.example.com', 'other.test, EXAMPLE.com', false],
  ['https://example.com', '.example.com', true],
  ['https://api.example.com', '*.example.com', false],
  ['https://badexample.com', 'example.com', true],
  ['https://api.example.com:6443', 'example.com:443', true],
  ['https://api.example.com', 'example.com:443', false],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '192.0.2.8,198.51.100.0/24,192.0.2.0/99', true],
  ['https://[2001:db8::7]', '2001:db8::/32', false],
  ['http://api.example.com', '', false],
])('%s with NO_PROXY=%s goes through HTTPS_PROXY: %s', (server, exclusions, isProxied) => {
  const proxy = proxyFromEnvironment(new URL(server), {https_proxy: 'proxy.test:3128', NO_PROXY: exclusions});
  expect(proxy).toBe(isProxied ? 'http://proxy.test:3128' : undefined);
});

test("a Pod's service account is used only when nothing else names a server, and its namespace whenever none is named", () => {
  const sandbox = new Sandbox();
  const tokenFile = sandbox.write('token', 'x');
  sandbox.write('namespace', 'pods-own\n');
  const env = {...sandbox.env, KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '6443'};
  expect(resolveConnection({}, env, sandbox.home)).toMatchObject({
    namespace: 'pods-own',
    server: {host: '[::1]:6443'},
    config: {users: [{tokenFile}]},
  });
  expect(resolveConnection({server: 'https://127.0.0.1:1'}, env, sandbox.home)).toMatchObject({
    namespace: 'pods-own',
    config: {users: [expect.not.objectContaining({tokenFile})]},
  });
  expect(() => resolveConnection({}, sandbox.env, sandbox.home)).toThrow('No context is selected');
});

// As in client-go's DeferredLoadingClientConfig.Namespace.
test.each([
  [undefined, {}, 'pods-own'],
  [undefined, {POD_NAMESPACE: 'from-env'}, 'from-env'],
  ['default', {POD_NAMESPACE: 'from-env'}, 'default'],
  [undefined, {POD_NAMESPACE: 'from-env', KUBERNETES_SERVICE_HOST: ''}, 'default'],
])('in a Pod, a context with the namespace %s and %j gives %s', (namespace, variables, expected) => {
  const sandbox = new Sandbox();
  sandbox.write('token', 'x');
  sandbox.write('namespace', 'pods-own\n');
  sandbox.write('.kube/config', {
    'current-context': 'c',
    contexts: [{name: 'c', context: {cluster: 'c', namespace}}],
    clusters: [{name: 'c', cluster: {server: 'https://127.0.0.1:1'}}],
  });
  const env = {...sandbox.env, KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '1', ...variables};
  expect(resolveConnection({}, env, sandbox.home).namespace).toBe(expected);
});

// As in client-go's homedir.HomeDir.
test.each([
  [['home/.kube/config', 'drive/.kube/config', 'profile/.kube/config'], 'home'],
  [['home/x', 'drive/.kube/config', 'profile/.kube/config'], 'drive'],
  [['home/x', 'profile/.kube/config'], 'profile'],
  [['drive/x', 'profile/x'], 'profile'],
])('on Windows, with %j the home is %s', (files, expected) => {
  const sandbox = new Sandbox();
  for (const file of files) sandbox.write(file, '');
  const {home} = sandbox;
  const env = {HOME: join(home, 'home'), USERPROFILE: join(home, 'profile'), HOMEDRIVE: home, HOMEPATH: '/drive'};
  expect(kubeFolder(env, 'win32')).toBe(join(home, expected, '.kube'));
});
