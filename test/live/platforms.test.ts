import {beforeAll, describe, expect, test} from '@jest/globals';
import {controllerDeployment, merge, settled, together} from '../support/builders.js';
import {ClusterState} from '../support/cluster-state.js';
import {crd} from '../support/crds.js';
import {reportDeletions} from '../support/holds.js';
import {useApiServer} from '../support/live.js';
import {onPlatform, PLATFORM_CRDS, platformRoles, PLATFORMS} from '../support/platform-scene.js';
import {also, foreign, onRancher, providerControlPlane, rancherCluster, rancherPool} from '../support/platforms.js';
import {describeLive} from '../support/programs.js';
import {inScene, isScale, onFirst} from '../support/scene.js';
import {withStandIn} from '../support/stand-in.js';

const written = ({writes}) =>
  writes.map(({url}) =>
    url.pathname
      .split('/')
      .filter((_, index) => index === 2 || index > 5)
      .join('/'),
  );

describeLive('a platform that owns the count', () => {
  const server = useApiServer();
  beforeAll(() => server.install(PLATFORM_CRDS));

  describe.each(Object.entries(PLATFORMS))('%s', (name, platform) => {
    test("under the example's Role, remove lowers the count there once, and waits for the group", () =>
      onPlatform(
        server,
        platform,
        {user: 'writer'},
        async ({operator, state, gateway, owner, group, count, passOn}) => {
          for (const {kind, metadata, rules} of platformRoles(name)) {
            const isForOwner = metadata.name.endsWith('-owner');
            await server.grant(
              'writer',
              kind === 'ClusterRole' ? undefined : isForOwner ? owner.metadata.namespace : operator.namespace,
              rules,
            );
          }
          const result = await withStandIn(state, {count, passOn, fallsTo: 2, deletes: ['z']}, () =>
            operator.json('remove z --yes'),
          );
          expect(result).toMatchObject({
            verdict: 'gone',
            writes: [
              {operation: 'hold'},
              {operation: 'delete'},
              {path: platform.path, namespace: owner.metadata.namespace, state: 'done'},
              {operation: 'release'},
            ],
          });
          expect(written(gateway)).toEqual([
            'cluster.x-k8s.io/machines/z',
            'cluster.x-k8s.io/machines/z',
            `${owner.apiVersion.split('/')[0]}/${owner.kind.toLowerCase()}s/${owner.metadata.name}`,
            'cluster.x-k8s.io/machines/z',
          ]);
          expect(await state.replicas(group)).toBe(2);
        },
      ));

    test('the patch that explain prints works, and only once', () =>
      onPlatform(server, platform, {}, async ({operator, count, group}) => {
        const [, command] = /Instead: (.*)/.exec((await operator.run(`explain md/${group.split('/')[1]}`)).stdout);
        expect([(await operator.paste(command)).code, await count(), (await operator.paste(command)).code]).toEqual([
          0, 2, 1,
        ]);
      }));

    test('a Machine that goes while the count never reaches the group is no success', () =>
      onPlatform(server, platform, {byMarks: true}, async ({operator, state, count}) => {
        const result = await withStandIn(state, {count, fallsTo: 2, deletes: ['z']}, () =>
          operator.run('remove z --yes --timeout=4s'),
        );
        expect(result).toMatchObject({code: 5, stderr: expect.stringContaining('not seen to reach the group')});
      }));

    test('the hold stays for as long as the count does not reach the group', () =>
      onPlatform(server, platform, {}, async ({operator, state, gateway}) => {
        gateway.afterWrite = () => reportDeletions(state);
        const result = await operator.run('remove z --yes --timeout=2s');
        expect([result.code, result.stderr, await state.held()]).toEqual([
          5,
          expect.stringContaining('to see the new count'),
          ['z'],
        ]);
      }));
  });

  test('a pool that moves in the list before the write is found again', () => {
    let scene;
    const intercept = onFirst(isScale, async () => {
      const {spec} = await server.call('GET', scene.ownerPath);
      await server.call('PATCH', scene.ownerPath, {
        spec: {rkeConfig: {machinePools: spec.rkeConfig.machinePools.toReversed()}},
      });
    });
    return onPlatform(server, PLATFORMS.rancher, {intercept}, async (opened) => {
      scene = opened;
      await scene.operator.json('remove z --yes --wait=none');
      const {spec} = await server.call('GET', scene.ownerPath);
      expect(spec.rkeConfig.machinePools).toMatchObject([
        {name: 'web', quantity: 2},
        {name: 'other', quantity: 9},
      ]);
    });
  });

  test('an older Rancher deletes the group of an empty pool, which is what was wanted', () => {
    const build = also(rancherPool('web', ['z'], []), rancherCluster([{name: 'other'}, {name: 'web', quantity: 1}]));
    return onPlatform(server, {...PLATFORMS.rancher, build}, {}, async ({operator, state, group, count}) => {
      state.isPlayed = true;
      const passOn = () => server.call('DELETE', state.path(group));
      const result = await withStandIn(state, {count, passOn, fallsTo: 0, deletes: ['z']}, () =>
        operator.json('remove z --yes'),
      );
      expect(result.verdict).toBe('gone');
    });
  });

  test('explain counts roles in the other pools too', () => {
    const pools = [
      {name: 'one', quantity: 1},
      {name: 'two', quantity: 2},
    ];
    const build = also(
      together(rancherPool('one', ['a'], ['etcd', 'control-plane']), rancherPool('two', ['b', 'c'], ['etcd'])),
      rancherCluster(pools),
    );
    return onPlatform(server, {build}, {}, async ({operator}) => {
      const {findings} = await operator.plan('explain one');
      expect(findings.filter(({code}) => code === 'role-emptied')).toMatchObject([
        {message: expect.stringContaining('control-plane role')},
      ]);
    });
  });

  test("a NodePool's name leads to its group, from either namespace, and to its own controller", () =>
    onPlatform(server, PLATFORMS.hypershift, {}, async ({operator, home, state}) => {
      const deployment = controllerDeployment('cluster-api-controller:v1.9.5', {
        name: 'cluster-api',
        namespace: operator.namespace,
      });
      await server.create({...deployment, metadata: {...deployment.metadata, labels: {}}});
      for (const where of ['', `-n ${home}`]) {
        expect(await operator.plan(`explain nodepool/web ${where}`)).toMatchObject({
          target: {namespace: operator.namespace},
          rules: {version: 'v1.9.5'},
        });
      }
      await operator.json('mark z');
      await operator.json(`unmark nodepool/web --all -n ${home}`);
      expect(await state.marked()).toEqual([]);
    }));

  describe('someone who is granted objects by name', () => {
    const byName = (apiGroup, resources, resourceNames) => ({
      apiGroups: [apiGroup],
      resources,
      resourceNames,
      verbs: ['get', 'patch'],
    });

    test('can mark and unmark, is asked first, and is told what a ranking needs', () =>
      onPlatform(server, PLATFORMS.rancher, {user: 'tenant'}, async ({operator, state, cluster}) => {
        await server.grant('tenant', operator.namespace, [
          byName('cluster.x-k8s.io', ['machines', 'machinedeployments', 'clusters'], ['z', `${cluster}-web`, cluster]),
        ]);
        expect([(await operator.run('mark z')).code, await state.marked()]).toEqual([3, []]);
        expect([(await operator.run('mark z --yes')).code, await state.marked()]).toEqual([0, ['z']]);
        for (const words of [
          `explain md/${cluster}-web`,
          'explain machine/z',
          'remove machine/z --yes',
          'mark node/node-z',
        ]) {
          expect(await operator.run(words)).toEqual({
            code: 1,
            stdout: '',
            stderr: expect.stringMatching(/forbidden to list machine(set)?s.cluster.x-k8s.io[^]*"list" permission/),
          });
        }
        expect([(await operator.run('unmark machine/z --yes')).code, await state.marked()]).toEqual([0, []]);
      }));

    test('can remove, once they may list Machines and groups', () =>
      onPlatform(server, PLATFORMS.rancher, {user: 'tenant'}, async ({operator, state, cluster, count, passOn}) => {
        const grant = (rule) => server.grant('tenant', operator.namespace, [rule]);
        await grant({
          apiGroups: ['cluster.x-k8s.io'],
          resources: ['machines', 'machinesets', 'machinedeployments'],
          verbs: ['list', 'patch'],
        });
        expect(await operator.run('remove z --yes')).toMatchObject({
          code: 3,
          stderr: expect.stringContaining('forbidden to get clusters.provisioning.cattle.io'),
        });
        await grant(byName('provisioning.cattle.io', ['clusters'], [cluster]));
        await grant(byName('cluster.x-k8s.io', ['clusters'], [cluster]));
        const result = await withStandIn(state, {count, passOn, fallsTo: 2, deletes: ['z']}, () =>
          operator.json('remove z --yes'),
        );
        expect([result.verdict, result.plans[0].certainty]).toEqual(['gone', 'exact']);
      }));
  });

  test('a fleet of owners is read in one list', async () => {
    const one = (index) =>
      JSON.parse(
        JSON.stringify(onRancher()('v1beta2'))
          .replaceAll(/\bprod\b/g, `c${index}`)
          .replaceAll(/"([abz]|uid-Machine-[abz])"/g, `"$1${index}"`),
      );
    const build = () =>
      Array.from({length: 10}, (_, index) => one(index))
        .flat()
        .map((object) =>
          merge(object, {metadata: {annotations: {'objectset.rio.cattle.io/owner-namespace': undefined}}}),
        );
    await inScene(server, build, {}, async ({operator, gateway}) => {
      const {items} = await operator.json('explain');
      expect(items.map(({replicas}) => replicas.owner.writable && replicas.owner.resource)).toEqual(
        Array(10).fill('clusters.provisioning.cattle.io'),
      );
      expect(gateway.requests.filter(({url}) => url.pathname.includes('provisioning'))).toHaveLength(1);
    });
  });

  test('an old Metal3 host is read to find its Machine', async () => {
    await server.install([crd('metal3.io', 'BareMetalHost', ['v1alpha1'])]);
    const infrastructureRef = {apiGroup: 'infrastructure.cluster.x-k8s.io', kind: 'Metal3Machine', name: 'm3m'};
    const host = foreign('metal3.io/v1alpha1', 'BareMetalHost', 'rack7', 'fleet', {
      spec: {consumerRef: infrastructureRef},
    });
    const build = also(
      settled(['a', {name: 'z', patch: {spec: {providerID: 'metal3://1234', infrastructureRef}}}]),
      host,
    );
    await inScene(server, build, {}, async ({operator, state}) => {
      expect((await operator.plan('explain bmh/rack7')).focus).toBe('z');
      await operator.json('mark rack7');
      expect(await state.marked()).toEqual(['z']);
    });
  });

  test.each([
    ['k3s', 'KThreesControlPlane', 'v1beta2', 'c', ['cluster.x-k8s.io/machines/c']],
    ['talos', 'TalosControlPlane', 'v1alpha3', 'a', ['cluster.x-k8s.io/machines/a']],
    ['k0s', 'K0sControlPlane', 'v1beta1', 'a', []],
  ])('remove works on a %s control plane', async (provider, kind, version, name, marks) => {
    await server.install([crd('controlplane.cluster.x-k8s.io', kind, [version])]);
    await inScene(server, providerControlPlane(provider, null, [...'abc']), {}, async ({operator, state, gateway}) => {
      const plural = `${kind.toLowerCase()}s`;
      if (provider === 'k0s')
        expect(await operator.run('mark c --yes')).toMatchObject({
          code: 3,
          stderr: expect.stringContaining('never reads a mark'),
        });
      const count = () => new ClusterState(server, operator, version).replicas(`${plural}/cp`);
      const result = await withStandIn(state, {count, fallsTo: 2, deletes: [name]}, () =>
        operator.json(`remove ${name} --yes`),
      );
      expect([result.verdict, written(gateway)]).toEqual([
        'gone',
        [...marks, `controlplane.cluster.x-k8s.io/${plural}/cp/scale`],
      ]);
    });
  });
});
