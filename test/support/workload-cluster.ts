import {setTimeout as sleep} from 'node:timers/promises';
import {pathOf} from './api-server.js';
import {eventually} from './sandbox.js';

/** Makes a test server a workload cluster too: the real scheduler and controllers, and a loop that plays the kubelets. */
export class WorkloadCluster {
  isStopped = false;
  /** While this is false, no new Pod becomes Ready. */
  startsPods = true;
  kubelets;
  server;

  constructor(server) {
    this.server = server;
  }

  start() {
    const {server} = this;
    const shared = {
      kubeconfig: server.files.write('admin.json', server.kubeconfig()),
      'leader-elect': false,
      'secure-port': 0,
      'bind-address': '127.0.0.1',
      'kube-api-qps': 200,
    };
    server.launch('kube-scheduler', shared);
    server.launch('kube-controller-manager', {
      ...shared,
      controllers: 'disruption,replicaset,serviceaccount',
      'flex-volume-plugin-dir': server.files.home,
    });
    this.kubelets = this.playKubelets();
  }

  async stop() {
    this.isStopped = true;
    await this.kubelets;
  }

  /** Only for Pods labelled `runs`, as the others need no more than a Node. */
  async playKubelets() {
    const RUNNING = {status: {phase: 'Running', conditions: [{type: 'Ready', status: 'True'}]}};
    for (; !this.isStopped; await sleep(100)) {
      const {items} = await this.server.call('GET', '/api/v1/pods?labelSelector=runs').catch(() => ({items: []}));
      for (const {metadata, spec, status} of items) {
        const path = `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;
        // The Pod can be gone by now.
        if (metadata.deletionTimestamp)
          await this.server.call('DELETE', `${path}?gracePeriodSeconds=0`).catch(() => undefined);
        else if (this.startsPods && spec.nodeName && status.phase === 'Pending')
          await this.server.call('PATCH', `${path}/status`, RUNNING).catch(() => undefined);
      }
    }
  }

  /** The server taints a new Node as not ready, and nothing here would take that off. */
  async addNode(node) {
    await this.server.create(node);
    await this.server.call('PATCH', pathOf(node, node.metadata.name), {spec: {taints: node.spec.taints ?? null}});
  }

  /** Once Pods can be created in it. */
  async newNamespace() {
    const namespace = await this.server.newNamespace();
    await eventually(() => this.server.call('GET', `/api/v1/namespaces/${namespace}/serviceaccounts/default`));
    return namespace;
  }

  async pods(namespace) {
    return (await this.server.call('GET', `/api/v1/namespaces/${namespace}/pods`)).items;
  }

  /** True if the server allows it. */
  evict({metadata: {namespace, name}}) {
    const eviction = {apiVersion: 'policy/v1', kind: 'Eviction', metadata: {namespace, name}};
    return this.server.call('POST', `/api/v1/namespaces/${namespace}/pods/${name}/eviction`, eviction).then(
      () => true,
      () => false,
    );
  }
}

export const kubeconfigSecret = (namespace, kubeconfig) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  type: 'cluster.x-k8s.io/secret',
  metadata: {name: 'prod-kubeconfig', namespace},
  stringData: {value: typeof kubeconfig === 'string' ? kubeconfig : JSON.stringify(kubeconfig)},
});
