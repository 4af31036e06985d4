import {expect, test} from '@jest/globals';
import {asList, settled} from '../support/builders.js';
import {roleRules} from '../support/cluster-state.js';
import {watched} from '../support/health.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {eventually, PLUGIN} from '../support/sandbox.js';
import {inScene} from '../support/scene.js';
import {nodeOf} from '../support/workload.js';

const pair = watched(settled(['a', 'b']));
const notReady = () => ({
  status: {
    conditions: [
      {type: 'NodeReady', status: 'False', reason: 'NodeNotReady', lastTransitionTime: new Date().toISOString()},
    ],
  },
});

describeLive('upcoming', () => {
  const server = useApiServer();

  test('--watch follows a Machine that fails its check and recovers', () =>
    inScene(server, pair, {}, async ({operator, state}) => {
      const {output, child, done} = operator.start(PLUGIN, ['upcoming', '--watch']);
      await eventually(() => expect(output.stderr).toMatch(/No Machine is set to go[^]*Watching/));
      await state.patch('machines/b/status', notReady());
      await eventually(() => expect(output.stdout).toMatch(/b +due +\S+Z +health-check/));
      await state.patch('machines/b/status', {status: {conditions: []}});
      await eventually(() => expect(output.stdout).toMatch(/b is no longer/));
      child.kill('SIGINT');
      // It may still be computing, and then dies of the signal.
      expect([130, 'SIGINT']).toContain((await done).code);
    }));

  test('the reader Role is enough, and without its rule for health checks nothing passes', () =>
    inScene(server, pair, {user: 'reader'}, async ({operator, state}) => {
      const rules = roleRules('reader');
      await server.grant(
        'reader',
        state.namespace,
        rules.map((rule) => ({...rule, resources: rule.resources.filter((one) => one !== 'machinehealthchecks')})),
      );
      expect(await operator.run('upcoming --fail-on any')).toMatchObject({
        code: 3,
        stderr: expect.stringContaining('not everything could be checked'),
      });
      expect((await operator.run('explain md/web')).stdout).toContain('Health checks were not read.');
      await server.grant('reader', state.namespace, rules);
      await eventually(async () => expect((await operator.run('upcoming --fail-on any')).code).toBe(0));
    }));

  test('for a deletion that is held up, deletions names what was deleted too early', () => {
    const controlPlaneRef = {apiGroup: 'controlplane.cluster.x-k8s.io', kind: 'KubeadmControlPlane', name: 'cp'};
    return inScene(server, settled(['a', 'b'], {cluster: {spec: {controlPlaneRef}}}), {}, async ({operator, admin}) => {
      await admin.kubectl('delete machines.cluster.x-k8s.io b --wait=false');
      const later = `deletions --now ${new Date(Date.now() + 3_600_000).toISOString()}`;
      expect((await operator.json(later)).items).toMatchObject([
        {name: 'b', deletedFirst: ['KubeadmControlPlane cp is gone']},
      ]);
      expect((await operator.run(later)).stdout).toContain('KubeadmControlPlane cp is gone');
    });
  });

  test('-l reaches the labels of Nodes', () =>
    inScene(server, pair, {}, async ({operator}) => {
      const nodes = operator.write(
        'nodes.json',
        asList([nodeOf('a'), nodeOf('b', {metadata: {labels: {rack: 'r7'}}})]).replaceAll(
          '"fleet"',
          `"${operator.namespace}"`,
        ),
      );
      const result = await operator.json(`remove -l node:rack=r7 --dry-run=client --workload-file ${nodes}`);
      expect(result.machines.map(({name}) => name)).toEqual(['b']);
    }));
});
