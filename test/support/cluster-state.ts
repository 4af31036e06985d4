import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {load} from 'js-yaml';
import {MARK} from './builders.js';
import {hasHoldHook, HOLD} from './holds.js';
import {ROOT} from './sandbox.js';

export const roleRules = (name) => load(readFileSync(join(ROOT, `examples/${name}-role.yaml`), 'utf8')).rules;

/** One namespace, as seen and changed by someone other than the plugin. */
export class ClusterState {
  server;
  namespace;
  version;

  /** Another API than Cluster API's, such as `machine.openshift.io/v1beta1`. */
  api;
  mark = MARK;
  /** Something else plays the controllers, so a gateway does not. */
  isPlayed = false;

  constructor(server, {namespace}, version = 'v1beta2') {
    [this.server, this.namespace, this.version] = [server, namespace, version];
  }

  path(what) {
    const group = /^\w+controlplanes/.test(what) ? 'controlplane.cluster.x-k8s.io' : 'cluster.x-k8s.io';
    return `/apis/${this.api ?? `${group}/${this.version}`}/namespaces/${this.namespace}/${what}`;
  }

  wakeWaiters() {
    this.server.announceWrite(this.path(''));
  }

  get(what) {
    return this.server.call('GET', this.path(what));
  }

  patch(what, body) {
    return this.server.call('PATCH', `${this.path(what)}?fieldManager=someone-else`, body);
  }

  annotate(name, annotations) {
    return this.patch(`machines/${name}`, {metadata: {annotations}});
  }

  async marks(key = this.mark) {
    const {items} = await this.get('machines');
    return Object.fromEntries(
      items
        .filter(({metadata}) => key in (metadata.annotations ?? {}))
        .map(({metadata}) => [metadata.name, metadata.annotations[key]]),
    );
  }

  async marked() {
    return Object.keys(await this.marks());
  }

  async names() {
    return (await this.get('machines')).items.map(({metadata}) => metadata.name);
  }

  async noted() {
    return Object.keys(await this.marks('capi-scaledown/replace'));
  }

  /** The Machines that have any part of the plugin's hold. */
  async held() {
    const {items} = await this.get('machines');
    return items
      .filter((one) => hasHoldHook(one) || one.metadata.annotations?.[HOLD])
      .map(({metadata}) => metadata.name);
  }

  async deleting() {
    return (await this.get('machines')).items
      .filter(({metadata}) => metadata.deletionTimestamp)
      .map(({metadata}) => metadata.name);
  }

  async events() {
    return (await this.server.call('GET', `/api/v1/namespaces/${this.namespace}/events`)).items;
  }

  async replicas(group = 'machinedeployments/web') {
    return (await this.get(group)).spec.replicas;
  }

  /** Its finalizer keeps it there, deleting. */
  startDeleting(name) {
    return this.server.call('DELETE', this.path(`machines/${name}`));
  }

  finishDeleting(name) {
    return this.patch(`machines/${name}`, {metadata: {finalizers: null}});
  }

  async recreate(name) {
    const old = await this.get(`machines/${name}`);
    await this.startDeleting(name);
    await this.finishDeleting(name);
    const {[MARK]: mark, ...annotations} = old.metadata.annotations ?? {};
    await this.server.load(
      [{...old, metadata: {...old.metadata, uid: `another-${name}`, annotations}}],
      this.namespace,
    );
    return mark;
  }
}
