/** A Cluster of a recording, with its class and its templates, to try further changes on. */

import {merge} from './builders.js';
import {diffOver, manifestOf} from './changes.js';
import {furtherCrds} from './crds.js';
import {recordings} from './data.js';

export const RECORDED_CHANGES = recordings('templates-1.13.jsonl.gz', 'changes');

export const BOOTSTRAP = {apiVersion: 'bootstrap.cluster.x-k8s.io/v1beta2', kind: 'KubeadmConfigTemplate'};
export const MACHINE_TEMPLATE = {apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta2', kind: 'DevMachineTemplate'};

export class Topology {
  /** By default the Cluster `cape`, whose entries are `front` (2 Machines), `queue` (2) and `store` (1). */
  constructor(id = 'builtins/template-name-in-a-file') {
    const {objects, now} = RECORDED_CHANGES.find((one) => one.id === id);
    Object.assign(this, {objects: JSON.parse(JSON.stringify(objects)), now});
  }

  /** As it is in the cluster. Changing it changes the state before. */
  live(kind, name = '') {
    return this.objects.find((one) => one.kind === kind && one.metadata.name.startsWith(name));
  }

  /** What was last applied, after `edit` has changed it in place. */
  manifest(kind, edit?, name = '') {
    const live = this.live(kind, name);
    const manifest = manifestOf(live);
    edit?.(manifest.spec, manifest);
    return manifest;
  }

  /** The class, with one more patch of the templates of one class of workers. */
  patched(jsonPatch, {selector = BOOTSTRAP, enabledIf = undefined, names = ['standard']} = {}) {
    return this.manifest('ClusterClass', (spec) => spec.patches.push(patchOf(jsonPatch, selector, names, enabledIf)));
  }

  get sources() {
    return this.objects
      .filter(({kind, metadata}) => kind.endsWith('Template') && !metadata.labels)
      .map((one) => manifestOf(one));
  }

  drop(test) {
    this.objects = this.objects.filter((one) => !test(one));
    return this;
  }

  diff(manifests, options = {}) {
    return diffOver(this.objects, JSON.parse(JSON.stringify([manifests].flat())), {now: this.now, ...options});
  }
}

export function patchOf(jsonPatch, selector = BOOTSTRAP, names = ['standard'], enabledIf = undefined) {
  const definition = {
    selector: {...selector, matchResources: {machineDeploymentClass: {names}}},
    jsonPatches: [jsonPatch].flat(),
  };
  return {name: 'added', enabledIf, definitions: [definition]};
}

export const addCommand = (template) => ({
  op: 'add',
  path: '/spec/template/spec/preKubeadmCommands/-',
  valueFrom: {template},
});

/** The groups that lose or may lose Machines, by their entries' names. */
export const losses = ({items}) =>
  Object.fromEntries(
    items
      .filter(({change}) => change.deletes + change.replaces + change.mayDelete > 0)
      .map(({target, change}) => [
        target.kind.endsWith('ControlPlane') ? 'cp' : target.name.split('-')[1],
        Object.entries({deletes: change.deletes, replaces: change.replaces, maybe: change.mayDelete})
          .flatMap(([word, count]) => (count > 0 ? `${word} ${count}` : []))
          .join(', '),
      ]),
  );

export const messages = ({findings}, code) => findings.filter((one) => one.code === code).map(({message}) => message);

/** Gives the server the class in its own namespace, and each Cluster in another. */
export async function loadClass(server, objects, count) {
  await server.install(furtherCrds(objects));
  for (const some of copiesOfCluster(objects, count)) {
    const {namespace} = some[0].metadata;
    await server.newNamespace(namespace);
    await server.load(some, namespace);
  }
}

/** The same objects for several Clusters, each in a namespace of its own, with one class for all. */
export function copiesOfCluster(objects, count) {
  const {namespace} = objects[0].metadata;
  const isShared = ({kind, metadata}) => kind === 'ClusterClass' || (kind.endsWith('Template') && !metadata.labels);
  const own = objects
    .filter((one) => !isShared(one))
    .map((one) => (one.kind === 'Cluster' ? merge(one, {spec: {topology: {classRef: {namespace}}}}) : one));
  const clusters = Array.from({length: count}, (_, index) =>
    JSON.parse(JSON.stringify(own).replace(/"uid":"[\da-f]{8}/g, `"uid":"${String(index).padStart(8, '0')}`)).map(
      (one) => merge(one, {metadata: {namespace: `team-${index}`}}),
    ),
  );
  return [objects.filter(isShared), ...clusters];
}
