/** Fleets of any size, from objects that real controllers wrote, managedFields included. */
import {randomUUID} from 'node:crypto';
import {recordings} from '../test/support/data.js';

const {objects} = recordings('live-1.13.jsonl.gz').find(({id}) => id === 'live-random-is-name-order');
const sample = (kind, prefix) =>
  JSON.stringify(objects.find((one) => one.kind === kind && one.metadata.name.startsWith(prefix)));
const [CLUSTER, DEPLOYMENT, SET, MACHINE] = [
  ['Cluster', 'prod'],
  ['MachineDeployment', 'prod-web'],
  ['MachineSet', 'prod-web'],
  ['Machine', 'prod-web'],
].map(([kind, prefix]) => sample(kind, prefix));

export const MACHINES_PER_GROUP = 8;
export const GROUPS_PER_CLUSTER = 5;

function copy(text, cluster, group, owner?) {
  const object = JSON.parse(text.replaceAll('prod-web', group).replaceAll('"prod"', `"${cluster}"`));
  object.metadata.uid = randomUUID();
  if (owner) object.metadata.ownerReferences[0].uid = owner.metadata.uid;
  return object;
}

/** A Cluster with its MachineDeployments, which are called CLUSTER-md0, CLUSTER-md1 and so on. */
export function clusterOf(name, groups = GROUPS_PER_CLUSTER, size = MACHINES_PER_GROUP) {
  const cluster = copy(CLUSTER, name, '');
  const members = Array.from({length: groups}, (_, index) => {
    const group = `${name}-md${index}`;
    const deployment = copy(DEPLOYMENT, name, group, cluster);
    const set = copy(SET, name, group, deployment);
    for (const {spec, status} of [deployment, set]) spec.replicas = status.replicas = status.availableReplicas = size;
    const machines = Array.from({length: size}, (_, number) => {
      const machine = copy(MACHINE, name, group, set);
      machine.metadata.name =
        machine.status.nodeRef.name = `${set.metadata.name}-${((number * 7919) % 100_003).toString(36).padStart(5, '0')}`;
      return machine;
    });
    return [deployment, set, ...machines];
  });
  return [cluster, ...members.flat()];
}

export function healthChecksOf(cluster) {
  return Array.from({length: GROUPS_PER_CLUSTER}, (_, index) => ({
    apiVersion: 'cluster.x-k8s.io/v1beta2',
    kind: 'MachineHealthCheck',
    metadata: {name: `${cluster}-md${index}`, uid: randomUUID(), creationTimestamp: '2026-01-01T00:00:00Z'},
    spec: {
      clusterName: cluster,
      selector: {matchLabels: {'cluster.x-k8s.io/deployment-name': `${cluster}-md${index}`}},
      checks: {
        unhealthyNodeConditions: ['False', 'Unknown'].map((status) => ({type: 'Ready', status, timeoutSeconds: 300})),
      },
    },
  }));
}
