import {readFileSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {asList} from '../test/support/builders.js';
import {findOrInstall} from '../test/support/find-programs.js';
import {Sandbox} from '../test/support/sandbox.js';
import {inTerminal} from '../test/support/terminal.js';
import {clusterOf} from './fleet.js';
import {alternate, measure, report} from './measure.js';

/** As kubectl writes it, with its indentation. */
export async function largeDump(builds) {
  const sandbox = new Sandbox();
  const items = Array.from({length: 250}, (_, index) => clusterOf(`c${index}`)).flat();
  const {size} = statSync(
    sandbox.write('fleet.json', JSON.stringify({apiVersion: 'v1', items, kind: 'List'}, null, 4)),
  );
  for (const [name, program] of Object.entries(builds)) {
    const {of} = await alternate(3, {run: () => measure(sandbox, program, 'explain -f fleet.json')});
    report(
      `A dump of ${(size / 2 ** 20).toFixed(0)} MiB, peak memory, ${name}`,
      `${of('run', 'memory').toFixed(0)} MiB`,
      `${of('run', 'wall').toFixed(1)} s`,
    );
  }
}

const PRESSES = 60;
const KEYS = {moving: ['j', 'k'], 'changing the count': ['-', '+'], selecting: ['Space', 'Space']};

/** The CPU that the real TUI spends per key in tmux, each key given time for a frame of its own. Linux only. */
export async function keyPresses(program) {
  const {tmux} = findOrInstall('terminal');
  const costs = async (size) => {
    const sandbox = new Sandbox();
    sandbox.write('dump.json', asList(clusterOf('c0', 1, size)));
    return inTerminal(
      tmux,
      sandbox,
      'tui md/c0-md0 -f dump.json',
      {program, columns: 80, rows: 24},
      async (terminal) => {
        await terminal.waitFor('q quit');
        const stat = `/proc/${readFileSync(join(sandbox.home, 'pid'), 'utf8').trim()}/stat`;
        const cpu = () =>
          readFileSync(stat, 'utf8')
            .split(') ')[1]
            .split(' ')
            .slice(11, 13)
            .reduce((sum, ticks) => sum + Number(ticks) * 10, 0);
        const press = async (keys, count) => {
          const before = cpu();
          for (let index = 0; index < count; index++) {
            terminal.press(keys[index % keys.length]);
            await sleep(60);
          }
          return (cpu() - before) / count;
        };
        await press(Object.values(KEYS).flat(), 24);
        const result = {};
        for (const [name, keys] of Object.entries(KEYS)) result[name] = await press(keys, PRESSES);
        const drawn = sandbox.write('drawn', '');
        terminal.tmux('pipe-pane', `cat > ${drawn}`);
        await sleep(3000);
        return {...result, idle: readFileSync(drawn).length};
      },
    );
  };
  const [small, large] = [await costs(30), await costs(1000)];
  for (const name of Object.keys(KEYS)) {
    report(
      `TUI, ${name}: CPU per key with 1,000 Machines against 30`,
      `${(large[name] / small[name]).toFixed(2)}x`,
      `${large[name].toFixed(1)} ms against ${small[name].toFixed(1)} ms`,
    );
  }
  report('TUI, idle for 3 s: bytes drawn', large.idle);
}
