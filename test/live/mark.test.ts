import {describe, expect, test} from '@jest/globals';
import {Operator} from '../support/api-server.js';
import {
  controlPlane,
  deployment,
  inTopology,
  LEGACY_MARK,
  machinePool,
  MARK,
  settled,
  together,
} from '../support/builders.js';
import {ClusterState, roleRules} from '../support/cluster-state.js';
import {withGateway} from '../support/gateway.js';
import {useApiServer} from '../support/live.js';
import {findingOf, named} from '../support/planning.js';
import {describeLive, describeLiveTerminal, programs} from '../support/programs.js';
import {eventually, PLUGIN} from '../support/sandbox.js';
import {inTerminal} from '../support/terminal.js';

const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/;
const withAddress = (name, address) => ({name, patch: {status: {addresses: [{type: 'InternalIP', address}]}}});
const many = (count) =>
  settled(Array.from({length: count}, (_, index) => ({name: `m${index}`, age: 60, labels: {rack: 'r7'}})));

describeLive('mark and unmark', () => {
  const server = useApiServer();

  async function given(build, options?) {
    const operator = await server.seed(build('v1beta2'), options);
    return {operator, state: new ClusterState(server, operator)};
  }

  /** Runs the plugin behind a gateway that sees each PATCH first. */
  async function intercepting(build, onPatch, use) {
    const {operator: direct, state} = await given(build);
    let count = 0;
    const intercept = (request, tools) =>
      request.method === 'PATCH' ? onPatch({state, request, count: ++count, ...tools}) : undefined;
    await withGateway(server, intercept, (gateway) =>
      use({operator: new Operator(server, {namespace: direct.namespace, server: gateway.url}), state, gateway}),
    );
  }

  test('only the annotation changes, and unmark puts everything back', async () => {
    const {operator, state} = await given(settled(['a', {name: 'b', annotations: {other: 'kept'}}]));
    const essence = async () => {
      const {metadata, ...rest} = await state.get('machines/b');
      return {...rest, metadata: {...metadata, resourceVersion: undefined, managedFields: undefined}};
    };
    await state.annotate('b', {touched: 'once'});
    const before = await essence();

    expect((await operator.run(['mark', 'b', '--reason', 'bad disk'])).code).toBe(0);
    const after = await essence();
    expect(after.metadata.annotations[MARK]).toMatch(/^\d{4}-\S+Z bad disk$/);
    expect(after).toEqual({
      ...before,
      metadata: {...before.metadata, annotations: {...before.metadata.annotations, [MARK]: expect.any(String)}},
    });
    const ours = (await state.get('machines/b')).metadata.managedFields.find(
      ({manager}) => manager === 'capi-scaledown',
    );
    expect(ours.fieldsV1).toEqual({'f:metadata': {'f:annotations': {[`f:${MARK}`]: {}}}});

    expect((await operator.run('unmark b')).code).toBe(0);
    expect(await essence()).toEqual(before);
  });

  describe('names', () => {
    const fleet = settled([
      'a',
      {...withAddress('b', '192.0.2.7'), labels: {rack: 'r7'}},
      withAddress('c', '192.0.2.9'),
      withAddress('d', '192.0.2.9'),
    ]);

    test.each([
      'b',
      'machine/b',
      'machines b',
      'node/node-b',
      'node-b',
      'test://b',
      '192.0.2.7',
      '-l rack=r7',
      'b node-b -l rack',
    ])('%s', async (words) => {
      const {operator, state} = await given(fleet);
      expect((await operator.json(`mark ${words}`)).machines).toMatchObject([{name: 'b', result: 'marked'}]);
      expect(await state.marks()).toEqual({b: expect.stringMatching(TIME)});
    });

    test.each([
      [1, 'a nobody', 'No Machine matches "nobody"'],
      [1, 'machine/a machine/bb', 'Nearest: machine/b'],
      [1, 'a 192.0.2.9', 'could mean machine/c'],
      [1, 'a -l rack=r8', 'No Machine matches the selector'],
      [1, 'a --capi-cluster other', 'No Machine matches'],
      [2, '-l rack=(', 'selector is not valid'],
      [2, '--selector=', 'selector is empty'],
      [2, 'md/web', 'is a group'],
      [2, '', 'No Machine is named'],
      [2, 'a -f dump.yaml', 'does not take --filename'],
    ])('exit %i and nothing written for "%s"', async (code, words, cause) => {
      const {operator, state} = await given(fleet);
      expect(await operator.run(`mark ${words}`)).toEqual({code, stdout: '', stderr: expect.stringContaining(cause)});
      expect(await state.marked()).toEqual([]);
    });
  });

  test("running either twice is harmless, and someone else's mark is reported, not overwritten", () =>
    intercepting(
      settled(['a', 'b', 'c']),
      () => undefined,
      async ({operator, state, gateway}) => {
        await state.annotate('a', {[MARK]: 'false'});
        await operator.run('mark b');
        const {stdout} = await operator.run('mark a b --reason again');
        expect(stdout).toMatch(/machine\/a is already marked .*by someone-else, value "false"/);
        expect(await state.marks()).toEqual({a: 'false', b: expect.stringMatching(TIME)});
        expect((await operator.json('unmark md/web --all')).machines.map(({result}) => result)).toEqual([
          'unmarked',
          'unmarked',
        ]);
        expect(await operator.json('unmark web --all')).toMatchObject({
          verdict: 'done',
          machines: [],
          plans: [{target: {name: 'web'}}],
        });
        expect((await operator.json('unmark a')).machines).toMatchObject([{result: 'not-marked'}]);
        expect([await state.marked(), gateway.writes.length]).toEqual([[], 3]);
      },
    ));

  test.each([
    ['--dry-run=client', 0],
    ['--dry-run', 0],
    ['--dry-run=server', 1],
  ])('%s shows the outcome and writes nothing', (flag, requests) =>
    intercepting(
      settled(['a', 'b']),
      () => undefined,
      async ({operator, state, gateway}) => {
        expect(named((await operator.json(`mark ${flag} b`)).plans[0], 'delete')).toEqual(['b']);
        expect([await state.marked(), gateway.requests.filter(({method}) => method === 'PATCH').length]).toEqual([
          [],
          requests,
        ]);
      },
    ),
  );

  test.each([
    ['v0.3.3', LEGACY_MARK],
    ['v0.3', LEGACY_MARK],
    ['v0.3.4', MARK],
  ])('on %s the key is %s', async (release, key) => {
    const {operator, state} = await given(settled(['a', 'b']));
    await operator.run(`mark b --capi-version ${release}`);
    expect(Object.keys((await state.get('machines/b')).metadata.annotations)).toEqual([key]);
    await operator.run(`unmark b --capi-version ${release}`);
    expect(await state.marks(key)).toEqual({});
  });

  describe('afterwards', () => {
    test.each([
      ['a MachineDeployment', settled(['a', 'b', 'c']), 'b c', 'get md web -o jsonpath={.spec.replicas}', '1'],
      [
        'a topology',
        settled(['a', 'b', 'c'], inTopology({replicas: 3})),
        'c',
        'get cl prod -o jsonpath={..machineDeployments[1].replicas}',
        '2',
      ],
      [
        'a control plane, at a valid count',
        controlPlane([...'abcde']),
        'd e',
        'get kcp cp -o jsonpath={.spec.replicas}',
        '3',
      ],
    ])('it prints the command that scales %s', async (_, build, names, query, count) => {
      const {operator} = await given(build);
      const {stdout, stderr} = await operator.run(`mark ${names}`);
      expect(stderr).toMatch(/^Marking .* in namespace test-\d+ of context test\.\n$/);
      expect(stdout).toMatch(/^1 +\w +delete .*marked \ds ago by capi-scaledown/m);
      await operator.paste(/^To scale.*?: (.*)$/m.exec(stdout)[1]);
      expect((await operator.kubectl(query)).stdout).toBe(count);
    });

    test.each([
      [
        'a rollout',
        deployment([{template: 'v1', machines: ['a', 'b']}, {machines: [{name: 'z', node: null}]}], {replicas: 2}),
        '',
        'a (first by name) would go',
      ],
      ['a mark ahead of it', settled([{name: 'a', marked: true}, 'z']), '', 'a (marked) would go'],
      [
        'an unhealthy Machine that ties',
        settled([{name: 'a', node: null}, 'z']),
        '--capi-version v1.8.4',
        'a (unhealthy) would go',
      ],
      ['a pool', machinePool(['a', 'z']), '', 'any Machine of mp/pool may go'],
    ])('it says who would go instead, given %s', async (_, build, flags, message) => {
      const {operator} = await given(build);
      expect(findingOf(await operator.json(`mark z --yes ${flags}`), 'mark-not-honoured').message).toContain(message);
    });

    test('a dry run does not date a mark that it has not set', async () => {
      const {stdout} = await (await given(settled(['a', 'b']))).operator.run('mark b --dry-run=client');
      expect(stdout).toMatch(/^1 +b +delete .*will be marked/m);
    });

    test('it warns on an autoscaled group', async () => {
      const annotations = Object.fromEntries(
        ['min', 'max'].map((end) => [`cluster.x-k8s.io/cluster-api-autoscaler-node-group-${end}-size`, '1']),
      );
      const {operator} = await given(settled(['a', 'b'], {patch: {metadata: {annotations}}}));
      expect((await operator.run('mark b')).stdout).toMatch(/^warning: .*divert the autoscaler's next removal/m);
    });
  });

  const pending = settled(['a', {name: 'b', marked: true}, 'z'], {replicas: 2});
  test.each([
    ['mark a', pending, 'Without this write, b (marked) would go. With it, a (marked) would go.'],
    ['unmark ms/web-0 --all', pending, 'With it, a (first by name) would go.'],
    ['mark z', controlPlane([{name: 'a', outdated: true}, 'b', 'z']), 'rolling out'],
    ['mark z', machinePool(['z']), 'deletes a marked instance of mp/pool at once'],
  ])('%s needs --yes where it causes or redirects a deletion', async (words, build, risk) => {
    const {operator, state} = await given(build);
    const before = await state.marked();
    const refused = await operator.run(words);
    expect([refused.code, await state.marked()]).toEqual([3, before]);
    expect(refused.stderr).toContain(risk);
    expect(refused.stderr).toContain('--yes');
    expect((await operator.run(`${words} --yes`)).code).toBe(0);
    expect(await state.marked()).not.toEqual(before);
  });

  describe('between the read and the write', () => {
    const once = (change) => async (event) => void (event.count === 1 && (await change(event)));

    test('the Machine changes: it is read again', () =>
      intercepting(
        settled(['a']),
        once(({state}) => state.annotate('a', {other: 'new'})),
        async ({operator, state, gateway}) => {
          expect((await operator.run('mark a')).code).toBe(0);
          expect([Object.keys((await state.get('machines/a')).metadata.annotations), gateway.writes.length]).toEqual([
            [MARK, 'other'],
            2,
          ]);
        },
      ));

    test.each([
      ['mark', 0, settled(['a'])],
      ['unmark', 1, settled([{name: 'a', marked: 'old'}])],
    ])('someone marks it: %s leaves that mark alone', (command, code, build) =>
      intercepting(
        build,
        once(({state}) => state.annotate('a', {[MARK]: 'theirs'})),
        async ({operator, state}) => {
          expect([(await operator.run(`${command} a`)).code, await state.marks()]).toEqual([code, {a: 'theirs'}]);
        },
      ),
    );

    test('it is deleted and recreated: the new one is left alone', () =>
      intercepting(
        settled(['a']),
        once(({state}) => state.recreate('a')),
        async ({operator, state}) => {
          const {code, stderr} = await operator.run('mark a');
          expect([code, await state.marked()]).toEqual([1, []]);
          expect(stderr).toContain('another Machine created under its name');
          expect(stderr).not.toContain('To finish');
        },
      ));

    test('the reply is lost: the mark is found to be ours', () =>
      intercepting(
        settled(['a']),
        async ({send, drop}) => (await send()) && drop(),
        async ({operator, gateway}) => {
          expect([(await operator.json('mark a')).machines[0].result, gateway.writes.length]).toEqual(['marked', 1]);
        },
      ));
  });

  describe('permissions', () => {
    test('a role that may read but not patch is told which permission it lacks', async () => {
      const {operator} = await given(settled(['a']), {user: 'reader'});
      await server.grant('reader', operator.namespace, roleRules('reader'));
      expect(await operator.run('mark a')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(`patch machines.cluster.x-k8s.io in namespace ${operator.namespace}`),
      });
    });

    test('the documented Role for writers covers the suggested kubectl scale', async () => {
      const {operator, state} = await given(settled(['a', 'b']), {user: 'writer'});
      await server.grant('writer', operator.namespace, roleRules('writer'));
      const {replicas} = await operator.plan('explain md/web');
      expect([(await operator.paste(replicas.command)).stderr, await state.replicas()]).toEqual(['', 1]);
    });

    test('the documented Role for writers is enough', async () => {
      const {operator} = await given(together(controlPlane(['cp-a']), settled(['a'])), {user: 'writer'});
      await server.grant('writer', operator.namespace, roleRules('writer'));
      for (const words of ['mark a cp-a', 'marks', 'unmark a cp-a']) expect((await operator.run(words)).code).toBe(0);
    });
  });

  test('hostile text stays text, on the screen and in the command that finishes a failed job', async () => {
    const reason = `\u001B[2J"it's" $(touch pwned)\n; touch pwned`;
    let isBroken = true;
    const deny = ({request, reply}) =>
      isBroken &&
      request.url.pathname.endsWith('/b') &&
      reply(403, {message: 'admission webhook "policy" denied the request'});
    await intercepting(settled(['a', 'b', 'c']), deny, async ({operator, state}) => {
      const {code, stdout, stderr} = await operator.run(['mark', 'a', 'b', '--reason', reason]);
      expect([code, stdout]).toEqual([
        1,
        expect.stringMatching(/^machine\/a marked\nmachine\/b failed: .*admission webhook "policy"/),
      ]);
      expect(stdout).not.toContain('To scale');
      expect((await state.marks()).a).toContain(reason);

      isBroken = false;
      expect((await operator.paste(`${/To finish: (.*)/.exec(stderr)[1]} >/dev/null && ls`)).stdout).toBe('bin\n');
      expect(await state.marked()).toEqual(['a', 'b']);
      const later = await Promise.all(['marks -o wide', 'mark a', 'explain web'].map((words) => operator.run(words)));
      expect(
        [stdout, stderr, ...later.map((one) => one.stdout), (await operator.run('unmark a')).stdout].join(),
      ).not.toContain('\u001B');
    });
  });

  test('200 Machines by selector, a few at a time, through a 429', () =>
    intercepting(
      many(200),
      ({count, reply}) => count === 50 && reply(429, {}, {'Retry-After': '1'}),
      async ({operator, state, gateway}) => {
        expect((await operator.json('mark -l rack=r7')).verdict).toBe('done');
        expect([(await state.marked()).length, gateway.writes.length]).toEqual([200, 201]);
        expect(gateway.mostInFlight).toBeGreaterThan(1);
        expect(gateway.mostInFlight).toBeLessThanOrEqual(8);
      },
    ));

  test('Ctrl-C reports what was done and what is left', () =>
    intercepting(
      many(20),
      ({count}) => count > 7,
      async ({operator, state, gateway}) => {
        const {child, done} = operator.start(PLUGIN, ['mark', '-l', 'rack']);
        await eventually(() => expect(gateway.writes).toHaveLength(12));
        child.kill('SIGINT');
        const {code, stdout, stderr} = await done;
        expect([code, stdout.match(/^machine\/\w+ marked$/gm).length, (await state.marked()).length]).toEqual([
          130, 7, 7,
        ]);
        expect(stderr.match(/To finish: .*/)[0].match(/machine\//g)).toHaveLength(13);
      },
    ));

  test('marks finds them across namespaces, and its fixes work when pasted', async () => {
    const template = {spec: {template: {metadata: {annotations: {[MARK]: ''}}}}};
    const {operator, state} = await given(
      settled(['a', {name: 'b', labels: {[MARK]: 'yes'}}, {name: 'c', annotations: {[LEGACY_MARK]: 'yes'}}], {
        patch: template,
      }),
    );
    await operator.kubectl(`annotate machine.cluster.x-k8s.io a ${MARK}=`);
    const items = (await new Operator(server).json('marks -A')).items.filter(
      ({namespace}) => namespace === operator.namespace,
    );
    expect(items.map(({type, author}) => [type, author])).toEqual([
      ['template', null],
      ['mark', 'kubectl-annotate'],
      ['label', null],
      ['ignored-key', null],
    ]);
    for (const {fix} of items) expect((await operator.paste(fix)).code).toBe(0);
    expect([(await operator.json('marks')).items.map(({type}) => type), await state.marked()]).toEqual([
      ['mark', 'mark'],
      ['b', 'c'],
    ]);
  });

  describeLiveTerminal('on a terminal', () => {
    test.each([
      [['y', 'Enter'], 0, ['a', 'b']],
      [['Enter'], 3, ['b']],
      [['C-d'], 3, ['b']],
      [['C-c'], 130, ['b']],
    ])('the question is answered with %j', async (keys, code, marks) => {
      const {operator, state} = await given(pending);
      await inTerminal(programs.tmux, operator, 'mark a', {}, async (terminal) => {
        expect(await terminal.waitFor('[y/N]')).toContain('decides which Machine is deleted');
        terminal.press(...keys);
        await terminal.waitFor(`[exit ${code},`);
      });
      expect(await state.marked()).toEqual(marks);
    });

    test('many writes show progress', () =>
      intercepting(
        many(200),
        ({count}) => count > 100,
        ({operator}) =>
          inTerminal(programs.tmux, operator, 'mark -l rack', {}, async (terminal) => {
            expect(await terminal.waitFor('Written 100')).toContain('Written 100 of 200');
          }),
      ));
  });
});
