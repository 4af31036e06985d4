import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {loadAll} from 'js-yaml';
import {Operator, pathOf} from './api-server.js';
import {merge} from './builders.js';
import {ClusterState} from './cluster-state.js';
import {crd} from './crds.js';
import {onEksAnywhere, onHyperShift, onRancher} from './platforms.js';
import {ROOT} from './sandbox.js';
import {beforeControllers} from './scene.js';

export const PLATFORM_CRDS = [
  crd('provisioning.cattle.io', 'Cluster', ['v1']),
  crd('hypershift.openshift.io', 'NodePool', ['v1beta1']),
  crd('anywhere.eks.amazonaws.com', 'Cluster', ['v1alpha1']),
];

export const OPENSHIFT_CRDS = [
  crd('machine.openshift.io', 'Machine', ['v1beta1']),
  crd('machine.openshift.io', 'MachineSet', ['v1beta1']),
  merge(crd('config.openshift.io', 'ClusterOperator', ['v1']), {
    spec: {
      scope: 'Cluster',
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: {openAPIV3Schema: {type: 'object', 'x-kubernetes-preserve-unknown-fields': true}},
        },
      ],
    },
  }),
];

/** Where each keeps the count of `web`. */
export const PLATFORMS = {
  rancher: {build: onRancher(), path: '/spec/rkeConfig/machinePools/1/quantity'},
  hypershift: {build: onHyperShift(), path: '/spec/replicas'},
  'eks-anywhere': {build: onEksAnywhere(), path: '/spec/workerNodeGroupConfigurations/1/count'},
};

/** The rules of the example's Roles and ClusterRoles, in their order. */
export const platformRoles = (name) =>
  loadAll(readFileSync(join(ROOT, `examples/platforms/${name}-role.yaml`), 'utf8'));

let scenes = 0;

/**
 * As `inScene`, with the platform's object, the last that is built, in its own namespace and every name unique.
 * `count` reads the platform's count, and `passOn` copies it to the group as the platform would.
 */
export async function onPlatform(server, {build, path}, {user, ...options} = {}, use) {
  const [home, cluster] = [`home${++scenes}`, `shop${scenes}`];
  await server.newNamespace(home);
  const namespace = await server.newNamespace(`${home}-${cluster}`);
  const text = JSON.stringify(build('v1beta2'))
    .replaceAll(/\bprod\b/g, cluster)
    .replaceAll('"fleet"', `"${namespace}"`)
    .replaceAll(/"clusters\b/g, `"${home}`);
  const objects = JSON.parse(text);
  const owner = objects.pop();
  await server.load(objects, namespace);
  await server.load([owner], owner.metadata.namespace);
  const state = new ClusterState(server, {namespace});
  const group = `machinedeployments/${objects[1].metadata.name}`;
  const ownerPath = pathOf(owner, owner.metadata.name);
  const count = async () =>
    path
      .split('/')
      .slice(1)
      .reduce((value, key) => value[key], await server.call('GET', ownerPath));
  const passOn = async () => state.patch(group, {spec: {replicas: await count()}});
  return beforeControllers(server, state, options, (gateway) =>
    use({
      operator: new Operator(server, {namespace, server: gateway.url, user}),
      state,
      gateway,
      home,
      cluster,
      group,
      owner,
      ownerPath,
      count,
      passOn,
    }),
  );
}
