import {beforeAll, expect, test} from '@jest/globals';
import {machineSet} from '../support/builders.js';
import {clusterApiCrds} from '../support/crds.js';
import {useApiServer} from '../support/live.js';
import {named} from '../support/planning.js';
import {OPENSHIFT_CRDS, platformRoles} from '../support/platform-scene.js';
import {onOpenShift, OPENSHIFT_MARK} from '../support/platforms.js';
import {describeLiveTerminal, programs} from '../support/programs.js';
import {inScene} from '../support/scene.js';
import {withStandIn} from '../support/stand-in.js';
import {inTerminal} from '../support/terminal.js';

const objects = (machines = ['a', 'b', 'z']) => onOpenShift(machines, {release: null});

describeLiveTerminal('OpenShift', () => {
  const server = useApiServer([]);
  beforeAll(async () => {
    await server.install(OPENSHIFT_CRDS);
    await server.create(onOpenShift([])().at(-1));
  });
  const scene = (options, use, build = objects()) =>
    inScene(server, build, options, (opened) => {
      Object.assign(opened.state, {api: 'machine.openshift.io/v1beta1', mark: OPENSHIFT_MARK});
      return use({...opened, count: () => opened.state.replicas('machinesets/web')});
    });

  test('explain finds the group by any name, and its command works', () =>
    scene({}, async ({operator, count}) => {
      for (const target of [
        '',
        'web',
        'ms/web',
        'machineset.machine.openshift.io/web',
        'machine/b',
        'node/node-b',
        'i-0b',
      ]) {
        const result = await operator.plan(`explain ${target}`);
        expect([named(result, 'delete'), result.certainty, result.rules, result.findings]).toEqual([
          ['a'],
          'exact',
          expect.objectContaining({version: 'v4.22.0', provider: 'OpenShift'}),
          [],
        ]);
      }
      expect((await operator.run('explain web -o name')).stdout).toBe('machine.machine.openshift.io/a\n');
      expect((await operator.run(['__complete', 'explain', 'ms/'])).stdout).toContain('ms/web\n');
      await operator.paste(/To scale: (.*)/.exec((await operator.run('explain web')).stdout)[1]);
      expect(await count()).toBe(2);
    }));

  test("mark, marks, unmark and remove work under the example's Role", () =>
    scene({user: 'writer'}, async ({operator, state, count}) => {
      for (const {kind, rules} of platformRoles('openshift'))
        await server.grant('writer', kind === 'Role' ? operator.namespace : undefined, rules);
      await operator.json('mark node/node-b');
      const {items} = await operator.json('marks');
      expect([await state.marked(), items]).toMatchObject([
        ['b'],
        [{machine: 'b', effect: 'next', key: OPENSHIFT_MARK}],
      ]);
      expect((await operator.run('remove z --yes')).code).toBe(3);
      await operator.paste(items[0].fix);
      const result = await withStandIn(state, {count, fallsTo: 2, deletes: () => state.marked()}, () =>
        operator.json('remove z --yes'),
      );
      expect([result.verdict, (await state.get('machines')).items.map(({metadata}) => metadata.name)]).toEqual([
        'gone',
        ['a', 'b'],
      ]);
    }));

  test('the TUI removes a Machine', () =>
    scene({}, ({operator, state, count}) =>
      withStandIn(state, {count, fallsTo: 2, deletes: () => state.marked()}, () =>
        inTerminal(programs.tmux, operator, 'tui ms/web', {}, async (terminal) => {
          expect(await terminal.waitFor('cut at 2')).toContain('OpenShift v4.22.0');
          await terminal.waitFor(/Drain: (?!reading)/);
          terminal.press('G', 'x');
          await terminal.waitFor('y confirm');
          terminal.press('y');
          await terminal.waitFor('z is gone, and no other Machine went');
        }),
      ),
    ));

  test('beside Cluster API, a name that both have must be qualified, and rights to one API are enough', async () => {
    await server.install(clusterApiCrds(['v1beta2']));
    await scene(
      {user: 'tenant'},
      async ({operator, admin}) => {
        expect(await admin.run('explain ms/web')).toMatchObject({
          code: 1,
          stderr: expect.stringContaining('could mean'),
        });
        expect(await admin.run('mark a')).toMatchObject({code: 1, stderr: expect.stringContaining('could mean')});
        expect((await admin.json('mark machine.machine.openshift.io/a')).plans[0].target.apiGroup).toBe(
          'machine.openshift.io',
        );
        for (const {kind, rules} of platformRoles('openshift'))
          if (kind === 'Role') await server.grant('tenant', operator.namespace, rules);
        const {items, findings} = await operator.json('explain');
        expect([items.length, findings[0].message]).toEqual([1, expect.stringContaining('forbidden to list')]);
        expect((await operator.json('remove a --dry-run=server')).verdict).toBe('dry-run');
      },
      (api) => [...machineSet(['a', 'c'])(api), ...objects()()],
    );
  });
});
