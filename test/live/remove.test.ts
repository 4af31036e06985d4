import {describe, expect, test} from '@jest/globals';
import {controlPlane, inTopology, machinePool, machineSet, MARK, settled, together} from '../support/builders.js';
import {roleRules} from '../support/cluster-state.js';
import {withGateway} from '../support/gateway.js';
import {denyDeletions} from '../support/holds.js';
import {useApiServer} from '../support/live.js';
import {describeLive, describeLiveTerminal, programs} from '../support/programs.js';
import {eventually, PLUGIN} from '../support/sandbox.js';
import {inScene, isMark, isScale, onFirst} from '../support/scene.js';
import {atAutoscalerMinimum, etcdMember, HOOK, hooked, inGit, rollingOut, three} from '../support/situations.js';
import {withStandIn} from '../support/stand-in.js';
import {inTerminal} from '../support/terminal.js';

const afterMark = (change) =>
  onFirst(isMark, async ({send, relay, state}) => {
    const answer = await send();
    await change(state);
    return relay(answer);
  });

describeLive('remove, where the Machines cannot be held and it goes by marks', () => {
  const server = useApiServer();
  const scene = (build, use, options?) => inScene(server, build, {byMarks: true, ...options}, use);

  describe('takes exactly the named Machines', () => {
    test('from a MachineDeployment, under the documented Role without delete', () =>
      scene(
        three,
        async ({operator, state, gateway}) => {
          const withoutDelete = roleRules('writer').filter(({verbs}) => !verbs.includes('delete'));
          await server.grant('writer', operator.namespace, withoutDelete);
          const result = await withStandIn(state, {fallsTo: 2, deletes: ['z']}, () =>
            operator.json('remove node/node-z --yes'),
          );
          expect(result).toMatchObject({
            kind: 'RemovalResult',
            verdict: 'gone',
            plans: [{replicas: {current: 3, desired: 2}}],
            writes: [
              {operation: 'mark', name: 'z', state: 'done'},
              {operation: 'scale', name: 'web', from: 3, to: 2, state: 'done'},
            ],
            machines: [{name: 'z', state: 'gone'}],
          });
          const patches = gateway.requests.filter(({method}) => method === 'PATCH');
          expect(patches.map(({url}) => `${url.pathname.split('/').at(-1)} ${url.searchParams.get('dryRun')}`)).toEqual(
            ['z All', 'scale All', 'z null', 'scale null'],
          );
          expect(JSON.parse(patches[3].body).map(({op, path}) => `${op} ${path}`)).toEqual([
            'test /metadata/uid',
            'test /metadata/resourceVersion',
            'test /spec/replicas',
            'replace /spec/replicas',
          ]);
        },
        {user: 'writer', byMarks: false},
      ));

    test('from several groups in one run', () =>
      scene(together(controlPlane([...'abcde']), machineSet(['x', 'y'])), async ({operator, state}) => {
        const count = async () =>
          (await state.replicas('kubeadmcontrolplanes/cp')) + (await state.replicas('machinesets/web'));
        const {code, stdout} = await withStandIn(state, {count, fallsTo: 4, deletes: ['d', 'e', 'y']}, () =>
          operator.run('remove d e y --yes'),
        );
        expect([code, await state.replicas('kubeadmcontrolplanes/cp'), await count()]).toEqual([0, 3, 4]);
        expect(stdout).toMatch(
          /^y: gone\n[^]*d, e and y are gone, and no other Machine went\. Not checked: the drain\.\n$/m,
        );
      }));

    test.each([
      ['with a count has that entry lowered', {replicas: 3}, [9, 2], 3],
      ['without a count gets none added', {}, [9, undefined], 2],
    ])('a topology %s', (_, entry, counts, ownCount) =>
      scene(settled(['a', 'b', 'z'], inTopology(entry)), async ({operator, state}) => {
        expect((await operator.run('remove z --yes --wait none')).code).toBe(0);
        const {machineDeployments} = (await state.get('clusters/prod')).spec.topology.workers;
        expect([machineDeployments.map(({replicas}) => replicas), await state.replicas()]).toEqual([counts, ownCount]);
      }),
    );

    test('a topology entry that moves meanwhile is found by its name', () => {
      const workers = {
        machineDeployments: [
          {name: 'md-0', replicas: 3},
          {name: 'other', replicas: 3},
        ],
      };
      const intercept = onFirst(
        isScale,
        async ({state}) => void (await state.patch('clusters/prod', {spec: {topology: {workers}}})),
      );
      return scene(
        settled(['a', 'b', 'z'], inTopology({replicas: 3})),
        async ({operator, state}) => {
          expect((await operator.run('remove z --yes --wait none')).code).toBe(0);
          expect(
            (await state.get('clusters/prod')).spec.topology.workers.machineDeployments.map(({replicas}) => replicas),
          ).toEqual([2, 3]);
        },
        {intercept},
      );
    });

    test.each([
      ['whose deletion the count covers', 2, '', 1],
      ['that would have been replaced, once --replicas accepts that', 3, '--replicas 1', 1],
    ])('beside a deleting Machine %s', (_, replicas, flags, count) =>
      scene(settled([{name: 'a', deleting: true}, 'b', 'z'], {replicas}), async ({operator, state}) => {
        expect([(await operator.run(`remove z --yes --wait none ${flags}`)).code, await state.replicas()]).toEqual([
          0,
          count,
        ]);
      }),
    );

    test.each([
      [atAutoscalerMinimum, 'below-autoscaler-min'],
      [inGit, 'replicas-owned-elsewhere'],
    ])('with --allow (%#)', (build, code) =>
      scene(build, async ({operator}) => {
        expect((await operator.json(`remove z --yes --wait none --allow ${code}`)).verdict).toBe('written');
      }),
    );

    test('and a second run, at any stage, lowers nothing more', () =>
      scene(controlPlane(['cp-a', 'cp-b', 'cp-c', 'cp-d', 'cp-e']), async ({operator, state, gateway}) => {
        const again = async (flags) => (await operator.run(`remove cp-d cp-e ${flags}`)).code;
        expect([await again('--yes --wait none'), await again('--wait none')]).toEqual([0, 0]);
        await state.startDeleting('cp-d');
        expect(await again('--wait none')).toBe(0);
        await state.finishDeleting('cp-d');
        await state.startDeleting('cp-e');
        expect([await again(''), await again('--replicas 1'), await again('--replicas 3 --wait deleting')]).toEqual([
          1, 1, 0,
        ]);
        await state.finishDeleting('cp-e');
        expect([await again('--replicas 3'), gateway.writes.length]).toEqual([0, 3]);
      }));
  });

  describe('refuses, and writes nothing', () => {
    // The guards themselves are tested without a server. These are the ones that rest on what is read from it.
    test.each([
      ['in a rollout', rollingOut, 'z', 'wrong-machines', 'a (first by name) would go'],
      [
        'at a count that takes more',
        three,
        'z --replicas 1 --allow below-autoscaler-min,replicas-owned-elsewhere',
        'wrong-machines',
        'a (first by name) would go',
      ],
      [
        'tied with an unhealthy Machine before v1.9',
        settled([{name: 'a', node: null}, 'z']),
        'z --capi-version v1.8.4',
        'wrong-machines',
        'a (unhealthy) would go',
      ],
      ['of a paused Cluster', settled(['a', 'z'], {cluster: {spec: {paused: true}}}), 'z', 'paused', 'Resume it first'],
      ['of a pool', machinePool(['a', 'z']), 'z', 'provider-decides', 'no prediction'],
      [
        'while an etcd member of another group is deleting',
        together(
          settled([etcdMember('a'), etcdMember('z')]),
          settled([etcdMember('y', {deleting: true})], {name: 'etcd', replicas: 0}),
        ),
        'z --allow never-run',
        'etcd-members',
        'quorum',
      ],
      ['where Git owns the count', inGit, 'z', 'replicas-owned-elsewhere', '--no-scale'],
      [
        'of two groups, one of which fails',
        together(controlPlane([...'abc']), machineSet(['y', 'z'])),
        'z c',
        'invalid-replicas',
        'odd number',
      ],
    ])('a Machine %s', (_, build, words, code, text) =>
      scene(build, async ({operator, gateway}) => {
        const result = await operator.run(`remove ${words} --yes -o json`);
        expect([
          result.code,
          gateway.requests.filter(
            ({method, url}) => method !== 'GET' && !(method === 'DELETE' && url.searchParams.has('dryRun')),
          ),
        ]).toEqual([3, []]);
        expect(JSON.parse(result.stdout).refusals.map((refusal) => refusal.code)).toContain(code);
        expect(result.stderr).toContain(text);
      }),
    );

    test.each([
      ['', 3, 2],
      ['--dry-run=server', 0, 2],
      ['--dry-run=client', 0, 0],
    ])('with no terminal and "%s"', (flag, code, dryRuns) =>
      scene(three, async ({operator, gateway}) => {
        const result = await operator.run(`remove z ${flag}`);
        expect([result.code, gateway.writes, gateway.requests.filter(({method}) => method === 'PATCH').length]).toEqual(
          [code, [], dryRuns],
        );
        expect(result.stdout + result.stderr).toContain(
          `Writes in namespace ${operator.namespace} of context test:\n  ${dryRuns ? 'mark machine/z\n  scale md/web from 3 to 2\nmd/web goes by marks' : 'hold machine/z'}`,
        );
      }),
    );

    test('for someone who may mark but not scale', () =>
      scene(
        three,
        async ({operator, gateway}) => {
          await server.grant('tenant', operator.namespace, roleRules('writer').slice(0, 3));
          expect(await operator.run('remove z --yes')).toMatchObject({
            code: 1,
            stderr: expect.stringContaining('"patch" permission on machinedeployments/scale'),
          });
          expect(gateway.writes).toEqual([]);
        },
        {user: 'tenant'},
      ));
  });

  describe('between the mark and the scale', () => {
    test.each([
      ['the target is recreated', afterMark((state) => state.recreate('z')), 3, []],
      ['someone marks another Machine', afterMark((state) => state.annotate('a', {[MARK]: 'theirs'})), 3, ['a']],
      [
        'someone marks another and rewrites ours',
        afterMark((state) => Promise.all(['a', 'z'].map((name) => state.annotate(name, {[MARK]: 'theirs'})))),
        3,
        ['a', 'z'],
      ],
      ['someone takes our mark off', afterMark((state) => state.annotate('z', {[MARK]: null})), 3, []],
      ['another Machine starts deleting', afterMark((state) => state.startDeleting('a')), 3, []],
      [
        'a webhook denies the count',
        onFirst(isScale, ({reply}) => reply(422, {message: 'admission webhook "x" denied the request: frozen'})),
        1,
        [],
      ],
    ])('%s: no scale, and only our mark is taken back', (_, intercept, code, marks) =>
      scene(
        three,
        async ({operator, state}) => {
          const result = await operator.run('remove z --yes');
          expect([result.code, await state.replicas(), await state.marked()]).toEqual([code, 3, marks]);
          expect(result.stderr).not.toContain('marks were kept');
          expect(result.stderr).toContain(
            code === 1 ? 'denied the request: frozen' : 'Not done: scale md/web from 3 to 2',
          );
        },
        {intercept},
      ),
    );

    test.each([
      [1, ['z']],
      [7, []],
    ])('someone sets the count to %i: it is left there, and our mark stays only if it steers', (replicas, marks) =>
      scene(
        three,
        async ({operator, state}) => {
          expect([(await operator.run('remove z --yes')).code, await state.replicas(), await state.marked()]).toEqual([
            3,
            replicas,
            marks,
          ]);
        },
        {
          intercept: onFirst(
            isScale,
            async ({state}) => void (await state.patch('machinedeployments/web', {spec: {replicas}})),
          ),
        },
      ),
    );

    test('the reply to the scale is lost although it landed: the mark stays, and the count falls once', () =>
      scene(
        three,
        async ({operator, state}) => {
          expect((await operator.json('remove z --yes --wait none')).writes.map((write) => write.state)).toEqual([
            'done',
            'done',
          ]);
          expect([await state.replicas(), await state.marked()]).toEqual([2, ['z']]);
        },
        {intercept: onFirst(isScale, async ({send, drop}) => (await send()) && drop())},
      ));

    test.each([
      [
        'during the second look takes the mark back',
        ({url}, gateway) => url.pathname.endsWith('/machines') && gateway.writes.length > 0,
        [],
      ],
      ['with the scale unanswered keeps it', isScale, ['z']],
    ])('Ctrl-C %s', (_, isMoment, marks) =>
      scene(three, async ({operator, state, gateway}) => {
        const {child, done} = operator.start(PLUGIN, ['remove', 'z', '--yes']);
        // The request is left hanging, so the signal arrives at that very step.
        const interrupt = onFirst(
          (request) => isMoment(request, gateway),
          () => child.kill('SIGINT'),
        );
        gateway.intercept = (request, tools) => denyDeletions({request, ...tools}) || interrupt({request});
        expect(await done).toMatchObject({code: 130, stderr: expect.stringContaining('remove machine/z --replicas 2')});
        expect([await state.replicas(), await state.marked()]).toEqual([3, marks]);
      }),
    );
  });

  test('if the second of two groups is refused, the first is seen through, and the next command is for the rest', () =>
    scene(
      together(settled(['a', 'b']), settled(['x', 'y'], {name: 'yard'})),
      async ({operator, state}) => {
        const {code, stdout} = await withStandIn(state, {fallsTo: 1, deletes: ['b']}, () =>
          operator.run('remove b y --yes -o json'),
        );
        const {machines, next} = JSON.parse(stdout);
        expect([code, machines.map((machine) => machine.state)]).toEqual([3, ['gone', 'waiting']]);
        expect(next).toMatch(/^kubectl capi-scaledown remove machine\/y --yes -n /);
        expect([await state.replicas('machinedeployments/yard'), await state.marked()]).toEqual([2, ['x']]);
      },
      {intercept: onFirst(isScale, async ({state}) => void (await state.annotate('x', {[MARK]: 'theirs'})))},
    ));

  describe('while waiting', () => {
    test.each([
      ['another Machine starts deleting', {deletes: ['a'], holds: true}, 'a was not named'],
      ['another Machine vanishes', {deletes: ['b']}, 'b was not named'],
    ])('%s: exit 4', (_, behaviour, text) =>
      scene(three, async ({operator, state}) => {
        const result = await withStandIn(state, {fallsTo: 2, ...behaviour}, () => operator.run('remove z --yes'));
        expect(result).toMatchObject({code: 4, stderr: expect.stringContaining(text)});
        expect(await state.marked()).toEqual(['z']);
      }),
    );

    test('the count bounces back: exit 4', () =>
      scene(three, async ({operator, state}) => {
        const then = () => state.patch('machinedeployments/web', {spec: {replicas: 3}});
        const result = await withStandIn(state, {fallsTo: 2, deletes: [], then}, () => operator.run('remove z --yes'));
        expect(result).toMatchObject({code: 4, stderr: expect.stringContaining('went back from 2 to 3')});
      }));

    test('a hook holds the Machine past --timeout: exit 5, and the printed command carries on', () =>
      scene(hooked, async ({operator, state}) => {
        const result = await withStandIn(state, {fallsTo: 2, deletes: ['z'], holds: true}, () =>
          operator.run('remove z --yes --timeout 4s'),
        );
        expect(result).toMatchObject({
          code: 5,
          stdout: expect.stringContaining(`z: Deleting; waiting for the hook ${HOOK} (storage)`),
          stderr: expect.stringContaining(HOOK),
        });
        await state.finishDeleting('z');
        expect((await operator.paste(/To continue: (.*)/.exec(result.stderr)[1])).code).toBe(0);
      }));

    test('someone who may not watch is answered by polling', () =>
      scene(
        three,
        async ({operator, state}) => {
          const {output, done} = operator.start(PLUGIN, ['remove', 'z', '--yes', '--wait=deleting']);
          await eventually(() => expect(output.stdout).toContain('waiting for the controller'));
          await state.startDeleting('z');
          expect((await done).code).toBe(0);
        },
        {
          intercept: ({request, reply}) =>
            request.url.searchParams.has('watch') && reply(403, {message: 'cannot watch'}),
        },
      ));

    test.each([
      [
        'follows the change made elsewhere',
        (state) => state.patch('machinedeployments/web', {spec: {replicas: 2}}).then(() => state.startDeleting('z')),
        0,
      ],
      ['stops when the plan no longer holds', (state) => state.annotate('a', {[MARK]: ''}), 4],
      ['keeps its mark on Ctrl-C', (_, child) => child.kill('SIGINT'), 130],
    ])('--no-scale %s', (_, act, code) =>
      scene(inGit, async ({operator, state, gateway}) => {
        const {child, output, done} = operator.start(PLUGIN, ['remove', 'z', '--yes', '--no-scale', '--wait=deleting']);
        await eventually(() => expect(output.stdout).toContain('waiting for the controller'));
        expect(output.stdout).toContain('Now change spec.replicas of MachineDeployment web from 3 to 2, through Flux');
        await act(state, child);
        expect([(await done).code, gateway.requests.some(isScale), await state.marked()]).toEqual([
          code,
          false,
          expect.arrayContaining(['z']),
        ]);
      }),
    );
  });

  // The second run, for y, starts and ends while the first, for z, is held at one of its requests.
  test.each([
    ['before its mark', isMark, {codes: [3, 0], marked: ['y']}],
    [
      'before its second look',
      ({url}, gateway) => url.pathname.endsWith('/machines') && gateway.writes.length > 0,
      {codes: [3, 0], marked: ['y']},
    ],
    ['before its scale', isScale, {codes: [3, 0], marked: ['y']}],
    // The second run's mark takes over the scale-down that is pending, and the first run reports that.
    ['after its scale', ({url}) => url.searchParams.has('watch'), {codes: [4, 0], marked: ['y', 'z']}],
  ])('of two runs, one overtaken %s, exactly one succeeds, and the count falls once', (_, isMoment, expected) =>
    scene(settled(['a', 'b', 'y', 'z']), async ({operator, admin, state, gateway}) => {
      let second;
      gateway.intercept = async (request, tools) => {
        if (denyDeletions({request, ...tools})) return true;
        if (second || isMoment(request, gateway))
          await (second ??= withGateway(
            server,
            (request, tools) => denyDeletions({request, ...tools}),
            ({url}) => admin.run(`remove y --yes --wait none --server ${url}`),
          ));
      };
      const first = operator.run('remove z --yes --wait deleting');
      await eventually(() => expect(second).toBeDefined());
      await second;
      const [surplus, marks] = [4 - (await state.replicas()), await state.marked()];
      // Among marked Machines the controller goes by name.
      for (const name of marks.slice(0, surplus)) await state.startDeleting(name);
      const codes = [(await first).code, (await second).code];
      expect({codes, marked: await state.marked(), replicas: await state.replicas()}).toEqual({
        ...expected,
        replicas: 3,
      });
    }),
  );

  describeLiveTerminal('on a terminal', () => {
    test('it shows the plan, asks, and follows the Machine in place', () =>
      scene(hooked, ({operator, state, gateway}) =>
        inTerminal(programs.tmux, operator, 'remove z', {}, async (terminal) => {
          expect(await terminal.waitFor('[y/N]')).toContain('scale md/web from 3 to 2');
          expect(gateway.writes).toEqual([]);
          terminal.press('y', 'Enter');
          await terminal.waitFor('waiting for the controller');
          await state.startDeleting('z');
          expect(await terminal.waitFor('waiting for the hook')).not.toContain('waiting for the controller');
          await state.finishDeleting('z');
          expect(await terminal.waitFor('[exit 0, tty restored]')).toContain('z: gone\nz is gone');
        }),
      ));
  });
});
