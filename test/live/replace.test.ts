import {beforeAll, describe, expect, test} from '@jest/globals';
import {controlPlane, MARK, settled, together} from '../support/builders.js';
import {roleRules} from '../support/cluster-state.js';
import {crd} from '../support/crds.js';
import {isDeletion} from '../support/holds.js';
import {withKeeper} from '../support/keeper.js';
import {useApiServer} from '../support/live.js';
import {onPlatform, PLATFORM_CRDS, PLATFORMS} from '../support/platform-scene.js';
import {describeLive} from '../support/programs.js';
import {eventually, PLUGIN} from '../support/sandbox.js';
import {inScene, isScale, onFirst} from '../support/scene.js';
import {inGit, three} from '../support/situations.js';

const NOTE = 'capi-scaledown/replace';
const inRack = (name, rack) => ({name, labels: {rack}});
const CONTROL_PLANE = {group: 'kubeadmcontrolplanes/cp', set: null};

describeLive('replace', () => {
  const server = useApiServer();
  beforeAll(() => server.install(PLATFORM_CRDS));
  const kept = (build, {intercept, user, byMarks, ...options}, use) =>
    inScene(server, build, {intercept, user, byMarks}, (scene) =>
      withKeeper(scene.state, options, (keeper) => use({...scene, keeper})),
    );

  test('a worker gets its successor first, and the count ends where it began', () =>
    kept(three, {}, async ({operator, state, keeper}) => {
      const {code, stdout} = await operator.kubectl([
        'capi-scaledown',
        'replace',
        'node/node-z',
        '--yes',
        '--reason',
        'bad disk',
      ]);
      expect([code, keeper.counts, keeper.leastReady, keeper.gone]).toEqual([0, [3, 4, 3], 3, ['z']]);
      expect(stdout).toContain('1 of 1: z gone, new1 Ready');
      expect([await state.names(), await state.noted(), await state.marked()]).toEqual([['a', 'b', 'new1'], [], []]);
      expect(await state.events()).toMatchObject([
        {
          reason: 'MachinesReplaced',
          involvedObject: {kind: 'MachineDeployment', name: 'web'},
          message: expect.stringMatching(/^admin .*z \(Node node-z\).*bad disk/),
        },
      ]);
    }));

  test('--batch sets how many at a time', () =>
    kept(settled([...'axyz']), {}, async ({operator, keeper}) => {
      const result = await operator.json('replace x y z --batch 2 --yes');
      expect([keeper.counts, keeper.leastReady, keeper.gone]).toEqual([[4, 6, 4, 5, 4], 4, [...'xyz']]);
      expect(result).toMatchObject({
        kind: 'RemovalResult',
        operation: 'replace',
        verdict: 'gone',
        successors: ['new1', 'new2', 'new3'],
      });
    }));

  test('--no-surge never writes the count, so it serves where Git owns that', () =>
    kept(inGit, {}, async ({operator, keeper, gateway}) => {
      const refused = await operator.run('replace b z --yes');
      expect([refused.code, gateway.writes]).toEqual([3, []]);
      const fix = /(kubectl capi-scaledown replace .*--no-surge.*)/.exec(refused.stderr)[1];
      expect((await operator.paste(`${fix} --yes`)).code).toBe(0);
      expect([keeper.counts, keeper.leastReady, keeper.gone]).toEqual([[3], 2, ['b', 'z']]);
      expect(JSON.parse(gateway.writes.find(({method}) => method === 'DELETE').body).preconditions.uid).toMatch(
        /-Machine-b$/,
      );
    }));

  test('control plane members go one at a time, whatever --batch says', () =>
    kept(controlPlane([...'ayz']), CONTROL_PLANE, async ({operator, keeper}) => {
      expect((await operator.run('replace y z --batch 2 --yes')).code).toBe(0);
      expect([keeper.counts, keeper.leastReady, keeper.gone]).toEqual([[3], 2, ['y', 'z']]);
    }));

  test('a member that falls ill between two turns stops the run', () => {
    const ill = {status: {conditions: [{type: 'EtcdMemberHealthy', status: 'False'}]}};
    const intercept = onFirst(
      ({method, url}) => method === 'DELETE' && !url.searchParams.has('dryRun'),
      async ({state}) => void (await state.patch('machines/a/status', ill)),
    );
    return kept(controlPlane([...'ayz']), {...CONTROL_PLANE, intercept}, async ({operator, keeper}) => {
      const {code, stderr} = await operator.run('replace y z --yes --timeout 4s');
      expect([code, keeper.gone]).toEqual([5, ['y']]);
      expect(stderr).toContain('waiting for a, which');
    });
  });

  test('a selector evacuates a rack across groups, workers first, and spares the successors that land in it', () => {
    const build = together(
      controlPlane([inRack('c1', 'r7'), 'c2', 'c3']),
      settled([inRack('a', 'r7'), inRack('b', 'r1')]),
    );
    return kept(build, {}, ({operator, state}) =>
      withKeeper(state, CONTROL_PLANE, async (members) => {
        members.made = 10;
        const {code, stdout} = await operator.run('replace -A -l rack=r7 --yes');
        expect([code, await state.names()]).toEqual([0, ['b', 'c2', 'c3', 'new1', 'new11']]);
        expect(stdout).toMatch(/^2 Machines of 2 groups would be replaced[^]*1 of 2: a gone[^]*2 of 2: c1 gone/);
      }),
    );
  });

  test.each(Object.keys(PLATFORMS))('on %s the count is raised and lowered where it is kept', (platform) =>
    onPlatform(server, PLATFORMS[platform], {}, async ({operator, state, group, passOn, count, gateway}) => {
      const set = `machinesets/${(await state.get('machinesets')).items[0].metadata.name}`;
      await withKeeper(state, {group, set, passOn}, async (keeper) => {
        const {code, stderr} = await operator.run('replace z --yes --timeout 30s');
        expect({code, stderr}).toMatchObject({code: 0});
        expect([keeper.counts, keeper.gone, await count()]).toEqual([[3, 4, 3], ['z'], 3]);
        expect(gateway.writes.filter(({url}) => url.pathname.endsWith('/scale'))).toEqual([]);
      });
    }),
  );

  test('a rival mark during the surge is left alone', () =>
    kept(three, {hasCapacity: false}, async ({operator, state, keeper}) => {
      const {done} = operator.start(PLUGIN, ['replace', 'z', '--yes']);
      await eventually(async () => expect(await state.names()).toContain('new1'));
      await state.annotate('a', {[MARK]: 'theirs'});
      keeper.hasCapacity = true;
      expect([(await done).code, keeper.counts, keeper.gone, await state.marked()]).toEqual([
        0,
        [3, 4, 3],
        ['z'],
        ['a'],
      ]);
    }));

  test('of the same command started twice, the loser leaves the note to the winner', () => {
    let [winner, operatorOfBoth] = [];
    const intercept = onFirst(isScale, async ({state}) => {
      winner = operatorOfBoth.start(PLUGIN, ['replace', 'z', '--yes']);
      await eventually(async () => expect(await state.replicas()).toBe(4));
    });
    return kept(three, {hasCapacity: false, intercept}, async ({operator, state, keeper}) => {
      operatorOfBoth = operator;
      expect([(await operator.run('replace z --yes')).code, await state.noted()]).toEqual([3, ['z']]);
      winner.child.kill('SIGKILL');
      keeper.hasCapacity = true;
      expect([(await operator.run('replace z --yes')).code, keeper.counts, keeper.gone]).toEqual([0, [3, 4, 3], ['z']]);
    });
  });

  test("a successor that has the old Node's name is not replaced in turn", () =>
    kept(three, {hasCapacity: false}, async ({operator, state, keeper}) => {
      const words = 'replace node/node-z --no-surge --yes';
      const first = operator.start(PLUGIN, words.split(' '));
      await eventually(async () =>
        expect([await state.names(), (await state.events()).length]).toEqual([['a', 'b', 'new1'], 1]),
      );
      first.child.kill('SIGKILL');
      await state.patch('machines/new1/status', {status: {...keeper.model.status, nodeRef: {name: 'node-z'}}});
      expect([(await operator.run(words)).code, keeper.gone, await state.noted()]).toEqual([0, ['z'], []]);
      // Now only the Event tells.
      expect(await operator.run(words)).toMatchObject({
        code: 3,
        stderr: expect.stringContaining('name it as machine/new1'),
      });
    }));

  test('it says so if someone changed the count meanwhile', () => {
    const intercept = onFirst(
      isDeletion,
      async ({state}) => void (await state.patch('machinedeployments/web', {spec: {replicas: 4}})),
    );
    return kept(three, {intercept}, async ({operator}) => {
      const {message} = await operator.json('replace z --no-surge --yes');
      expect(message).toMatch(/^z was replaced\. Meanwhile someone else changed the count of md\/web from 3 to 4\./);
    });
  });

  test('by marks, a rival mark during the surge stops it before the count falls', () =>
    kept(three, {hasCapacity: false, byMarks: true}, async ({operator, state, keeper}) => {
      const {done} = operator.start(PLUGIN, ['replace', 'z', '--yes']);
      await eventually(async () => expect(await state.names()).toContain('new1'));
      await state.annotate('a', {[MARK]: 'theirs'});
      keeper.hasCapacity = true;
      const {code, stderr} = await done;
      expect([code, keeper.counts, keeper.gone, await state.marked()]).toEqual([3, [3, 4], [], ['a']]);
      expect(stderr).toMatch(/To continue: .* replace z/);
    }));

  describe('when no successor comes', () => {
    const timedOut = (use) =>
      kept(three, {hasCapacity: false}, async (scene) => {
        const {code, stdout} = await scene.operator.run('replace z --yes --timeout 3s -o json');
        expect([code, scene.keeper.gone, await scene.state.marked(), await scene.state.noted()]).toEqual([
          5,
          [],
          [],
          ['z'],
        ]);
        return use(scene, JSON.parse(stdout));
      });

    test('the command that goes on does not raise the count again', () =>
      timedOut(async ({operator, keeper}, {next}) => {
        keeper.hasCapacity = true;
        expect((await operator.paste(next.replace('3s', '30s'))).code).toBe(0);
        expect([keeper.counts, keeper.gone]).toEqual([[3, 4, 3], ['z']]);
      }));

    test('the command that backs out takes only the successor', () =>
      timedOut(async ({operator, keeper, state}, {backOut}) => {
        expect((await operator.paste(backOut.replace('remove', 'remove --yes').replace('3s', '30s'))).code).toBe(0);
        expect([keeper.counts, await state.names(), await state.noted()]).toEqual([[3, 4, 3], ['a', 'b', 'z'], []]);
      }));

    test('marks lists the note, and unmark clears it', () =>
      timedOut(async ({operator, state}) => {
        expect((await operator.json('marks')).items).toMatchObject([{machine: 'z', key: NOTE}]);
        expect([(await operator.run('unmark z --yes')).code, await state.noted()]).toEqual([0, []]);
      }));
  });

  test('a note in the first format, as stored, is carried on from', () => {
    const note = (namespace) =>
      `{"version":1,"role":"batch","time":"2026-06-01T00:00:00Z","group":"${namespace}-MachineDeployment-web","replicas":2,"raisedTo":3,"unready":[],"readyReplicas":0,"names":["z"]}`;
    return kept(settled(['a', 'z', 'successor']), {}, async ({operator, keeper, state}) => {
      await state.annotate('z', {[NOTE]: note(operator.namespace)});
      expect([(await operator.run('replace z --yes')).code, keeper.counts, keeper.gone]).toEqual([0, [3, 2], ['z']]);
    });
  });

  test.each(['client', 'server'])('a %s dry run writes nothing', (kind) =>
    inScene(server, three, {}, async ({operator, gateway, state}) => {
      const {code, stdout} = await operator.run(`replace z --dry-run=${kind}`);
      expect([code, gateway.writes, await state.events()]).toEqual([0, [], []]);
      expect(stdout).toMatch(/scale md\/web from 3 to 4[^]*scale md\/web from 4 to 3/);
    }),
  );

  test('a missing template is a refusal, and one that is there is not', async () => {
    await server.install([crd('infrastructure.cluster.x-k8s.io', 'DiskTemplate', ['v1beta2'])]);
    const build = (api) => JSON.parse(JSON.stringify(three(api)).replaceAll('TestMachineTemplate', 'DiskTemplate'));
    await inScene(server, build, {}, async ({operator, state}) => {
      const words = 'replace z --dry-run=client --drain-check=off';
      expect(await operator.run(words)).toMatchObject({
        code: 3,
        stderr: expect.stringContaining('DiskTemplate v2 does not exist'),
      });
      const metadata = {name: 'v2', namespace: state.namespace};
      await server.create({apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta2', kind: 'DiskTemplate', metadata});
      expect(await operator.json(words)).toMatchObject({
        notChecked: ['the drain'],
        message: expect.stringContaining('that could run pass. Not checked: the drain.'),
      });
    });
  });

  test.each(['', '--no-surge'])("the writer's Role is enough for replace %s", (flag) =>
    kept(three, {user: 'writer'}, async ({operator, state, keeper}) => {
      await server.grant('writer', state.namespace, roleRules('writer'));
      expect((await operator.run(`replace z --yes ${flag}`)).code).toBe(0);
      expect([keeper.gone, (await state.events()).length]).toEqual([['z'], 1]);
    }),
  );
});
