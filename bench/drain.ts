/** A forecast for ten Nodes of a workload cluster at Kubernetes' own limits, with 30 Pods on each Node. */

import {setTimeout as sleep} from 'node:timers/promises';
import {Operator} from '../test/support/api-server.js';
import {merge, settled} from '../test/support/builders.js';
import {budgetFor, nodeOf, podOn, withMember} from '../test/support/workload.js';
import {alternate, measure, report, reportRatio} from './measure.js';

const PODS_PER_NODE = 30;
const REPLICAS = 20;
const GOING = Array.from({length: 10}, (_, index) => `n${index}`);
const NAMESPACES = 100;

/** With what the API server, its admission and a kubelet add: about 5 KB. */
function podOf(index, nodes, offset) {
  const app = `app${Math.floor(index / REPLICAS)}`;
  const since = '2026-05-01T09:00:00Z';
  const env = Array.from({length: 8}, (_, number) => ({name: `SETTING_${number}`, value: `value-${app}-${number}`}));
  const probe = {
    httpGet: {path: '/healthz', port: 8080, scheme: 'HTTP'},
    periodSeconds: 10,
    timeoutSeconds: 1,
    failureThreshold: 3,
    successThreshold: 1,
  };
  const image = `registry.example.com/team/${app}:v1.2.3`;
  const token = `kube-api-access-${index.toString(36)}`;
  const container = {
    name: 'main',
    image,
    env,
    ports: [{containerPort: 8080, protocol: 'TCP'}],
    readinessProbe: probe,
    resources: {
      requests: {cpu: `${20 + (Math.floor(index / REPLICAS) % 9) * 10}m`, memory: '128Mi'},
      limits: {memory: '256Mi'},
    },
    volumeMounts: [{name: token, mountPath: '/var/run/secrets/kubernetes.io/serviceaccount', readOnly: true}],
  };
  const spec = {
    containers: [container],
    volumes: [
      {
        name: token,
        projected: {
          sources: [
            {serviceAccountToken: {path: 'token', expirationSeconds: 3607}},
            {configMap: {name: 'kube-root-ca.crt'}},
          ],
        },
      },
    ],
    tolerations: ['not-ready', 'unreachable'].map((key) => ({
      key: `node.kubernetes.io/${key}`,
      operator: 'Exists',
      effect: 'NoExecute',
      tolerationSeconds: 300,
    })),
  };
  const status = {
    podIP: '10.1.2.3',
    startTime: since,
    conditions: ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'].map(
      (type) => ({type, status: 'True', lastTransitionTime: since}),
    ),
    containerStatuses: [
      {
        name: 'main',
        image,
        imageID: `${image}@sha256:${'0'.repeat(64)}`,
        containerID: `containerd://${'1'.repeat(64)}`,
        ready: true,
        restartCount: 0,
        state: {running: {startedAt: since}},
      },
    ],
  };
  const fieldsOf = (value) =>
    Object.fromEntries(
      Object.entries(value && typeof value === 'object' ? value : {}).map(([key, child]) => [
        Array.isArray(value) ? `k:{"name":"${key}"}` : `f:${key}`,
        fieldsOf(child),
      ]),
    );
  const managedFields = Object.entries({'kube-controller-manager': {spec}, kubelet: {status}}).map(
    ([manager, part]) => ({
      manager,
      operation: 'Update',
      apiVersion: 'v1',
      time: since,
      fieldsType: 'FieldsV1',
      fieldsV1: fieldsOf(part),
    }),
  );
  const metadata = {namespace: `team${Math.floor(index / REPLICAS) % NAMESPACES}`, managedFields};
  return merge(podOn(`n${offset + (index % nodes)}`, `${app}-${index}`, {spec, metadata}), {status});
}

async function addNodes(server, from, to) {
  const put = (key, object) => ({requestPut: {key: btoa(`/registry/${key}`), value: btoa(JSON.stringify(object))}});
  const puts = [];
  const flush = () => server.callEtcd('txn', {success: puts.splice(0)});
  const add = async (key, object) => {
    if (puts.push(put(key, object)) === 100) await flush();
  };
  for (let index = from * PODS_PER_NODE; index < to * PODS_PER_NODE; index++) {
    const pod = podOf(index, to - from, from);
    const {
      namespace,
      name,
      labels: {app},
    } = pod.metadata;
    await add(`pods/${namespace}/${name}`, pod);
    if (index % REPLICAS > 0) continue;
    const metadata = {name: app, namespace};
    await add(`replicasets/${namespace}/${app}`, {
      apiVersion: 'apps/v1',
      kind: 'ReplicaSet',
      metadata,
      spec: {template: {spec: {...pod.spec, nodeName: undefined}}},
    });
    await add(
      `poddisruptionbudgets/${namespace}/${app}`,
      merge(budgetFor(app, {healthy: REPLICAS, needs: REPLICAS - 2}), {metadata}),
    );
  }
  for (let index = from; index < to; index++) await add(`minions/node-n${index}`, nodeOf(`n${index}`));
  await flush();
  // The server's caches are still taking in the load.
  await sleep((to - from) * 10);
}

export async function drains(server, builds, includesLargest) {
  await server.load(withMember(settled(GOING))('v1beta2'), 'fleet');
  const operator = new Operator(server, {namespace: 'fleet'});
  const words = 'explain md/web --replicas 0 --workload-context test';
  const forecasts = Object.fromEntries(
    Object.entries(builds).map(([name, program]) => [name, () => measure(operator, program, words)]),
  );
  await addNodes(server, 0, 1000);
  const {machines} = await operator.plan(words);
  if (machines.some(({drain}) => drain.verdict !== 'completes' || drain.pods.length !== PODS_PER_NODE))
    throw new Error('the forecast is not the one to be measured');
  const kubectl = () =>
    measure(operator, '/bin/sh', ['-c', `${server.programs.kubectl} get pods -A -o json >/dev/null`]);
  const small = await alternate(3, {kubectl, ...forecasts});
  for (const name of Object.keys(builds)) {
    reportRatio(`Forecast among 30,000 Pods, ${name}: CPU against kubectl's`, small, name, 'kubectl', 'cpu');
    report(
      `Its peak memory and wall time, ${name}`,
      `${small.of(name, 'memory').toFixed(0)} MiB`,
      `${small.of(name, 'wall').toFixed(1)} s; kubectl: ${small.of('kubectl', 'memory').toFixed(0)} MiB`,
    );
  }
  if (!includesLargest) return;
  await addNodes(server, 1000, 5000);
  const large = await alternate(3, {executable: forecasts.executable});
  for (const figure of ['cpu', 'wall']) {
    const [many, few] = [large, small].map((results) => results.of('executable', figure));
    report(
      `150,000 Pods against 30,000: ${figure}`,
      `${(many / few).toFixed(2)}x`,
      `${many.toFixed(1)} s against ${few.toFixed(1)} s; ${large.of('executable', 'memory').toFixed(0)} MiB`,
    );
  }
}
