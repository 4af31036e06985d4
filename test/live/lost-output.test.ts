/** Whatever becomes of the output or the terminal, a removal finishes or takes its hold back. */
import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from '@jest/globals';
import {useApiServer} from '../support/live.js';
import {describeLiveTerminal, programs} from '../support/programs.js';
import {eventually} from '../support/sandbox.js';
import {inScene, onFirst} from '../support/scene.js';
import {three} from '../support/situations.js';
import {inTerminal} from '../support/terminal.js';

const isSecondLook = ({url}, gateway) => url.pathname.endsWith('/machines') && gateway.writes.length > 0;

/** Leaves the second look hanging, between the hold and the deletion. Resolves when it has arrived. */
function holdSecondLook(gateway) {
  return new Promise((resolve) => {
    const hold = onFirst(
      (request) => isSecondLook(request, gateway),
      () => (resolve(), true),
    );
    gateway.intercept = (request) => hold({request});
  });
}

const isAsBefore = (state) =>
  eventually(
    async () => expect([await state.replicas(), await state.held(), await state.deleting()]).toEqual([3, [], []]),
    15_000,
  );

describeLiveTerminal('a removal', () => {
  const server = useApiServer();
  const scene = (use) => inScene(server, three, {}, use);
  const REMOVE = 'kubectl capi-scaledown remove z --yes --wait none';

  test.each([
    ['a reader that leaves early', `${REMOVE} 2>&1 | head -3`],
    ['a reader that is gone already', `${REMOVE} 2>&1 | true`],
  ])('is not left half done by %s', (_, command) =>
    scene(async ({operator, state}) => {
      await operator.paste(command);
      expect([await state.replicas(), await state.held(), await state.deleting()]).toEqual([2, [], ['z']]);
    }),
  );

  (existsSync('/dev/full') ? test : test.skip)('does not begin if its plan cannot be written', () =>
    scene(async ({operator, gateway}) => {
      expect(await operator.paste(`${REMOVE} >/dev/full`)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('space'),
      });
      expect(gateway.writes).toEqual([]);
    }),
  );

  test('takes its hold back on a Ctrl-C that also ends tee, and says so on the terminal', () =>
    scene(({operator, state, gateway}) => {
      const held = holdSecondLook(gateway);
      const words = ['-c', `trap : INT; ${REMOVE} 2>&1 | tee log`];
      return inTerminal(programs.tmux, operator, words, {program: '/bin/sh'}, async (terminal) => {
        await held;
        terminal.press('C-c');
        await terminal.waitFor('To continue');
        await isAsBefore(state);
      });
    }));

  test('takes its hold back when its terminal closes', () =>
    scene(async ({operator, state, gateway}) => {
      const held = holdSecondLook(gateway);
      await inTerminal(programs.tmux, operator, 'remove z --yes', {}, () => held);
      await isAsBefore(state);
    }));

  test.each([
    ['q', (terminal) => terminal.press('q')],
    ['Ctrl-C', (terminal) => terminal.press('C-c')],
    ['SIGHUP', (_, {home}) => process.kill(Number(readFileSync(join(home, 'pid'), 'utf8')), 'SIGHUP')],
    ['a terminal that closes', undefined],
  ])('in the TUI takes its hold back on %s', (_, end) =>
    scene(async ({operator, state, gateway}) => {
      await inTerminal(programs.tmux, operator, 'tui md/web', {}, async (terminal) => {
        await terminal.waitFor('q quit');
        await terminal.waitFor(/Drain: (?!reading)/);
        terminal.press('G', 'x');
        await terminal.waitFor('y confirm');
        const held = holdSecondLook(gateway);
        terminal.press('y');
        await held;
        expect(await state.held()).toEqual(['z']);
        if (!end) return;
        end(terminal, operator);
        await terminal.waitFor('[exit 130, tty restored]');
      });
      await isAsBefore(state);
    }),
  );
});
