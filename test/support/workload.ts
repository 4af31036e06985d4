/** Builds a workload cluster's objects. Each builder starts from a healthy one, so that a case shows only what differs. */

import {allMachines} from '../../src/controllers/groups.js';
import {Forecaster} from '../../src/drain/forecaster.js';
import {plainData} from '../../src/library/options.js';
import {planDocument} from '../../src/output/documents/plans.js';
import {planGroups} from '../../src/plan/explain.js';
import {forecastJobs} from '../../src/plan/forecast.js';
import {parseTarget} from '../../src/plan/targets/parse.js';
import {workloadOf} from '../../src/read/objects/workload-of.js';
import {uniqueBy} from '../../src/util/collections.js';
import {apiOf, controlPlane, merge, together} from './builders.js';
import {snapshotFrom} from './planning.js';

const meta = (name, namespace?) => ({name, namespace});

/** The Node of the Machine with this name. */
export function nodeOf(machine, patch = {}) {
  const annotations = {
    'cluster.x-k8s.io/machine': machine,
    'cluster.x-k8s.io/cluster-name': 'prod',
    'cluster.x-k8s.io/cluster-namespace': 'fleet',
  };
  return merge(
    {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: {name: `node-${machine}`, annotations, labels: {'kubernetes.io/hostname': `node-${machine}`}},
      spec: {providerID: `test://${machine}`},
      status: {allocatable: {cpu: '4', memory: '8Gi', pods: '110'}, conditions: [{type: 'Ready', status: 'True'}]},
    },
    patch,
  );
}

export const nodeReady = (status) => ({status: {conditions: [{type: 'Ready', status}]}});

/** A Pod `APP-N` of the controller `APP`, on that Machine's Node. `kind: null` makes it bare. */
export function podOn(
  machine,
  name,
  {kind = 'ReplicaSet', cpu = '100m', ready = 'True', spec = {}, metadata = {}, phase = 'Running'} = {},
) {
  const [app] = name.split('-');
  const ownerReferences = kind
    ? [{apiVersion: kind === 'Job' ? 'batch/v1' : 'apps/v1', kind, name: app, uid: app, controller: true}]
    : [];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: merge({...meta(name, 'apps'), labels: {app}, ownerReferences}, metadata),
    spec: {
      nodeName: machine && `node-${machine}`,
      containers: [{name: 'main', image: 'app', resources: {requests: {cpu}}}],
      ...spec,
    },
    status: {phase, conditions: [{type: 'Ready', status: ready}]},
  };
}

export function budgetFor(app, {healthy, needs, expected = healthy, name = app, spec = {}, status = {}}) {
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: {...meta(name, 'apps'), generation: 1},
    spec: {selector: {matchLabels: {app}}, ...spec},
    status: {
      observedGeneration: 1,
      currentHealthy: healthy,
      desiredHealthy: needs,
      expectedPods: expected,
      disruptionsAllowed: Math.max(healthy - needs, 0),
      ...status,
    },
  };
}

export const claiming = (name) => ({spec: {volumes: [{name: 'data', persistentVolumeClaim: {claimName: name}}]}});

/** A claim and its volume, both of this name. */
export const volumeCalled = (name, spec = {}) => [
  {apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: meta(name, 'apps'), spec: {volumeName: name}},
  {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: meta(name),
    spec: {csi: {driver: 'disk', volumeHandle: name}, claimRef: meta(name, 'apps'), ...spec},
  },
];

export const attached = (name) => ({status: {volumesAttached: [{name: `kubernetes.io/csi/disk^${name}`}]}});

/** These objects, with a Node for each Machine and a controller for each Pod unless one is given. */
export function workloadWith(machines, objects) {
  const owners = objects.flatMap(({kind, metadata}) => (kind === 'Pod' ? metadata.ownerReferences : []));
  const implied = [
    ...machines.map((name) => nodeOf(name)),
    ...owners.map(({apiVersion, kind, name}) => ({apiVersion, kind, metadata: meta(name, 'apps')})),
  ];
  return uniqueBy([...objects, ...implied], ({kind, metadata}) => `${kind}/${metadata.name}`);
}

/** Workers drain only in a Cluster that has a control plane. */
export const withMember = (build, name = 'cp-a') => together(controlPlane([name]), build);

export function worldOf(snapshot, objects, gaps = {}) {
  const {workload} = workloadOf(
    JSON.parse(JSON.stringify(objects)).map((raw) => ({raw, file: 'workload'})),
    'workload',
  );
  const emptied = Object.fromEntries(Object.keys(gaps).map((kind) => [kind, []]));
  return {snapshot, source: 'workload', workload: {...workload, ...emptied, gaps: {...workload.gaps, ...gaps}}};
}

/** The plan of `explain web --drain`, with no server. */
export function forecasted(
  build,
  objects,
  {release = 'v1.13.4', api = apiOf(release ?? 'v1.13.4'), target = 'web', replicas, gaps} = {},
) {
  const snapshot = snapshotFrom(build(api), {release});
  const [result] = planGroups(snapshot, {target: parseTarget([target]), replicas}).plans;
  const machines = allMachines(snapshot);
  const world = worldOf(
    snapshot,
    workloadWith(
      machines.filter(({node}) => node).map(({name}) => name),
      objects,
    ),
    gaps,
  );
  const [[, plan] = [result, result]] = forecastJobs([result]).flatMap(({run}) =>
    run(new Forecaster(world, machines[0])),
  );
  return plainData(planDocument(plan, {}));
}

export const drainOf = ({machines}, name = 'a') => machines.find((machine) => machine.name === name).drain;

/** Such as `blocked for-ever budget`. */
export const summaryOf = ({verdict, lasting, blockers}) =>
  [verdict, lasting, ...new Set(blockers.map(({code}) => code))].filter(Boolean).join(' ');

export const BLOCKING = [podOn('a', 'ledger-0'), budgetFor('ledger', {healthy: 1, needs: 1})];
