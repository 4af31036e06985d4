import {describe, expect, test} from '@jest/globals';
import {Operator} from '../support/api-server.js';
import {
  controllerDeployment,
  controlPlane,
  deployment,
  inTopology,
  machinePool,
  MARK,
  NOW,
  referencedObjects,
  settled,
  together,
  withReferences,
} from '../support/builders.js';
import {roleRules} from '../support/cluster-state.js';
import {clusterApiCrds, crd} from '../support/crds.js';
import {capture, CAPTURE_TIME, capturePath, recordings} from '../support/data.js';
import {withGateway} from '../support/gateway.js';
import {useApiServer} from '../support/live.js';
import {codes, fates, findingOf, named} from '../support/planning.js';
import {describeLive} from '../support/programs.js';

const READER_RULES = roleRules('reader');
const many = (count) =>
  Array.from({length: count}, (_, index) => ({name: `m${String(index).padStart(4, '0')}`, age: 60}));
const isMachineList = ({url}) => url.pathname.endsWith('/machines');

async function expectSameAsFile(server, name) {
  const operator = await server.seed(capture(name));
  const flags = `--capi-version v1.13.4 --now ${CAPTURE_TIME}`;
  // A server that converts nothing cannot serve v1beta1 as v1.13 does, which the plugin notices.
  const sharedCodes = (plan) => codes(plan).filter((code) => code !== 'release-assumed');
  const essence = ({items}) =>
    items.map((plan) => [plan.target.name, plan.certainty, sharedCodes(plan), plan.machines]);
  const {items} = await operator.json(`explain -f ${capturePath(name)} ${flags}`);
  const machine = items[0].machines[0].name;
  const targets = [
    '',
    'md-0',
    'ms/prod-web-4pskk',
    `machine/${machine}`,
    `node/${machine}`,
    ...items.map(({target}) => `${target.kind}/${target.name}`),
  ];
  expect(items).toHaveLength(5);
  for (const target of targets) {
    const live = await operator.kubectl(`capi-scaledown explain ${target} ${flags} -o json`);
    expect(live.stderr).toBe('');
    expect(essence(JSON.parse(live.stdout))).toEqual(
      essence(await operator.json(`explain ${target} -f ${capturePath(name)} ${flags}`)),
    );
  }
}

describeLive('a management cluster that stores v1beta2', () => {
  const server = useApiServer();

  test.each(['steady-v1beta2', 'troubled-v1beta2'])(
    '%s gives the same plans through kubectl as from its file',
    (name) => expectSameAsFile(server, name),
  );

  test('recorded cases in which Machines are not where their labels say', async () => {
    const cases = recordings('workers-1.13.jsonl.gz').filter(
      ({tags, target}) =>
        /orphan|foreign|staleuid|relabelled|move/.test(tags) ||
        (target.kind !== 'MachineSet' && tags.includes('ondelete')),
    );
    for (const {objects, target, replicas, capiVersion, now, outcomes} of cases.filter(
      (one, index) => index % 3 === 0 && one.outcomes.length === 1,
    )) {
      const operator = await server.seed(objects.filter(({metadata}) => metadata.namespace === target.namespace));
      const plan = await operator.plan(
        `explain ${target.kind}/${target.name} --replicas ${replicas} --capi-version ${capiVersion} --now ${now}`,
      );
      expect(named(plan, 'delete')).toEqual(
        outcomes[0].filter((name) => !named(plan, 'deleting').includes(name)).sort(),
      );
    }
  });

  test('a set that its deployment no longer selects is still read', async () => {
    const relabelled = {spec: {selector: {matchLabels: {tier: 'new'}}}};
    const sets = [
      {template: 'v1', machines: ['old']},
      {machines: [{name: 'new', labels: {tier: 'new'}}], patch: {...relabelled, metadata: {labels: {tier: 'new'}}}},
    ];
    const operator = await server.seed(deployment(sets, {patch: relabelled})('v1beta2'));
    expect(fates(await operator.plan('explain md/web'))).toEqual({old: 'delete', new: 'keep'});
  });

  test('pools and other control planes are listed, not guessed', async () => {
    const talos = controlPlane(['cp-a'], {cluster: {spec: {controlPlaneRef: {kind: 'TalosControlPlane'}}}});
    const operator = await server.seed(
      together(talos, machinePool(['p']))('v1beta2').filter(({kind}) => kind !== 'KubeadmControlPlane'),
    );
    for (const target of ['cp', 'taloscontrolplane/cp', 'machine/cp-a', 'mp/pool', 'node/node-p']) {
      expect(await operator.plan(`explain ${target}`)).toMatchObject({
        certainty: 'unknown',
        machines: [{fate: 'maybe'}],
      });
    }
  });

  test('a group whose Cluster is gone deletes nothing', async () => {
    const plan = await (await server.seed(settled(['a'])('v1beta2').slice(1))).plan('explain md/web');
    expect([fates(plan), codes(plan)]).toEqual([{a: 'keep'}, ['stalled']]);
  });

  test('-A covers every namespace, and an empty one says so', async () => {
    const [first, second] = [await server.seed(settled(['a'])('v1beta2')), await server.seed([])];
    expect((await second.run('explain -A')).stdout).toMatch(new RegExp(`^${first.namespace} +md/web `, 'm'));
    expect(await second.run('explain')).toEqual({
      code: 0,
      stdout: '',
      stderr: `No groups found in namespace ${second.namespace} of context test.\n`,
    });
  });

  test.each(['md/wbe', 'wbe', 'md/..', 'md/web,metadata.name=web', 'md/web?x=#'])(
    'the unknown name %s lists the nearest',
    async (target) => {
      const {code, stderr} = await (await server.seed(settled(['a'])('v1beta2'))).run(`explain ${target}`);
      expect([code, stderr]).toEqual([1, expect.stringMatching(/There is no .*\n {2}Nearest: md\/web/)]);
    },
  );

  test('the suggested commands work when pasted', async () => {
    const plain = await server.seed(
      settled(['a', 'b'], {
        patch: {spec: {template: {metadata: {annotations: {[MARK]: ''}}}}},
      })('v1beta2'),
    );
    const before = await plain.plan('explain md/web');
    expect((await plain.paste(findingOf(before, 'mark-in-template').fix)).code).toBe(0);
    expect((await plain.paste((await plain.plan('explain md/web')).replicas.command)).code).toBe(0);
    expect(await plain.plan('explain md/web')).toMatchObject({
      replicas: {current: 1},
      findings: [{code: 'scale-down-pending'}],
    });

    const classy = await server.seed(settled(['a', 'b'], inTopology({replicas: 2}))('v1beta2'));
    await classy.paste((await classy.plan('explain md-0')).replicas.command);
    expect((await classy.kubectl('get cluster prod -o jsonpath={..machineDeployments[*].replicas}')).stdout).toBe(
      '9 1',
    );
  });

  describe('requests', () => {
    test('one group is read by namespace and label, side by side', async () => {
      const {namespace} = await server.seed(settled(['a'])('v1beta2'));
      // None of these is answered until all three have been asked.
      const waiting = [];
      const meet = ({url}) =>
        /\/(machines|machinesets|clusters)$/.test(url.pathname)
          ? new Promise((resolve) => waiting.push(resolve) === 3 && waiting.forEach((release) => release()))
          : undefined;
      await withGateway(server, meet, async (gateway) => {
        expect((await new Operator(server, {namespace, server: gateway.url}).run('explain md/web')).code).toBe(0);
        const [{url, headers}] = gateway.requests.filter(isMachineList);
        expect(url.pathname).toBe(`/apis/cluster.x-k8s.io/v1beta2/namespaces/${namespace}/machines`);
        expect(Object.fromEntries(url.searchParams)).toEqual({
          limit: '500',
          labelSelector: 'cluster.x-k8s.io/cluster-name=prod,cluster.x-k8s.io/deployment-name=web',
        });
        expect(headers['accept-encoding']).toBe('gzip');
        expect(gateway.writes).toEqual([]);
      });
    });

    test('lists are paged, and start over if the server expires them', async () => {
      const {namespace} = await server.seed(settled(many(1100))('v1beta2'));
      let hasExpired = false;
      const expire = ({url}, {reply}) =>
        url.searchParams.has('continue') &&
        !hasExpired &&
        (hasExpired = reply(410, {message: 'too old', metadata: {continue: 'inconsistent'}}));
      await withGateway(server, expire, async (gateway) => {
        const plan = await new Operator(server, {namespace, server: gateway.url}).plan('explain md/web');
        expect([plan.machines.length, named(plan, 'delete')]).toEqual([1100, ['m0000']]);
        expect(gateway.requests.filter(isMachineList).map(({url}) => url.searchParams.has('continue'))).toEqual([
          false,
          true,
          false,
          true,
          true,
        ]);
      });
    });

    test('a server without aggregated discovery is asked group by group', async () => {
      const {namespace} = await server.seed(settled(['a'])('v1beta2'));
      await withGateway(
        server,
        ({headers}) => void (headers.accept = 'application/json'),
        async (gateway) => {
          expect(
            named(await new Operator(server, {namespace, server: gateway.url}).plan('explain web'), 'delete'),
          ).toEqual(['a']);
        },
      );
    });

    test("ages are measured on the server's clock", async () => {
      const {namespace} = await server.seed(settled(['a'])('v1beta2'));
      await withGateway(
        server,
        async (_, {relay, send}) => relay(await send(), {date: new Date(NOW).toUTCString()}),
        async (gateway) => {
          expect(
            (await new Operator(server, {namespace, server: gateway.url}).plan('explain md/web')).evaluatedAt,
          ).toMatch(/^2026-06-01T00:0/);
        },
      );
    });
  });

  describe('permissions', () => {
    const fleet = together(controlPlane(['cp-a']), settled(['a', 'b']))('v1beta2');
    const allowed = async (rules) => {
      const operator = await server.seed(fleet, {user: 'tenant'});
      await server.grant('tenant', operator.namespace, rules);
      return operator;
    };
    const listing = (...resources) => [{verbs: ['list'], apiGroups: ['cluster.x-k8s.io'], resources}];

    test('the documented Role answers everything in its namespace, over a range of releases', async () => {
      const operator = await allowed(READER_RULES);
      for (const target of ['', 'web', 'kcp/cp', 'node/node-a']) {
        const {items, findings} = await operator.json(`explain ${target}`);
        expect(findings).toEqual([]);
        for (const plan of items) {
          expect(plan).toMatchObject({
            certainty: 'exact',
            rules: {version: null, range: {from: 'v1.11.0', to: 'v1.14.0'}, source: 'discovery'},
          });
          expect(plan.findings).toMatchObject([
            {code: 'not-checked', severity: 'info', message: expect.stringContaining('deployments.apps')},
          ]);
        }
      }
      expect((await operator.run('explain -A')).stderr).toMatch(/forbidden to list .* across all namespaces/);
    });

    test.each(['md/web', ''])(
      'explain %s without the Machines is an error that names the permission',
      async (target) => {
        const operator = await allowed(listing('machinedeployments', 'machinesets', 'clusters'));
        const stderr = expect.stringContaining(`list machines.cluster.x-k8s.io in namespace ${operator.namespace}`);
        expect(await operator.run(`explain ${target}`)).toEqual({code: 1, stdout: '', stderr});
      },
    );

    test('without Clusters and control planes, it says what it could not see', async () => {
      const operator = await allowed(listing('machinedeployments', 'machinesets', 'machines'));
      const {items, findings} = await operator.json('explain');
      expect(items).toMatchObject([
        {
          certainty: 'approximate',
          findings: expect.arrayContaining([
            expect.objectContaining({message: expect.stringContaining('list clusters.')}),
          ]),
        },
      ]);
      expect(findings).toContainEqual(
        expect.objectContaining({
          severity: 'warning',
          message: expect.stringContaining('KubeadmControlPlanes are not listed'),
        }),
      );
    });
  });
});

describeLive('a server that grows into a management cluster that stores v1beta1', () => {
  const server = useApiServer([]);
  const rulesSeenBy = async (operator, target = 'md/web') => (await operator.plan(`explain ${target}`)).rules;

  test('without Cluster API, it says so', async () => {
    await server.install([crd('machine.example.com', 'Machine', ['v1beta1'])]);
    expect(await new Operator(server).run('explain')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Cluster API is not installed at context test'),
    });
  });

  describe('with it', () => {
    let installing;
    // Another provider shares the group of control planes, at a version that kubeadm's does not have.
    const installed = () =>
      (installing ??= server.install([
        ...clusterApiCrds(['v1beta1']),
        crd('controlplane.cluster.x-k8s.io', 'OtherControlPlane', ['v1beta2']),
      ]));

    test('steady-v1beta1 gives the same plans through kubectl as from its file', async () => {
      await installed();
      await expectSameAsFile(server, 'steady-v1beta1');
    });

    test('outdated Machines are found from their configs, or left open if those are forbidden', async () => {
      await installed();
      const references = [
        ...referencedObjects('v1beta1', 'a'),
        ...referencedObjects('v1beta1', 'b'),
        ...referencedObjects('v1beta1', 'c', {config: {preKubeadmCommands: ['old']}}),
      ];
      references.at(-2).metadata.labels = {};
      const admin = await server.seed([
        ...controlPlane([...'abc'].map((name) => withReferences({name})))('v1beta1'),
        ...references,
      ]);
      expect(await admin.plan('explain kcp/cp').then((plan) => [plan.certainty, named(plan, 'delete')])).toEqual([
        'exact',
        ['a', 'c'],
      ]);

      await server.grant('tenant', admin.namespace, READER_RULES.slice(0, 2));
      const open = await new Operator(server, {namespace: admin.namespace, user: 'tenant'}).plan('explain kcp/cp');
      expect([open.certainty, named(open, 'delete')]).toEqual(['approximate', []]);
      expect(JSON.stringify(open.findings)).toContain('list kubeadmconfigs.bootstrap.cluster.x-k8s.io');
    });

    test('each better source narrows the release', async () => {
      await installed();
      const admin = await server.seed(together(controlPlane(['cp-a']), settled(['a']))('v1beta1'));
      const tenant = new Operator(server, {namespace: admin.namespace, user: 'tenant'});
      await server.grant('tenant', admin.namespace, READER_RULES);
      expect(await rulesSeenBy(tenant)).toEqual({
        version: null,
        range: {from: 'v1.6.0', to: 'v1.8.12'},
        source: 'discovery',
      });
      expect((await rulesSeenBy(admin)).source).toBe('crd');

      await server.newNamespace('capi-system');
      await server.install([crd('clusterctl.cluster.x-k8s.io', 'Provider', ['v1alpha3'])]);
      const metadata = {name: 'cluster-api', namespace: 'capi-system'};
      await server.create({
        apiVersion: 'clusterctl.cluster.x-k8s.io/v1alpha3',
        kind: 'Provider',
        metadata,
        type: 'CoreProvider',
        providerName: 'cluster-api',
        version: 'v1.8.1',
      });
      expect(await rulesSeenBy(admin)).toMatchObject({version: 'v1.8.1', source: 'clusterctl'});

      await server.create(controllerDeployment('cluster-api-controller:v1.8.4'));
      expect(await rulesSeenBy(admin)).toMatchObject({version: 'v1.8.4', source: 'deployment'});
      expect((await rulesSeenBy(admin, 'kcp/cp')).version).toBeNull();

      await server.grant('tenant', 'capi-system', [{verbs: ['get'], apiGroups: ['apps'], resources: ['deployments']}]);
      expect(await rulesSeenBy(tenant)).toMatchObject({version: 'v1.8.4', source: 'deployment'});
    });
  });
});
