/** "Fits" and "no room" are held against the real scheduler. */

import {beforeAll, expect, test} from '@jest/globals';
import fc from 'fast-check';
import pMap from 'p-map';
import {countWhere, groupBy} from '../../src/util/collections.js';
import {merge, settled} from '../support/builders.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {eventually} from '../support/sandbox.js';
import {WorkloadCluster} from '../support/workload-cluster.js';
import {drainOf, forecasted, nodeOf, podOn, withMember} from '../support/workload.js';

const sometimes = (arbitrary) => fc.oneof({weight: 3, arbitrary: fc.constant(undefined)}, {weight: 1, arbitrary});
const tenths = (min, max) => fc.integer({min, max}).map((count) => `${count * 100}m`);
const zone = fc.constantFrom('x', 'y');
const app = fc.record({
  replicas: fc.integer({min: 1, max: 3}),
  cpu: tenths(1, 12),
  init: sometimes(fc.record({cpu: tenths(1, 20), isSidecar: fc.boolean()})),
  zone: sometimes(zone),
  tolerates: fc.boolean(),
  port: sometimes(fc.constantFrom(80, 81)),
  avoids: sometimes(
    fc.record({app: fc.integer({min: 0, max: 3}), within: fc.constantFrom('kubernetes.io/hostname', 'zone')}),
  ),
});
const situation = fc.record({
  nodes: fc.array(
    fc.record({
      cpu: tenths(5, 40),
      zone,
      isTainted: sometimes(fc.constant(true)),
      resident: sometimes(fc.integer({min: 0, max: 3})),
    }),
    {minLength: 1, maxLength: 4},
  ),
  apps: fc.array(app, {minLength: 1, maxLength: 4}),
  order: fc.array(fc.nat(), {minLength: 12, maxLength: 12}),
});

/** Names and zones are the pool's own, so that situations can share a server. */
function objectsOf({nodes, apps}, pool) {
  const podOf = (machine, index, name) => {
    const {cpu, init, zone, tolerates, port, avoids} = apps[index];
    const term = avoids && {topologyKey: avoids.within, labelSelector: {matchLabels: {app: `app${avoids.app}`}}};
    const spec = {
      containers: [
        {
          name: 'main',
          image: 'app',
          resources: {requests: {cpu}},
          ports: port && [{containerPort: port, hostPort: port}],
        },
      ],
      initContainers: init && [
        {
          name: 'init',
          image: 'app',
          resources: {requests: {cpu: init.cpu}},
          restartPolicy: init.isSidecar ? 'Always' : undefined,
        },
      ],
      nodeSelector: {pool, zone: zone && pool + zone},
      tolerations: tolerates ? [{key: 'special', operator: 'Exists'}] : [],
      affinity: term && {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [term]}},
    };
    return podOn(machine, `app${index}-${name}`, {spec});
  };
  return {
    nodes: nodes.map(({cpu, zone, isTainted}, index) =>
      nodeOf(`${pool}-${index}`, {
        metadata: {labels: {pool, zone: pool + zone}},
        spec: {taints: isTainted && [{key: 'special', effect: 'NoSchedule'}]},
        status: {allocatable: {cpu}},
      }),
    ),
    residents: nodes.flatMap(({resident}, index) =>
      apps[resident] ? podOf(`${pool}-${index}`, resident, `resident${index}`) : [],
    ),
    displaced: apps.flatMap(({replicas}, index) =>
      Array.from({length: replicas}, (_, copy) => podOf('a', index, copy)),
    ),
  };
}

describeLive('the real scheduler', () => {
  const server = useApiServer([]);
  const cluster = new WorkloadCluster(server);
  beforeAll(async () => {
    cluster.start();
    await cluster.stop();
  });

  async function tryOut(given) {
    const namespace = await cluster.newNamespace();
    const {nodes, residents, displaced} = objectsOf(given, namespace);
    const {pods} = drainOf(forecasted(withMember(settled(['a'])), [...nodes, ...residents, ...displaced]));
    const create = (pod, spec = {}) => server.create(merge(pod, {metadata: {namespace, ownerReferences: []}, spec}));
    for (const node of nodes) await cluster.addNode(node);
    for (const pod of residents) await create(pod);
    // The scheduler learns of Nodes and of Pods separately. Once it has placed a Pod on each Node, it knows of both.
    for (const [index, {metadata}] of nodes.entries())
      await create(podOn(undefined, `probe-${index}`, {cpu: '0'}), {
        nodeSelector: {'kubernetes.io/hostname': metadata.name},
        tolerations: [{operator: 'Exists'}],
      });
    await eventually(async () =>
      expect((await cluster.pods(namespace)).filter(({spec}) => !spec.nodeName)).toEqual([]),
    );
    const shuffled = displaced.map((pod, index) => [given.order[index], pod]).sort(([a], [b]) => a - b);
    for (const [, pod] of shuffled) await create(pod, {nodeName: undefined});

    await eventually(async () => {
      const replacements = (await cluster.pods(namespace)).filter(({metadata}) => /^app\d-\d$/.test(metadata.name));
      expect(replacements.filter(({status}) => !status.conditions?.some(({type}) => type === 'PodScheduled'))).toEqual(
        [],
      );
      for (const [name, alike] of groupBy(pods, (pod) => pod.name.split('-')[0])) {
        const placed = countWhere(
          replacements,
          ({metadata, spec}) => metadata.labels.app === name && spec.nodeName !== undefined,
        );
        const [least, most] = [
          countWhere(alike, ({fit}) => fit === 'fits'),
          countWhere(alike, ({fit}) => fit !== 'no-room'),
        ];
        expect({given, name, placed}).toEqual({given, name, placed: Math.min(Math.max(placed, least), most)});
      }
    }, 20_000);
    return pods.map(({fit}) => fit);
  }

  test('places every Pod that is said to fit, and none that is said to have no room', async () => {
    const answers = (
      await pMap(fc.sample(situation, {seed: 7, numRuns: Number(process.env.SITUATIONS ?? 60)}), tryOut, {
        concurrency: 6,
      })
    ).flat();
    for (const sure of ['fits', 'no-room'])
      expect(countWhere(answers, (fit) => fit === sure)).toBeGreaterThan(answers.length / 6);
  }, 600_000);
});
