import {once} from 'node:events';
import {existsSync} from 'node:fs';
import {createServer} from 'node:net';
import {join} from 'node:path';
import {afterAll, beforeAll, describe, expect, test} from '@jest/globals';
import {DUMP_WORKLOAD} from '../../src/model/workload.js';
import {Operator} from '../support/api-server.js';
import {settled} from '../support/builders.js';
import {ClusterState, roleRules} from '../support/cluster-state.js';
import {withGateway} from '../support/gateway.js';
import {useApiServer} from '../support/live.js';
import {findingOf} from '../support/planning.js';
import {describeLiveTerminal, programs} from '../support/programs.js';
import {eventually, PLUGIN} from '../support/sandbox.js';
import {inScene} from '../support/scene.js';
import {withStandIn} from '../support/stand-in.js';
import {inTerminal} from '../support/terminal.js';
import {kubeconfigSecret, WorkloadCluster} from '../support/workload-cluster.js';
import {drainOf, nodeOf, podOn, summaryOf, withMember} from '../support/workload.js';

const fleet = withMember(settled(['a', 'b', 'c']));

describeLiveTerminal('a workload cluster with the real scheduler and disruption controller', () => {
  const server = useApiServer();
  const cluster = new WorkloadCluster(server);
  const HOME = 'fleet';
  let [state, apps] = [];

  /** One server is both clusters. `ledger` on a may never be disrupted, `web` on b one at a time, and c has the room. */
  beforeAll(async () => {
    cluster.start();
    await server.load(fleet('v1beta2'), await server.newNamespace(HOME));
    await server.create(kubeconfigSecret(HOME, server.kubeconfig({user: 'reader'})));
    await server.grant('reader', undefined, roleRules('workload'));
    state = new ClusterState(server, {namespace: HOME});
    apps = await cluster.newNamespace();
    for (const [machine, app, replicas, maxUnavailable] of [
      ['a', 'ledger', 1, 0],
      ['b', 'web', 3, 1],
    ]) {
      await cluster.addNode(nodeOf(machine, {metadata: {labels: {[app]: ''}}}));
      const [metadata, selector] = [{name: app, namespace: apps}, {matchLabels: {app}}];
      const {spec} = podOn(undefined, app, {spec: {nodeSelector: {[app]: ''}}});
      await server.create({
        apiVersion: 'apps/v1',
        kind: 'ReplicaSet',
        metadata,
        spec: {replicas, selector, template: {metadata: {labels: {app, runs: ''}}, spec}},
      });
      await server.create({
        apiVersion: 'policy/v1',
        kind: 'PodDisruptionBudget',
        metadata,
        spec: {selector, maxUnavailable},
      });
    }
    await eventually(async () => {
      const {items} = await server.call('GET', `/apis/policy/v1/namespaces/${apps}/poddisruptionbudgets`);
      expect(items.map(({status}) => status.currentHealthy)).toEqual([1, 3]);
    });
    await cluster.addNode(nodeOf('c', {metadata: {labels: {ledger: '', web: ''}}}));
  });
  afterAll(() => cluster.stop());

  const operator = (options = {}) => new Operator(server, {namespace: HOME, ...options});
  const podsOn = async (node) => (await cluster.pods(apps)).filter(({spec}) => spec.nodeName === node);

  test('a drain that is called blocked is refused by the server', async () => {
    const result = await operator().plan('explain md/web --drain');
    expect([summaryOf(drainOf(result)), result.workload.source]).toEqual([
      'blocked for-ever budget',
      'the Secret fleet/prod-kubeconfig',
    ]);
    expect(await cluster.evict((await podsOn('node-a'))[0])).toBe(false);
  });

  test("a context, a kubeconfig and kubectl's own dump give the same forecast", async () => {
    const user = operator();
    const {stdout} = await user.kubectl(DUMP_WORKLOAD.split(' ').slice(1));
    const sources = [
      '--drain',
      '--workload-context test',
      `--workload-kubeconfig ${user.write('other', server.kubeconfig())}`,
      `--workload-file ${user.write('dump.json', stdout)}`,
    ];
    const drains = await Promise.all(sources.map(async (words) => drainOf(await user.plan(`explain md/web ${words}`))));
    expect(drains).toEqual(sources.map(() => drains[0]));
  });

  test.each([
    ['a', '', 3, /--allow drain-blocked/],
    ['a', '--allow drain-blocked', 0, /blocked for ever/],
    ['a', '--drain-check=refuse', 3, /ledger keeps/],
    ['b', '--drain-check=refuse', 0, /completes slowly/],
    ['a', '--drain-check=off', 0, /^(?![^]*DRAIN)/],
  ])('remove %s %s', (name, flag, code, shown) =>
    withGateway(server, undefined, async (gateway) => {
      const result = await operator({server: gateway.url}).run(`remove ${name} --dry-run=server ${flag}`);
      expect([result.code, result.stdout + result.stderr]).toEqual([code, expect.stringMatching(shown)]);
      expect(gateway.requests.some(({url}) => url.pathname.includes('/secrets/'))).toBe(!flag.endsWith('off'));
    }),
  );

  test('the TUI shows it for the highlighted Machine, and before a removal', () =>
    inTerminal(programs.tmux, operator(), 'tui md/web', {}, async (terminal) => {
      await terminal.waitFor('Drain: blocked for ever (budget ledger)');
      terminal.press('j');
      await terminal.waitFor('Drain: completes slowly');
      terminal.press('k', 'x');
      expect(await terminal.waitFor('Refused: remove 1 Machine')).toContain('The deletion of a is blocked');
    }));

  test('a drain that is called serialised is refused at first, and completes', async () => {
    expect(drainOf(await operator().plan('explain node/node-b --drain'), 'b')).toMatchObject({
      verdict: 'completes',
      serialised: true,
      pods: Array(3).fill({fit: 'fits'}),
    });
    await server.call('PATCH', '/api/v1/nodes/node-b', {spec: {unschedulable: true}});
    cluster.startsPods = false;
    expect(await Promise.all((await podsOn('node-b')).map((pod) => cluster.evict(pod)))).toContain(false);
    cluster.startsPods = true;
    await eventually(async () =>
      expect(await Promise.all((await podsOn('node-b')).map((pod) => cluster.evict(pod)))).toEqual([]),
    );
  });

  describe('the Secret', () => {
    const withSecret = (kubeconfig, use, options = {}) =>
      inScene(server, fleet, options, async (scene) => {
        if (kubeconfig) await server.create(kubeconfigSecret(scene.operator.namespace, await kubeconfig(scene)));
        const {code, stdout, stderr} = await scene.operator.run(
          'explain md/web --drain -o json --fail-on warning -v 6',
        );
        const [result] = JSON.parse(stdout).items;
        expect([code, drainOf(result).verdict]).toEqual([3, 'uncertain']);
        expect(stdout + stderr).not.toContain('secret-token');
        await use(findingOf(result, 'not-checked').message, scene);
      });
    const exec = (home) => ({
      apiVersion: 'client.authentication.k8s.io/v1',
      command: 'touch',
      args: [join(home, 'ran')],
      interactiveMode: 'Never',
    });

    test.each([
      ['exec', (home) => ({credentials: {exec: exec(home)}})],
      ['auth-provider', () => ({credentials: {'auth-provider': {name: 'gcp'}}})],
      ['tokenFile', (home) => ({credentials: {tokenFile: join(home, '.kube/config')}})],
      ['client-key', (home) => ({credentials: {'client-key': join(home, '.kube/config')}})],
      ['certificate-authority', (home) => ({cluster: {'certificate-authority': join(home, '.kube/config')}})],
      ['proxy-url', () => ({cluster: {'proxy-url': server.url}})],
      ['insecure-skip-tls-verify', () => ({cluster: {'insecure-skip-tls-verify': true}})],
      ['a field that is not needed', () => ({credentials: {'secret-token-as-a-key': 'x'}})],
    ])('is not used if it sets %s', (field, options) =>
      withSecret(
        ({operator, gateway}) => server.kubeconfig({server: gateway.url, ...options(operator.home)}),
        (message, {operator, gateway}) => {
          expect(message).toContain(`because it sets ${field},`);
          expect([
            existsSync(join(operator.home, 'ran')),
            gateway.requests.filter(({url}) => url.pathname.endsWith('/nodes')),
          ]).toEqual([false, []]);
        },
      ),
    );

    test.each([
      ['is missing', undefined, 'does not exist'],
      ['is not YAML', () => 'token: "secret-token', 'does not hold a kubeconfig'],
      [
        'names plain HTTP',
        () => server.kubeconfig({server: server.url.replace('https', 'http')}),
        'not a plain https address',
      ],
      ["leads to another Cluster's Nodes", () => server.kubeconfig(), 'does not belong to Machine'],
      ['may not list Nodes', () => server.kubeconfig({user: 'nobody'}), 'may not list nodes'],
    ])('that %s gives not-checked, and the flag that helps', (_, kubeconfig, cause) =>
      withSecret(kubeconfig, (message) => expect(message).toMatch(new RegExp(`${cause}.*--workload-context`))),
    );

    test("never gets the user's credentials", () =>
      withSecret(
        ({gateway}) => server.kubeconfig({server: gateway.url, credentials: {}}),
        (_, {gateway}) => {
          const toWorkload = gateway.requests.filter(({url}) => url.pathname.endsWith('/nodes'));
          expect(new Set(toWorkload.map(({headers}) => headers.authorization))).toEqual(new Set([undefined]));
        },
      ));

    test('that leads to a server which never answers is given up on', async () => {
      const silent = createServer((socket) => socket.resume().on('error', () => undefined)).listen(0, '127.0.0.1');
      await once(silent, 'listening');
      await withSecret(
        () => server.kubeconfig({server: `https://127.0.0.1:${silent.address().port}`}),
        (message) => expect(message).toMatch(/no server that answers \(timed out after 1\.\d+s\)/),
      ).finally(() => silent.close());
    });
  });

  test('while remove waits it names the Pod and the budget, and deletions follows the Machine until it is gone', async () => {
    const user = operator();
    const watching = user.start(PLUGIN, ['deletions', '--watch']);
    await eventually(() => expect(watching.output.stderr).toContain('Watching'));
    const conditions = [{type: 'Deleting', status: 'True', reason: 'DrainingNode'}];
    const then = () => state.patch('machines/a/status', {status: {conditions}});
    const removing = user.start(PLUGIN, ['remove', 'a', '--yes', '--allow', 'drain-blocked']);
    await withStandIn(state, {fallsTo: 2, deletes: ['a'], holds: true, then}, () =>
      eventually(() =>
        expect(removing.output.stdout).toMatch(
          /a: Deleting; waiting for the drain of its Node.*ledger keeps \S+ledger-/,
        ),
      ),
    );
    await eventually(() => expect(watching.output.stdout).toMatch(/a +md\/web +\S+ +drain/));
    expect((await user.json('deletions --drain')).items).toMatchObject([{name: 'a', drain: {verdict: 'blocked'}}]);
    await state.finishDeleting('a');
    expect(await removing.done).toMatchObject({code: 0, stdout: expect.not.stringContaining('held up')});
    await eventually(() => expect(watching.output.stdout).toContain('a is gone.'));
    watching.child.kill('SIGINT');
    expect([130, 'SIGINT']).toContain((await watching.done).code);
  });
});
