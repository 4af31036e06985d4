import {beforeAll, expect, test} from '@jest/globals';
import {crd} from '../support/crds.js';
import {useApiServer} from '../support/live.js';
import {findingOf, named} from '../support/planning.js';
import {describeLive} from '../support/programs.js';
import {rke2, rke2Deployment} from '../support/rke2.js';
import {inScene} from '../support/scene.js';
import {withStandIn} from '../support/stand-in.js';

const GROUP = 'controlplane.cluster.x-k8s.io';
const members = rke2(['a', {name: 'b', conditions: {Ready: 'False'}}, 'c']);

describeLive('an RKE2 control plane', () => {
  const server = useApiServer();
  beforeAll(async () => {
    // The real one has no scale subresource either.
    const definition = crd(GROUP, 'RKE2ControlPlane', ['v1beta1', 'v1beta2']);
    for (const {subresources} of definition.spec.versions) delete subresources.scale;
    await server.install([definition]);
    await server.newNamespace('rke2-control-plane-system');
    await server.create(rke2Deployment('v0.24.4'));
  });

  test('explain names the member that goes, by any of its names, and its command works', () =>
    inScene(server, members, {}, async ({operator, state}) => {
      for (const target of [
        'rke2controlplane/cp',
        'rke2controlplanes.controlplane.cluster.x-k8s.io/cp',
        'cp',
        'node/node-a',
        '',
      ]) {
        const plan = await operator.plan(`explain ${target}`);
        expect([named(plan, 'delete'), plan.certainty, plan.rules.version]).toEqual([['b'], 'exact', 'v0.24.4']);
      }
      const {stdout} = await operator.run('explain cp');
      expect(stdout).toContain('3 -> 2 replicas, RKE2 provider v0.24.4');
      await operator.paste(/To scale: (.*)/.exec(stdout)[1]);
      expect(await state.replicas('rke2controlplanes/cp')).toBe(2);
    }));

  test('remove marks the member, patches the object itself, and sees it go', () =>
    inScene(server, members, {}, async ({operator, state, gateway}) => {
      const count = () => state.replicas('rke2controlplanes/cp');
      const result = await withStandIn(state, {count, fallsTo: 2, deletes: ['c']}, () =>
        operator.json('remove c --yes'),
      );
      expect([result.verdict, gateway.writes.map(({url}) => url.pathname.split('/').slice(-2).join('/'))]).toEqual([
        'gone',
        ['machines/c', 'rke2controlplanes/cp'],
      ]);
    }));

  test('remove refuses while another member is unhealthy', () =>
    inScene(
      server,
      rke2(['a', {name: 'b', conditions: {EtcdMemberHealthy: 'False'}}, 'c']),
      {},
      async ({operator, gateway}) => {
        expect(await operator.run('remove c --yes')).toMatchObject({
          code: 3,
          stderr: expect.stringContaining('b has EtcdMemberHealthy=False'),
        });
        expect(gateway.writes).toEqual([]);
      },
    ));

  test('someone who may not list it is told so, and gets no prediction', () =>
    inScene(server, members, {user: 'tenant'}, async ({operator}) => {
      await server.grant('tenant', operator.namespace, [
        {apiGroups: ['cluster.x-k8s.io'], resources: ['*'], verbs: ['list', 'patch']},
      ]);
      const plan = await operator.plan('explain rke2controlplane/cp');
      expect([plan.certainty, findingOf(plan, 'not-checked').message]).toEqual([
        'unknown',
        expect.stringContaining(`forbidden to get rke2controlplanes.${GROUP}`),
      ]);
      expect((await operator.run('remove c --yes')).code).toBe(3);
    }));
});
