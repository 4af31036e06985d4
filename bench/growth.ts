/** Each command at two sizes, ten times apart. The fleets are as plain as can be, so that planning takes the time, and not parsing. */

import {asList, merge} from '../test/support/builders.js';
import {Sandbox} from '../test/support/sandbox.js';
import {alternate, measure, reportRatio} from './measure.js';

const API = 'cluster.x-k8s.io/v1beta2';
const PODS_PER_NODE = 30;
const REPLICAS = 20;
const LONG_AGO = '2026-05-01T00:00:00Z';

const times = (length, make) => Array.from({length}, (_, index) => make(index)).flat();
const ownedBy = (apiVersion, kind, name) => [{apiVersion, kind, name, uid: name, controller: true}];

function objectOf(kind, name, metadata, spec, status = {}) {
  const labels = {'cluster.x-k8s.io/cluster-name': 'prod'};
  const own = {name, namespace: 'fleet', uid: name, creationTimestamp: LONG_AGO, labels};
  return {apiVersion: API, kind, metadata: merge(own, metadata), spec, status};
}

function groupOf(name, first, size, ofMachine) {
  const labels = {'cluster.x-k8s.io/deployment-name': name};
  const template = {metadata: {labels}, spec: {clusterName: 'prod', version: 'v1.34.1'}};
  const spec = {clusterName: 'prod', replicas: size, selector: {matchLabels: labels}, template};
  const status = {replicas: size, availableReplicas: size};
  const machineOf = (index) =>
    objectOf(
      'Machine',
      `m${index}`,
      {
        labels: {...labels, rack: `r${(index * 7) % 23}`, row: `w${index ** 2 % 5}`, host: `h${Math.floor(index / 3)}`},
        ownerReferences: ownedBy(API, 'MachineSet', `${name}-s`),
      },
      {...template.spec, failureDomain: `z${index % 3}`},
      {nodeRef: {name: `n${index}`}, conditions: ['Available', 'NodeHealthy'].map((type) => ({type, status: 'True'}))},
    );
  return [
    objectOf('MachineDeployment', name, {}, spec, status),
    objectOf(
      'MachineSet',
      `${name}-s`,
      {labels, ownerReferences: ownedBy(API, 'MachineDeployment', name)},
      spec,
      status,
    ),
    objectOf('MachineHealthCheck', name, {}, {clusterName: 'prod', selector: spec.selector, checks: CHECKS}),
    ...times(size, (index) => merge(machineOf(first + index), ofMachine)),
  ];
}

const CHECKS = {unhealthyNodeConditions: [{type: 'Ready', status: 'False', timeoutSeconds: 300}]};

function nodeOf(index, cpu) {
  const annotations = {
    'cluster.x-k8s.io/cluster-name': 'prod',
    'cluster.x-k8s.io/cluster-namespace': 'fleet',
    'cluster.x-k8s.io/machine': `m${index}`,
  };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {name: `n${index}`, labels: {'kubernetes.io/hostname': `n${index}`}, annotations},
    status: {allocatable: {cpu, memory: '32Gi', pods: '110'}, conditions: [{type: 'Ready', status: 'True'}]},
  };
}

function appOf(index, nodes, isSpread) {
  const [name, namespace] = [`a${index}`, `t${index % 100}`];
  const selector = {matchLabels: {app: name}};
  const apart = [{labelSelector: selector, topologyKey: 'kubernetes.io/hostname'}];
  const podOf = (number) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: `p${number}`,
      namespace,
      labels: {app: name},
      ownerReferences: ownedBy('apps/v1', 'ReplicaSet', name),
    },
    spec: {
      nodeName: `n${number % nodes}`,
      containers: [{name: 'main', resources: {requests: {cpu: `${20 + (index % 9) * 10}m`, memory: '128Mi'}}}],
      affinity: isSpread ? {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: apart}} : undefined,
    },
    status: {phase: 'Running', conditions: [{type: 'Ready', status: 'True'}]},
  });
  return [
    {apiVersion: 'apps/v1', kind: 'ReplicaSet', metadata: {name, namespace, uid: name}},
    {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: {name, namespace, generation: 1},
      spec: {selector, maxUnavailable: 2},
      status: {observedGeneration: 1, disruptionsAllowed: 2, currentHealthy: 20, desiredHealthy: 18, expectedPods: 20},
    },
    ...times(REPLICAS, (number) => podOf(index * REPLICAS + number)),
  ];
}

/** Writes `dump`, a rollout of every group as `rollout`, and with `cpu` the `workload`. */
function fleetOf(count, {groupSize = count, ofMachine = {}, cpu = '', spreadsEvery = Infinity}) {
  const sandbox = new Sandbox();
  const groups = times(count / groupSize, (index) => groupOf(`g${index}`, index * groupSize, groupSize, ofMachine));
  const member = objectOf('Machine', 'cp', {labels: {'cluster.x-k8s.io/control-plane': ''}}, {clusterName: 'prod'});
  sandbox.write('dump', asList([objectOf('Cluster', 'prod', {}, {}), member, ...groups]));
  const upgraded = ({apiVersion, kind, metadata: {name, namespace}, spec}) =>
    merge({apiVersion, kind, metadata: {name, namespace}, spec}, {spec: {template: {spec: {version: 'v1.35.0'}}}});
  sandbox.write('rollout', asList(groups.filter(({kind}) => kind === 'MachineDeployment').map(upgraded)));
  if (!cpu) return sandbox;
  const apps = times((count * PODS_PER_NODE) / REPLICAS, (index) =>
    appOf(index, count, (index + 1) % spreadsEvery === 0),
  );
  sandbox.write('workload', asList([...times(count, (index) => nodeOf(index, cpu)), ...apps]));
  return sandbox;
}

const MARKED = {metadata: {annotations: {'cluster.x-k8s.io/delete-machine': 'yes'}}};
const HELD = {
  metadata: {deletionTimestamp: LONG_AGO, annotations: {'pre-drain.delete.hook.machine.cluster.x-k8s.io/backup': ''}},
};
const SICK = {
  status: {conditions: [{type: 'NodeHealthy', status: 'False', lastTransitionTime: LONG_AGO}]},
};
const cut = (count) => `explain md/g0 --replicas ${count * 0.8} -f dump`;
const ROLLOUT = 'diff -f rollout --base dump';
const DRAIN = '--workload-file workload';

/** Each has its smaller size, its fleet, and its command at a size. */
const WORK = {
  'explain of one group': [500, {}, cut],
  '--balance-by with three labels': [500, {}, (count) => `${cut(count)} --balance-by rack,row,host`],
  'The overview, in groups of ten': [500, {groupSize: 10}, () => 'explain -f dump'],
  'diff of a rollout, in groups of ten': [500, {groupSize: 10}, () => ROLLOUT],
  'marks, with all marked': [500, {ofMachine: MARKED}, () => 'marks -f dump'],
  'deletions, with all stuck': [500, {ofMachine: HELD}, () => 'deletions -f dump'],
  'upcoming, with all unhealthy': [500, {ofMachine: SICK}, () => 'upcoming -f dump'],
  'diff --drain of a rollout': [100, {cpu: '8'}, () => `${ROLLOUT} ${DRAIN}`],
  'The same in groups of ten': [100, {cpu: '8', groupSize: 10}, () => `${ROLLOUT} ${DRAIN}`],
  'The same with anti-affinity on a tenth of the Pods': [
    100,
    {cpu: '8', spreadsEvery: 10},
    () => `${ROLLOUT} ${DRAIN}`,
  ],
  'The forecast when room is tight': [100, {cpu: '2300m'}, (count) => `${cut(count)} ${DRAIN}`],
};

export async function growth(builds) {
  for (const [work, [count, fleet, command]] of Object.entries(WORK)) {
    const [small, large] = [count, count * 10].map((size) => {
      const sandbox = fleetOf(size, fleet);
      return (program) => () => measure(sandbox, program, command(size));
    });
    for (const [name, program] of Object.entries(builds)) {
      const results = await alternate(3, {large: large(program), small: small(program)});
      reportRatio(`${work}, ${count * 10} against ${count}, ${name}`, results, 'large', 'small');
    }
  }
}
