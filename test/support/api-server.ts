import {spawn} from 'node:child_process';
import {randomUUID} from 'node:crypto';
import {once} from 'node:events';
import {mkdirSync, openSync, readFileSync, symlinkSync} from 'node:fs';
import {Agent, request} from 'node:https';
import {createServer} from 'node:net';
import {join} from 'node:path';
import {text} from 'node:stream/consumers';
import {createSecureContext} from 'node:tls';
import {certificate} from './certificates.js';
import {clusterApiCrds, pluralOf} from './crds.js';
import {eventually, PLUGIN, Sandbox, toWords} from './sandbox.js';

/** Everyone but the admin starts with no permissions. */
const USERS = ['admin', 'tenant', 'reader', 'writer', 'nobody'];
export const tokenOf = (user) => `secret-token-of-${user}`;

const base64 = (value) => Buffer.from(value).toString('base64');

export async function freePorts(count) {
  const servers = Array.from({length: count}, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export function pathOf({apiVersion, kind, metadata: {namespace}}, name = '') {
  const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  return `${root}${namespace ? `/namespaces/${namespace}` : ''}/${kind.toLowerCase()}s${name && `/${name}`}`;
}

/** A real etcd and kube-apiserver on loopback. No controllers run. */
export class ApiServer {
  files = new Sandbox();
  authority = certificate('test-ca');
  serving = certificate('apiserver', {issuer: this.authority, hosts: ['127.0.0.1', '::1', '192.0.2.7', 'api.test']});
  agent = new Agent({secureContext: createSecureContext({ca: this.authority.cert}), keepAlive: true});
  processes = [];
  waiting = new Set();
  namespaces = 0;
  programs;
  url;
  etcd;

  constructor(programs) {
    this.programs = programs;
  }

  async start(versions = ['v1beta1', 'v1beta2']) {
    const [client, peer, port] = await freePorts(3);
    [this.etcd, this.url] = [`http://127.0.0.1:${client}`, `https://127.0.0.1:${port}`];
    const peerUrl = `http://127.0.0.1:${peer}`;
    const accountKey = this.files.write('sa.key', this.serving.key);
    const tokens = USERS.map((user) => `${tokenOf(user)},${user},${user}${user === 'admin' ? ',system:masters' : ''}`);
    this.launch('etcd', {
      'data-dir': join(this.files.home, 'etcd'),
      'experimental-watch-progress-notify-interval': '1s',
      'listen-client-urls': this.etcd,
      'advertise-client-urls': this.etcd,
      'listen-peer-urls': peerUrl,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `default=${peerUrl}`,
    });
    this.launch('kube-apiserver', {
      'etcd-servers': this.etcd,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'secure-port': port,
      'endpoint-reconciler-type': 'none',
      'tls-cert-file': this.files.write('server.crt', this.serving.cert),
      'tls-private-key-file': this.files.write('server.key', this.serving.key),
      'client-ca-file': this.files.write('ca.crt', this.authority.cert),
      'token-auth-file': this.files.write('tokens.csv', tokens.join('\n')),
      'authorization-mode': 'RBAC',
      'service-cluster-ip-range': '10.0.0.0/24',
      'service-account-issuer': 'https://127.0.0.1',
      'service-account-key-file': accountKey,
      'service-account-signing-key-file': accountKey,
    });
    await eventually(() => this.call('GET', '/readyz'), 100_000).catch((error) => {
      throw new Error(
        `${error.message}\n${readFileSync(join(this.files.home, 'kube-apiserver.log'), 'utf8').slice(-2000)}`,
      );
    });
    if (versions.length > 0) await this.install(clusterApiCrds(versions));
    return this;
  }

  launch(program, flags) {
    const log = openSync(join(this.files.home, `${program}.log`), 'w');
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    this.processes.push(spawn(this.programs[program], args, {stdio: ['ignore', log, log], env: this.files.env}));
  }

  async stop() {
    this.agent.destroy();
    for (const child of this.processes.splice(0).reverse()) {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    }
  }

  /** As the admin. Throws unless it succeeds. */
  async call(method, path, body?, headers = {}) {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const outgoing = request(this.url + path, {
      method,
      agent: this.agent,
      headers: {Authorization: `Bearer ${tokenOf('admin')}`, 'Content-Type': type, ...headers},
    });
    const [response] = await once(outgoing.end(body && JSON.stringify(body)), 'response');
    const answer = await text(response);
    if (method !== 'GET') this.announceWrite(path);
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${response.statusCode} ${answer}`);
    return answer.startsWith('{') ? JSON.parse(answer) : answer;
  }

  /** A platform's object is in a namespace whose name starts that of its Machines. */
  announceWrite(path) {
    const written = /\/namespaces\/([^/]+)/.exec(path)?.[1];
    for (const {namespace, wake} of this.waiting)
      if (namespace === written || namespace.startsWith(`${written}-`)) wake();
  }

  /** Resolves after the next write by a test or through a gateway. Others go unseen, so it also does after half a second. */
  async nextWrite(namespace) {
    const waiter = {namespace};
    await new Promise((resolve) => {
      this.waiting.add(Object.assign(waiter, {wake: resolve}));
      setTimeout(resolve, 500);
    });
    this.waiting.delete(waiter);
  }

  create(object) {
    return this.call('POST', pathOf(object), object);
  }

  async install(crds) {
    await Promise.all(crds.map((one) => this.create(one)));
    for (const {spec} of crds) {
      const {name: version} = spec.versions.find(({storage}) => storage);
      await eventually(() => this.call('GET', `/apis/${spec.group}/${version}/${spec.names.plural}`));
      await eventually(async () => {
        const {items} = await this.call('GET', '/apis', undefined, {
          Accept: 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList',
        });
        const served = items
          .find(({metadata}) => metadata.name === spec.group)
          .versions.filter(({resources}) => resources.some(({resource}) => resource === spec.names.plural));
        if (served.length < spec.versions.filter((one) => one.served).length)
          throw new Error(`${spec.names.plural} are not discovered yet`);
      });
    }
  }

  async callEtcd(path, body) {
    const response = await fetch(`${this.etcd}/v3/kv/${path}`, {method: 'POST', body: JSON.stringify(body)});
    if (!response.ok) throw new Error(`etcd: ${await response.text()}`);
    return response.json();
  }

  async newNamespace(name = `test-${++this.namespaces}`) {
    await this.create({apiVersion: 'v1', kind: 'Namespace', metadata: {name}});
    return name;
  }

  /** Writes straight to etcd, which is the only way to keep uids, ages and status. Uids are made unique to the namespace. */
  async load(objects, namespace) {
    const puts = objects.map((object) => {
      // The server only tracks who writes what on an object that already has managedFields.
      const managedFields = [
        {
          manager: 'seed',
          operation: 'Update',
          apiVersion: object.apiVersion,
          fieldsType: 'FieldsV1',
          fieldsV1: {'f:spec': {}},
        },
      ];
      const metadata = {uid: randomUUID(), managedFields, ...object.metadata, namespace, resourceVersion: undefined};
      const key = `/registry/${object.apiVersion.split('/')[0]}/${pluralOf(object.kind)}/${namespace}/${metadata.name}`;
      const value = JSON.stringify({...object, metadata}).replaceAll('"uid":"uid-', `"uid":"${namespace}-`);
      return {requestPut: {key: base64(key), value: base64(value)}};
    });
    while (puts.length > 0) await this.callEtcd('txn', {success: puts.splice(0, 100)});
  }

  /** A fresh namespace that holds these objects, and a user whose context points at it. */
  async seed(objects, options = {}) {
    const namespace = await this.newNamespace();
    await this.load(objects, namespace);
    return new Operator(this, {namespace, ...options});
  }

  async grant(user, namespace, rules) {
    const [apiVersion, name] = ['rbac.authorization.k8s.io/v1', `test-${randomUUID()}`];
    const kind = namespace ? 'Role' : 'ClusterRole';
    await this.create({apiVersion, kind, metadata: {name, namespace}, rules});
    await this.create({
      apiVersion,
      kind: `${kind}Binding`,
      metadata: {name, namespace},
      roleRef: {kind, name},
      subjects: [{kind: 'User', name: user}],
    });
    const [{verbs, apiGroups, resources, resourceNames}] = rules;
    const [resource, subresource] = resources[0].split('/');
    const resourceAttributes = {
      namespace,
      verb: verbs[0],
      group: apiGroups[0],
      resource,
      subresource,
      name: resourceNames?.[0],
    };
    await eventually(async () => {
      const review = {
        apiVersion: 'authorization.k8s.io/v1',
        kind: 'SubjectAccessReview',
        metadata: {},
        spec: {user, resourceAttributes},
      };
      if (!(await this.create(review)).status.allowed) throw new Error('the role is not in force yet');
    });
  }

  kubeconfig({namespace, user = 'admin', server = this.url, cluster = {}, credentials = {token: tokenOf(user)}} = {}) {
    return {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      contexts: [{name: 'test', context: {cluster: 'test', user: 'test', namespace}}],
      clusters: [
        {name: 'test', cluster: {server, 'certificate-authority-data': base64(this.authority.cert), ...cluster}},
      ],
      users: [{name: 'test', user: credentials}],
    };
  }
}

/** Someone with real kubectl and the plugin on PATH, and a kubeconfig for the test server. */
export class Operator extends Sandbox {
  namespace;

  constructor(server, options = {}) {
    super();
    this.namespace = options.namespace;
    this.write('.kube/config', server.kubeconfig(options));
    mkdirSync(join(this.home, 'bin'));
    symlinkSync(server.programs.kubectl, join(this.home, 'bin/kubectl'));
    symlinkSync(options.plugin ?? PLUGIN, join(this.home, 'bin/kubectl-capi_scaledown'));
  }

  kubectl(words, options?) {
    return this.exec(join(this.home, 'bin/kubectl'), toWords(words), options);
  }

  /** Pastes a command into a shell. */
  paste(command) {
    return this.exec('/bin/sh', ['-c', command]);
  }
}
