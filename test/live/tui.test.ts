/** Whole flows, in tmux, against the real API server. */
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {expect, test} from '@jest/globals';
import {Operator, tokenOf} from '../support/api-server.js';
import {controlPlane, MARK, settled, together} from '../support/builders.js';
import {withKeeper} from '../support/keeper.js';
import {useApiServer} from '../support/live.js';
import {describeLiveTerminal, programs} from '../support/programs.js';
import {eventually, PLUGIN_ON_NODE, ROOT, Sandbox} from '../support/sandbox.js';
import {inScene, isMark, isRealWrite, onFirst} from '../support/scene.js';
import {inTerminal} from '../support/terminal.js';

const fleet = together(controlPlane(['cp-a']), settled(['web-a', 'web-b', 'web-c', 'web-d']));
const isWatch = ({url}) => url.searchParams.has('watch');

describeLiveTerminal('the TUI', () => {
  const server = useApiServer();
  const open = (words, use, {intercept, ...options} = {}) =>
    inScene(server, fleet, {intercept}, (scene) =>
      inTerminal(programs.tmux, scene.operator, words, {columns: 80, rows: 24, ...options}, async (terminal) => {
        await terminal.waitFor('q quit');
        await use({...scene, terminal});
      }),
    );
  const step = (terminal, keys, expected) => {
    terminal.press(...keys);
    return terminal.waitFor(expected);
  };

  test('open, filter, change the count, select, mark, see kubectl at work, unmark, quit', () =>
    open('', async ({terminal, state, admin}) => {
      expect(terminal.screen()).toMatch(/^context test · ns test-\d+ · CAPI v1\.11\.0\.\.v1\.14\.0 +live\n/);
      await step(terminal, ['/', 'web', 'Enter'], '1 group');
      await step(terminal, ['Enter'], 'cut at 3: 1 goes');
      await step(terminal, ['-'], 'cut at 2: 2 go');
      await step(terminal, ['G', 'Space'], />\* 1 +web-d +delete/);
      expect(await step(terminal, ['m'], 'y confirm')).toContain('mark machine/web-d');
      expect(await state.marked()).toEqual([]);
      await step(terminal, ['y'], /web-d +delete .* marked \ds ago[^]*machine\/web-d marked/);
      expect(await state.marked()).toEqual(['web-d']);

      await admin.kubectl(`annotate machine.cluster.x-k8s.io web-c ${MARK}=`);
      await terminal.waitFor(/ 1 +web-c +delete .*\n> +2 +web-d/);
      await step(terminal, ['u'], 'y confirm');
      await step(terminal, ['y'], 'unmarked');
      expect(await state.marked()).toEqual(['web-c']);
      expect(await step(terminal, ['q'], '[exit 0, tty restored]')).not.toContain('web-d');
    }));

  test('x removes through the same guards, and follows the Machine', () =>
    open('tui machine/web-c', async ({terminal, state}) => {
      await step(terminal, ['x'], /Could not check the drain[^]*y confirm/);
      await step(terminal, ['y'], 'web-c: Deleting');
      expect([await state.replicas(), await state.held(), await state.deleting()]).toEqual([3, [], ['web-c']]);
      await state.finishDeleting('web-c');
      await terminal.waitFor('web-c is gone, and no other Machine went.');
    }));

  test('an empty namespace points to the others, where a Node is found and replaced for a reason', () =>
    open('tui -n default', ({terminal, state}) =>
      withKeeper(state, {}, async (keeper) => {
        await terminal.waitFor(/No groups found[^]*There are groups in test-1/);
        await step(terminal, ['n'], '> all namespaces');
        await step(terminal, ['/', state.namespace, 'Enter'], 'md/web');
        await step(terminal, ['/', 'node-web-c', 'Enter', 'Enter'], /> +3 +web-c/);
        await step(terminal, ['r'], /Could not check the drain[^]*y confirm/);
        await step(terminal, ['e', 'bad disk', 'Enter'], /Reason: bad disk\n[^]*y confirm/);
        await step(terminal, ['y'], 'web-c was replaced');
        expect([keeper.counts, keeper.gone, (await state.events())[0].message]).toEqual([
          [4, 5, 4],
          ['web-c'],
          expect.stringContaining('bad disk'),
        ]);
      }),
    ));

  test('a removal that goes astray is shown', () =>
    open('tui machine/web-c', async ({terminal, state}) => {
      await step(terminal, ['x'], /Could not check the drain[^]*y confirm/);
      await step(terminal, ['y'], 'web-c: Deleting');
      await state.startDeleting('web-a');
      expect(await terminal.waitFor('The outcome differs')).toContain('web-a was not named');
    }));

  test('if the plan changes under the question, or just after it, it asks again', () => {
    let race;
    const intercept = async ({request, state}) => {
      if (race && request.url.searchParams.has('fieldSelector'))
        await (race = state.annotate('web-a', {[MARK]: null})).then(() => (race = undefined));
    };
    return open(
      'tui machine/web-c',
      async ({terminal, state, gateway}) => {
        await step(terminal, ['m'], 'y confirm');
        await state.annotate('web-a', {[MARK]: ''});
        await terminal.waitFor(/The plan changed[^]*will not be honoured[^]*y confirm/);
        race = true;
        await step(terminal, ['y'], /The plan changed[^]*web-c \(marked\) would go[^]*y confirm/);
        expect(gateway.writes).toEqual([]);
      },
      {intercept},
    );
  });

  test('it says when the server is lost, writes nothing, and catches up afterwards', () => {
    let isDown = false;
    return open(
      'tui md/web',
      async ({terminal, state, gateway}) => {
        isDown = true;
        gateway.dropConnections();
        await terminal.waitFor('STALE');
        await state.annotate('web-d', {[MARK]: ''});
        expect(await step(terminal, ['m', 'j'], /> +2 +web-b/)).toContain('Writing is off');
        isDown = false;
        await terminal.waitFor(/live\n[^]* 1 +web-d +delete/);
        expect(gateway.writes).toEqual([]);
      },
      {intercept: ({drop}) => isDown && drop()},
    );
  });

  test('after a 410 it lists again', () => {
    const expire = async ({state, reply}) => {
      await state.annotate('web-d', {[MARK]: ''});
      return reply(
        200,
        `${JSON.stringify({type: 'ERROR', object: {kind: 'Status', code: 410, message: 'too old'}})}\n`,
      );
    };
    return open(
      'tui md/web',
      async ({terminal, gateway}) => {
        await terminal.waitFor(/live\n[^]* 1 +web-d +delete/);
        expect(
          gateway.requests.filter(
            (request) =>
              request.url.pathname.endsWith('/machines') &&
              !isWatch(request) &&
              !request.url.searchParams.get('labelSelector'),
          ),
        ).toHaveLength(2);
      },
      {intercept: onFirst((request) => isWatch(request) && request.url.pathname.endsWith('/machines'), expire)},
    );
  });

  test('a credential plugin prompts before the screen is taken, and renews an expired token in silence', () => {
    let expired = 'none';
    const intercept = ({request: {headers}, reply}) =>
      headers.authorization.endsWith(expired)
        ? reply(401, {})
        : void (headers.authorization = `Bearer ${tokenOf('admin')}`);
    return inScene(server, fleet, {intercept}, async ({state, gateway}) => {
      const exec = {apiVersion: 'client.authentication.k8s.io/v1', command: 'login', interactiveMode: 'IfAvailable'};
      const operator = new Operator(server, {namespace: state.namespace, server: gateway.url, credentials: {exec}});
      const script = `token=second; printf 'PIN: ' >&2; if read pin; then token=first; fi\necho '{"apiVersion":"${exec.apiVersion}","status":{"token":"'$token'"}}'`;
      operator.write('bin/login', `#!/bin/sh\n${script}\n`, 0o755);
      await inTerminal(programs.tmux, operator, 'tui md/web', {}, async (terminal) => {
        await terminal.waitFor('PIN:');
        await step(terminal, ['42', 'Enter'], 'q quit');
        expired = 'first';
        gateway.dropConnections();
        await state.annotate('web-d', {[MARK]: ''});
        expect(await terminal.waitFor(/live\n[^]* 1 +web-d +delete/)).not.toContain('PIN');
      });
    });
  });

  test('a failed write is shown, and the TUI goes on', () =>
    open(
      'tui md/web',
      async ({terminal}) => {
        await step(terminal, ['m'], 'y confirm');
        await step(terminal, ['y'], 'denied the request');
        expect(await step(terminal, ['Escape'], 'cut at 3')).toContain('m mark');
      },
      {intercept: ({request, reply}) => isMark(request) && reply(403, {message: 'a webhook denied the request'})},
    ));

  test.each([
    ['--dry-run=server', 'y confirm', 'server dry run'],
    ['--readonly', 'Nothing is written here', 'Nothing is written here'],
    ['--now=2026-06-01T00:00:00Z', 'Nothing is written here', 'Nothing is written here'],
  ])('with %s nothing is written', (flag, question, answer) =>
    open(`tui md/web ${flag}`, async ({terminal, gateway}) => {
      await step(terminal, ['m'], question);
      await step(terminal, ['y'], answer);
      await step(terminal, ['C-c'], '[exit 0');
      expect(gateway.requests.filter(isRealWrite)).toEqual([]);
    }),
  );

  test.each([
    ['Ctrl-C', ({terminal}) => terminal.press('C-c'), 0],
    ['SIGTERM', ({operator}) => process.kill(Number(readFileSync(join(operator.home, 'pid'), 'utf8')), 'SIGTERM'), 130],
  ])('the terminal is restored after %s', (_, end, code) =>
    open('tui', async (scene) => {
      end(scene);
      await scene.terminal.waitFor(`[exit ${code}, tty restored]`);
      expect(scene.terminal.tmux('display', '-p', '#{alternate_on} #{cursor_flag}')).toBe('0 1\n');
    }),
  );

  test('and after an error, which is left on the screen', () =>
    inScene(server, fleet, {}, ({operator}) =>
      inTerminal(programs.tmux, operator, 'tui md/wbe', {}, async (terminal) => {
        expect(await terminal.waitFor('[exit 1, tty restored]')).toContain('Nearest: md/web');
      }),
    ));

  // The fault is planted through Node's own options, which an executable does not take.
  test('and after a bug while it is running', () => {
    const sandbox = new Sandbox();
    const env = {
      NODE_OPTIONS: `--require ${sandbox.write('fault.cjs', "process.on('SIGUSR2', () => { throw new Error('planted'); });")}`,
    };
    return inTerminal(
      programs.tmux,
      sandbox,
      ['-f', join(ROOT, 'examples/fleet.yaml')],
      {env, program: PLUGIN_ON_NODE},
      async (terminal) => {
        await terminal.waitFor('q quit');
        process.kill(Number(readFileSync(join(sandbox.home, 'pid'), 'utf8')), 'SIGUSR2');
        expect(await terminal.waitFor('[exit 1, tty restored]')).toMatch(/^error: Unexpected failure: planted/);
      },
    );
  });

  test('it follows a resize, needs no colour, and is still when idle', () =>
    open(
      'tui md/web',
      async ({terminal, operator}) => {
        expect(terminal.screen({withColour: true})).not.toContain('\u001B');
        terminal.resize(160, 50);
        await terminal.waitFor(/NODE[^]*─{140}/);
        terminal.resize(80, 24);
        await eventually(() =>
          expect(
            terminal
              .screen()
              .split('\n')
              .map((line) => line.slice(0, 9)),
          ).toEqual(['context t', 'md/web  4', ...Array(20).fill(expect.any(String)), '+/- count', '', '']),
        );
        await sleep(500);
        terminal.tmux('pipe-pane', `cat > ${join(operator.home, 'drawn')}`);
        await sleep(1500);
        expect(readFileSync(join(operator.home, 'drawn'), 'utf8')).toBe('');
      },
      {env: {NO_COLOR: '1', CI: 'true'}},
    ));

  test('it opens on a dump, read-only', () =>
    inTerminal(programs.tmux, new Sandbox(), ['-f', join(ROOT, 'examples/fleet.yaml')], {}, async (terminal) => {
      expect(await terminal.waitFor('q quit')).toMatch(/read-only\n3 groups/);
    }));

  test('without a terminal it points to explain', async () => {
    expect(await new Sandbox().run('tui')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('capi-scaledown explain'),
    });
  });
});
