/** The reader, the runner and the watch work from what a module declares. These modules exist only here. */
import {afterAll, beforeAll, expect, test} from '@jest/globals';
import {Client} from '../../src/kube/client.js';
import {resolveConnection} from '../../src/kube/connect/connection.js';
import {decoderOf} from '../../src/model/decode/decoder.js';
import {decodeMetadata} from '../../src/model/decode/metadata.js';
import {NO_PROVENANCE} from '../../src/model/objects.js';
import {removalResultDocument} from '../../src/output/documents/results.js';
import {OWNERS} from '../../src/owners/registry.js';
import {parseSelection} from '../../src/plan/targets/parse.js';
import {ClusterReader} from '../../src/read/cluster/cluster-reader.js';
import {createDecoder} from '../../src/read/objects/snapshot-of.js';
import {removeMachines} from '../../src/write/remove/run.js';
import {pathOf} from '../support/api-server.js';
import {merge, settled} from '../support/builders.js';
import {ClusterState} from '../support/cluster-state.js';
import {crd} from '../support/crds.js';
import {useApiServer} from '../support/live.js';
import {explain, fates} from '../support/planning.js';
import {describeLive} from '../support/programs.js';
import {annotated, three} from '../support/situations.js';
import {StandIn} from '../support/stand-in.js';

const FLEET = {apiGroup: 'example.com', kind: 'Fleet', plural: 'fleets'};
const placeOf = ({annotations}) => annotations['example.com/fleet']?.split('/');

const fleetOwner = {
  decoders: [
    decoderOf(FLEET, (raw, apiVersion) => ({type: FLEET, apiVersion, ...decodeMetadata(raw), size: raw.spec.size})),
  ],
  reads: (holder) =>
    placeOf(holder) ? [{type: FLEET, filter: {namespace: placeOf(holder)[0], name: placeOf(holder)[1]}}] : [],
  detect: ({holder}, snapshot) => {
    const fleet = placeOf(holder) && snapshot.get(FLEET, ...placeOf(holder));
    const field = fleet && {object: fleet, path: ['spec', 'size'], replicas: fleet.size, provenance: NO_PROVENANCE};
    return (
      fleet && {owner: {kind: 'Fleet', name: fleet.name, writable: true}, description: 'A Fleet.', field, holder: fleet}
    );
  },
};

describeLive('modules, against a real API server', () => {
  const server = useApiServer();
  const clients = [];
  beforeAll(() => server.install([crd('example.com', 'Fleet', ['v1'])]));
  beforeAll(() => void OWNERS.unshift(fleetOwner));
  afterAll(() => clients.forEach((client) => client.close()));

  function readerFor({home}, options?) {
    const env = {HOME: home};
    clients.push(new Client(resolveConnection({}, env), {env, userAgent: 'test', terminal: {}}));
    return new ClusterReader(clients.at(-1), options);
  }

  test('a count that is owned in another namespace is read, lowered and watched there', async () => {
    const elsewhere = await server.newNamespace();
    const fleet = await server.create({
      apiVersion: 'example.com/v1',
      kind: 'Fleet',
      metadata: {name: 'f', namespace: elsewhere},
      spec: {size: 3},
    });
    const operator = await server.seed(
      settled(['a', 'b', 'z'], annotated({'example.com/fleet': `${elsewhere}/f`}))('v1beta2'),
    );
    const [state, session] = [
      new ClusterState(server, operator),
      {reader: readerFor(operator), namespace: operator.namespace, dryRun: 'none'},
    ];

    const fleetPath = pathOf(fleet, 'f');
    const count = async () => (await server.call('GET', fleetPath)).spec.size;
    const reporting = new StandIn(state, {count, fallsTo: -1, deletes: []});
    const onWrite = ({operation}) => operation === 'scale' && void server.call('PATCH', fleetPath, {spec: {size: 5}});
    const result = await removeMachines(
      session,
      {selection: parseSelection(['z']), allow: [], noScale: false, wait: 'gone', timeout: 60_000},
      {review: async () => true, onWrite},
    ).finally(() => reporting.stop());
    expect(removalResultDocument(result, {})).toMatchObject({
      writes: [
        {operation: 'hold', name: 'z', state: 'done'},
        {operation: 'delete', name: 'z', state: 'done'},
        {kind: 'Fleet', path: '/spec/size', from: 3, to: 2, state: 'done'},
        {operation: 'release', name: 'z', state: 'done'},
      ],
      verdict: 'diverged',
      message: expect.stringContaining('put the count of md/web back up'),
    });
    expect(result.plan.writes.at(-2).field.object.namespace).toBe(elsewhere);
    expect(await state.replicas()).toBe(3);
  });

  test('a raw object can be changed between fetching and decoding', async () => {
    const operator = await server.seed(three('v1beta2'));
    const plain = createDecoder();
    const decoder = {
      typeOf: (kind) => plain.typeOf(kind),
      decode: (raw) => plain.decode(raw.kind === 'MachineDeployment' ? merge(raw, {spec: {replicas: 1}}) : raw),
    };
    const snapshot = await readerFor(operator, {decoder}).read({namespace: operator.namespace});
    expect(fates(explain(snapshot, {}).items[0])).toEqual({a: 'delete', b: 'delete', z: 'keep'});
  });
});
