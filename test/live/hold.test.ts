/** A removal that holds its Machines, against a real API server. The Keeper or the test plays the controllers. */

import {beforeAll, describe, expect, test} from '@jest/globals';
import {inTopology, MARK, settled} from '../support/builders.js';
import {roleRules} from '../support/cluster-state.js';
import {HOLD, HOLD_HOOK_KEYS, isDeletion, passCountOn, reportDeletions} from '../support/holds.js';
import {withKeeper} from '../support/keeper.js';
import {useApiServer} from '../support/live.js';
import {onPlatform, PLATFORM_CRDS, PLATFORMS} from '../support/platform-scene.js';
import {describeLive} from '../support/programs.js';
import {eventually, PLUGIN, toWords} from '../support/sandbox.js';
import {inScene, isMark, isScale, onFirst} from '../support/scene.js';
import {three} from '../support/situations.js';

const isHold = (request) => isMark(request) && request.body.includes('"capi-scaledown/hold":"');
const isRelease = (request) => isMark(request) && request.body.includes('"capi-scaledown/hold":null');
const rivalMarks = async ({state}) => void (await state.annotate('a', {[MARK]: 'theirs'}));
const setCount =
  (replicas) =>
  async ({state}) =>
    void (await state.patch('machinedeployments/web', {spec: {replicas}}));
const standing = async (state) => ({
  count: await state.replicas(),
  held: await state.held(),
  deleting: await state.deleting(),
});

describeLive('remove, with a hold', () => {
  const server = useApiServer();
  beforeAll(() => server.install(PLATFORM_CRDS));
  const scene = (build, options, use) => inScene(server, build, options, use);
  const kept = (build, options, use) =>
    scene(build, options, (parts) => withKeeper(parts.state, {}, (keeper) => use({...parts, keeper})));

  test("takes the named Machine, and leaves a mark that lands with the count, under the writer's Role", () =>
    kept(
      three,
      {user: 'writer', intercept: onFirst(isScale, rivalMarks)},
      async ({operator, state, keeper, gateway}) => {
        await server.grant('writer', state.namespace, roleRules('writer'));
        const {verdict, writes, notChecked, plans} = await operator.json('remove z --yes');
        expect([verdict, keeper.gone, keeper.counts, keeper.made]).toEqual(['gone', ['z'], [3, 2], 0]);
        expect(writes.map(({operation, state}) => `${operation} ${state}`)).toEqual(
          ['hold', 'delete', 'scale', 'release'].map((operation) => `${operation} done`),
        );
        expect([await state.marks(), notChecked, plans[0].machines[0]]).toMatchObject([
          {a: 'theirs'},
          ['what runs on the Node'],
          {name: 'z', fate: 'delete', reason: 'named'},
        ]);
        expect(Object.keys(JSON.parse(gateway.requests.findLast(isDeletion).body).preconditions)).toEqual([
          'uid',
          'resourceVersion',
        ]);
      },
    ));

  test.each(Object.keys(PLATFORMS))('on %s the count falls where it is kept', (platform) =>
    onPlatform(
      server,
      PLATFORMS[platform],
      {intercept: onFirst(isScale, rivalMarks)},
      async ({operator, state, group, passOn, count}) => {
        const set = `machinesets/${(await state.get('machinesets')).items[0].metadata.name}`;
        await withKeeper(state, {group, set, passOn}, async (keeper) => {
          expect(await operator.run('remove z --yes --timeout 30s')).toMatchObject({code: 0});
          expect([keeper.gone, keeper.made, await count()]).toEqual([['z'], 0, 2]);
        });
      },
    ),
  );

  test('each write waits for the controller, and --wait none for the release', () =>
    scene(settled([...'abz'], inTopology({replicas: 3})), {}, async ({operator, state, gateway}) => {
      state.isPlayed = true;
      const {done, output} = operator.start(PLUGIN, 'remove z --yes --wait none'.split(' '));
      await eventually(() => expect(output.stdout).toContain('Waiting for the controller to see the deletion of z'));
      expect(gateway.requests.some(isScale)).toBe(false);
      await reportDeletions(state);
      await eventually(() => expect(output.stdout).toContain('to see the new count'));
      expect([gateway.requests.some(isScale), await state.held()]).toEqual([true, ['z']]);
      await passCountOn(state);
      expect([(await done).code, await standing(state)]).toEqual([0, {count: 2, held: [], deleting: ['z']}]);
    }));

  const afterHold = (act) =>
    onFirst(isHold, async (event) => {
      const answer = await event.send();
      await act(event);
      return event.relay(answer);
    });

  test.each([
    ['the count changes', afterHold(setCount(4)), 3, 4],
    ['the group is paused', afterHold(({state}) => state.patch('clusters/prod', {spec: {paused: true}})), 3, 3],
    [
      'someone releases it',
      onFirst(isDeletion, async ({state}) => void (await state.annotate('z', {[HOLD_HOOK_KEYS[0]]: null}))),
      3,
      3,
    ],
    ['the deletion never gets an answer', ({request, drop}) => isDeletion(request) && drop(), 1, 3],
  ])('if %s before the deletion, all is taken back', (_, intercept, code, count) =>
    scene(three, {intercept}, async ({operator, state}) => {
      expect([(await operator.run('remove z --yes')).code, await standing(state)]).toEqual([
        code,
        {count, held: [], deleting: []},
      ]);
    }),
  );

  test('a deletion that lands after the hold was taken back does nothing', () => {
    let late;
    const intercept = ({request, send, drop}) => isDeletion(request) && (late ??= send) && drop();
    return scene(three, {intercept}, async ({operator, state}) => {
      await operator.run('remove z --yes');
      expect([(await late()).resume().statusCode, await state.deleting()]).toEqual([409, []]);
    });
  });

  const denial = {kind: 'Status', apiVersion: 'v1', status: 'Failure', code: 403, message: 'frozen'};
  test.each([
    [
      'the server refuses the count',
      onFirst(isScale, ({reply}) => reply(403, denial, {'Audit-Id': 'test'})),
      3,
      /frozen/,
    ],
    ['someone raises the count', onFirst(isScale, setCount(4)), 4, /went from 3 to 4/],
  ])('if %s after the deletion, the Machine is released, to be replaced', (_, intercept, count, cause) =>
    scene(three, {intercept}, async ({operator, state}) => {
      const {code, stderr} = await operator.run('remove z --yes');
      expect([code, await standing(state)]).toEqual([4, {count, held: [], deleting: ['z']}]);
      expect([stderr, stderr]).toEqual([expect.stringMatching(cause), expect.stringContaining('will replace')]);
    }),
  );

  test.each([
    ['before the deletion takes the hold back', isDeletion, {count: 3, held: [], deleting: []}],
    ['after it leaves the hold on, and says so', isScale, {count: 3, held: ['z'], deleting: ['z']}],
  ])('Ctrl-C %s', (_, isMoment, expected) => {
    let run;
    return scene(three, {intercept: onFirst(isMoment, () => run.child.kill('SIGINT'))}, async ({operator, state}) => {
      run = operator.start(PLUGIN, ['remove', 'z', '--yes']);
      const {code, stderr} = await run.done;
      expect([code, await standing(state), stderr.includes('The hold is still on z')]).toEqual([
        130,
        expected,
        expected.held.length > 0,
      ]);
    });
  });

  describe('that was killed after the deletion', () => {
    const killed = (words, use, isMoment = isScale) => {
      let run;
      return scene(three, {intercept: onFirst(isMoment, () => run.child.kill('SIGKILL'))}, async (parts) => {
        run = parts.operator.start(PLUGIN, [...words.split(' '), '--yes']);
        await run.done;
        return use(parts);
      });
    };

    test('shows in marks and deletions, whose command finishes it', () =>
      killed('remove z', async ({operator, state}) => {
        expect((await operator.json('marks')).items).toMatchObject([
          {machine: 'z', type: 'hold', key: HOLD, timeSource: 'value'},
        ]);
        const [{heldBy, waysOut}] = (await operator.json('deletions')).items;
        expect(heldBy).toContain('unfinished removal (count 3 to 2)');
        expect((await operator.paste(`${waysOut[0].command} --yes --wait none`)).code).toBe(0);
        expect(await standing(state)).toEqual({count: 2, held: [], deleting: ['z']});
      }));

    test.each([
      ['the count', isScale],
      ['the release', isRelease],
    ])('is finished from %s by the same command, where the plugin chose', (_, isMoment) =>
      killed(
        'remove md/web --replicas 2 --keep a',
        async ({operator, state}) => {
          expect((await operator.run('remove md/web --replicas 2 --keep a --yes --wait none')).code).toBe(0);
          expect(await standing(state)).toEqual({count: 2, held: [], deleting: ['b']});
        },
        isMoment,
      ),
    );

    test.each(['', '--replicas 1'])('in its second batch is finished by the same command %s', (flag) => {
      const words = `remove b z --batch 1 --yes ${flag}`;
      let run;
      const isLastCount = (request) => isScale(request) && JSON.parse(request.body).at(-1).value === 1;
      return kept(
        three,
        {intercept: onFirst(isLastCount, () => run.child.kill('SIGKILL'))},
        async ({operator, keeper}) => {
          await (run = operator.start(PLUGIN, toWords(words))).done;
          expect([(await operator.run(words)).code, keeper.counts, keeper.gone]).toEqual([0, [3, 2, 1], ['b', 'z']]);
        },
      );
    });

    test('is released by unmark, which asks first', () =>
      killed('remove z', async ({operator, state}) => {
        expect(await operator.run('unmark z')).toMatchObject({
          code: 3,
          stderr: expect.stringContaining('it is replaced'),
        });
        expect(await state.held()).toEqual(['z']);
        expect((await operator.run('unmark z --yes')).code).toBe(0);
        expect(await standing(state)).toEqual({count: 3, held: [], deleting: ['z']});
      }));
  });

  test('a hold in the first format, as stored, is carried on from', () => {
    const annotations = {
      'capi-scaledown/hold':
        '{"version":1,"time":"2026-06-01T00:00:00Z","group":"uid-MachineDeployment-web","from":3,"to":2}',
      'pre-drain.delete.hook.machine.cluster.x-k8s.io/capi-scaledown': 'capi-scaledown',
      'pre-terminate.delete.hook.machine.cluster.x-k8s.io/capi-scaledown': 'capi-scaledown',
    };
    return kept(settled(['a', 'b', {name: 'z', deleting: true, annotations}]), {}, async ({operator, keeper}) => {
      expect([(await operator.run('remove z --yes')).code, keeper.counts, keeper.gone]).toEqual([0, [3, 2], ['z']]);
    });
  });

  describe.each([
    ['its own', three, (replicas) => ['machinedeployments/web', {spec: {replicas}}]],
    [
      'a topology',
      settled([...'abz'], inTopology({replicas: 3})),
      (replicas) => ['clusters/prod', inTopology({replicas}).cluster],
    ],
  ])('a late write of the count, in %s', (_, build, patchFor) => {
    test.each([true, false])('fails once the count has been there and back (by marks: %s)', (byMarks) => {
      let late;
      const intercept = onFirst(isScale, ({send, drop}) => (late = send) && drop());
      return scene(build, {intercept, byMarks}, async ({operator, state}) => {
        expect((await operator.run('remove z --yes --wait none')).code).toBe(0);
        await state.patch(...patchFor(3));
        expect((await late()).resume().statusCode).toBe(422);
      });
    });
  });
});
