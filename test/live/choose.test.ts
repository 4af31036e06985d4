import {describe, expect, test} from '@jest/globals';
import {DAY, settled} from '../support/builders.js';
import {ClusterState, roleRules} from '../support/cluster-state.js';
import {withKeeper} from '../support/keeper.js';
import {useApiServer} from '../support/live.js';
import {named} from '../support/planning.js';
import {describeLive} from '../support/programs.js';
import {eventually, PLUGIN} from '../support/sandbox.js';
import {inScene} from '../support/scene.js';
import {marked, three} from '../support/situations.js';

const inRacks = (racks) => settled([...racks].map((rack, index) => ({name: `m${index}`, labels: {rack}})));

describeLive('remove', () => {
  const server = useApiServer();
  const kept = (build, {user, ...options}, use) =>
    inScene(server, build, {user}, (scene) => withKeeper(scene.state, options, (keeper) => use({...scene, keeper})));

  test('chooses what explain previews, evenly and around the kept', () =>
    kept(inRacks('xxxyyyzzz'), {}, async ({operator, keeper}) => {
      const words = 'md/web --replicas 6 --balance-by rack --keep m0,node/node-m3';
      expect(named(await operator.plan(`explain ${words}`), 'delete')).toEqual(['m1', 'm4', 'm6']);
      const {code, stdout} = await operator.run(`remove ${words} --yes`);
      expect([code, keeper.gone]).toEqual([0, ['m1', 'm4', 'm6']]);
      expect(stdout).toMatch(/m1 +delete .* x .*chosen: it evens out rack[^]*By rack: x 3 -> 2, y 3 -> 2, z 3 -> 2/);
    }));

  test('--marked takes the marked Machines', () =>
    kept(settled(['a', marked('y'), marked('z')]), {}, async ({operator, keeper}) => {
      expect([(await operator.run('remove md/web --marked --yes')).code, keeper.counts, keeper.gone]).toEqual([
        0,
        [3, 1],
        ['y', 'z'],
      ]);
    }));

  test('--batch waits for each batch to go', () =>
    kept(settled([...'axyz']), {drains: false}, async ({operator, keeper, state}) => {
      const {done, output} = operator.start(PLUGIN, 'remove x y z --batch 2 --yes'.split(' '));
      await eventually(() => expect(output.stdout).toMatch(/y: Deleting/));
      expect([await state.replicas(), await state.deleting()]).toEqual([2, ['x', 'y']]);
      keeper.drains = true;
      expect([(await done).code, keeper.counts, keeper.mostDeleting, keeper.gone]).toEqual([
        0,
        [4, 2, 1],
        2,
        [...'xyz'],
      ]);
    }));

  test('--max-deletions refuses, with nothing written', () =>
    inScene(server, three, {}, async ({operator, gateway}) => {
      const {code, stderr} = await operator.run('remove md/web --replicas 1 --max-deletions 1 --yes');
      expect([code, gateway.writes, stderr]).toEqual([3, [], expect.stringContaining('[too-many]')]);
    }));

  describe('leaves a record', () => {
    test('that deletions lists', () =>
      kept(three, {}, async ({operator, state}) => {
        await operator.run(['remove', 'z', '--yes', '--reason', 'bad disk']);
        expect((await operator.json('deletions')).recent).toMatchObject([
          {
            version: 1,
            operation: 'remove',
            user: 'admin',
            machines: [{name: 'z', node: 'node-z'}],
            replicas: {from: 3, to: 2},
            reason: 'bad disk',
          },
        ]);
        expect((await operator.run('deletions md/web')).stdout).toMatch(/admin.*z.*bad disk/);
        expect((await operator.kubectl('describe md web')).stdout).toContain('MachinesRemoved');
        expect(await state.events()).toHaveLength(1);

        const {stdout: input} = await operator.kubectl('get cl,md,ms,ma,events -o yaml');
        const fromDump = (namespace) => operator.json(`deletions -f - -n ${namespace}`, {input});
        expect((await fromDump(state.namespace)).recent).toMatchObject([{reason: 'bad disk'}]);
        expect((await fromDump('other')).recent).toEqual([]);
      }));

    test('or says once that it may not, and goes on', () =>
      kept(settled([...'ayz']), {user: 'tenant'}, async ({operator, state, keeper}) => {
        await server.grant(
          'tenant',
          state.namespace,
          roleRules('writer').filter(({resources}) => !resources.includes('events')),
        );
        const {code, stderr} = await operator.run('remove y z --batch 1 --yes');
        expect([code, keeper.gone, stderr.match(/No Event was left/g).length]).toEqual([0, ['y', 'z'], 1]);
      }));
  });

  describe('-A', () => {
    test.each(['mark', 'unmark', 'remove --dry-run=server', 'replace --dry-run=server'])(
      '%s finds a Node in any namespace, and refuses a name that two have',
      async (command) => {
        const node = `only-${command.split(' ')[0]}`;
        const build = settled(['a', {name: 'z', node}]);
        const [home, elsewhere] = [await server.seed(build('v1beta2')), await server.seed([])];
        expect((await elsewhere.json(`${command} node/${node} -A --yes`)).namespace).toBe(home.namespace);
        const twin = await server.seed(build('v1beta2'));
        const {code, stderr} = await elsewhere.run(`${command} node/${node} -A --yes`);
        expect([code, stderr]).toEqual([
          1,
          expect.stringMatching(new RegExp(`${home.namespace}[^]*${twin.namespace}`)),
        ]);
      },
    );
  });
});

describeLive('stale marks', () => {
  const server = useApiServer();

  test('are cleared by age across the fleet, except those whose age is not known', async () => {
    const daysOld = (name, days) => ({name, marked: new Date(Date.now() - days * DAY * 1000).toISOString()});
    const operators = [
      await server.seed(settled(['a', daysOld('old', 116), daysOld('fresh', 1)])('v1beta2')),
      await server.seed(settled(['a', daysOld('old', 8), marked('undated')])('v1beta2')),
    ];
    const [first] = operators;
    const listed = async () => (await first.json('marks -A --older-than 7d')).items.map(({machine}) => machine);
    expect([await listed(), (await first.run('marks -A --older-than 7d --fail-on any')).code]).toEqual([
      ['old', 'old', 'undated'],
      3,
    ]);
    const {code, stdout, stderr} = await first.run('unmark -A --older-than 7d');
    expect([code, stdout + stderr]).toEqual([0, expect.stringContaining('age of the mark on undated is not known')]);
    expect(await Promise.all(operators.map((one) => new ClusterState(server, one).marked()))).toEqual([
      ['fresh'],
      ['undated'],
    ]);
    expect((await first.run('marks --older-than 7d --fail-on any')).code).toBe(0);
    expect((await first.run('marks -A --older-than 7d --fail-on any')).code).toBe(3);
  });
});
