// Runs the quick bundle on the example, then saves the code that V8 compiled on the way. It opens no socket.
import {readFileSync, rmSync, writeFileSync} from 'node:fs';
import {Agent, createServer} from 'node:http';
import {duplexPair} from 'node:stream';
import {CORE_SCHEMA, loadAll} from 'js-yaml';
import loader from '../bin/load.js';

const {main, saveCache} = loader;
const EXAMPLE = 'examples/fleet.yaml';
const KUBECONFIG = 'dist/warm-up.json';

const objects = loadAll(readFileSync(EXAMPLE, 'utf8'), null, {schema: CORE_SCHEMA}).filter(Boolean);
const pluralOf = ({kind}) => `${kind.toLowerCase()}s`;
const resources = objects.map((object) => ({resource: pluralOf(object), responseKind: {kind: object.kind}}));

/** Just enough of an API server for the code that reads a cluster to run. */
const server = createServer(({url}, response) => {
  const {pathname} = new URL(url, 'http://localhost');
  const items =
    pathname === '/apis'
      ? [{metadata: {name: 'cluster.x-k8s.io'}, versions: [{version: 'v1beta2', resources}]}]
      : objects.filter((object) => pathname.endsWith(`/${pluralOf(object)}`));
  response.setHeader('Connection', 'close').end(JSON.stringify({items, metadata: {}}));
});
Agent.prototype.createConnection = () => {
  const [near, far] = duplexPair();
  server.emit('connection', far);
  return near;
};

await main(['explain', 'md/prod-batch', '-f', EXAMPLE]);
await main(['explain', '-o', 'json', '-f', EXAMPLE]);
writeFileSync(
  KUBECONFIG,
  JSON.stringify({
    'current-context': 'example',
    contexts: [{name: 'example', context: {cluster: 'example', namespace: 'fleet'}}],
    clusters: [{name: 'example', cluster: {server: 'http://localhost'}}],
  }),
);
process.env.KUBERC = 'off';
await main(['explain', 'md/prod-web', '--kubeconfig', KUBECONFIG]);
rmSync(KUBECONFIG);

saveCache();
