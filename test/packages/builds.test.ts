/** Every command, over TLS against a real API server, on the two builds that the other tests do not run. */
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from '@jest/globals';
import {Operator} from '../support/api-server.js';
import {settled} from '../support/builders.js';
import {manifestOf, objectOf} from '../support/changes.js';
import {ClusterState} from '../support/cluster-state.js';
import {withKeeper} from '../support/keeper.js';
import {useApiServer} from '../support/live.js';
import {describeLiveTerminal, programs} from '../support/programs.js';
import {eventually, ROOT} from '../support/sandbox.js';
import {inTerminal} from '../support/terminal.js';

const {commands} = JSON.parse(readFileSync(join(ROOT, 'oclif.manifest.json'), 'utf8'));

describeLiveTerminal('every command', () => {
  const server = useApiServer();

  describe.each([
    ['the bytecode executable', process.env.TEST_BYTECODE],
    ['the npm build', join(ROOT, 'bin/run.js')],
  ])('%s', (_, plugin) => {
    test('reads, writes and draws', async () => {
      const objects = settled([...'abxyz'])('v1beta2');
      const {namespace} = await server.seed(objects);
      const operator = new Operator(server, {namespace, plugin});
      const state = new ClusterState(server, operator);
      const tried = new Set(['tui']);
      const output = async (words) => {
        const {code, stdout, stderr} = await operator.kubectl(`capi-scaledown ${words}`);
        expect({words, failure: code && stderr}).toEqual({words, failure: 0});
        tried.add(words.split(' ')[0]);
        return stdout;
      };

      expect(await output('version')).toContain('rules for Cluster API');
      expect(await output('completion --print')).toContain('__complete');
      expect(await output('explain md/web -o name')).toBe('machine.cluster.x-k8s.io/a\n');

      expect(JSON.parse(await output('upcoming -o json'))).toMatchObject({items: [], isPartial: false});

      await output('mark z --reason disk');
      expect(await output('marks -o name')).toBe('machine.cluster.x-k8s.io/z\n');
      operator.write(
        'new.json',
        manifestOf(objectOf(objects, 'MachineDeployment'), {metadata: {namespace}, spec: {replicas: 4}}),
      );
      expect(JSON.parse(await output('diff -f new.json -o json'))).toMatchObject({
        diff: {method: 'server'},
        items: [{change: {deletes: 1}}],
      });
      await output('unmark z');
      expect(await state.marked()).toEqual([]);

      await withKeeper(state, {}, async (keeper) => {
        await output('remove z --yes');
        await output('replace y --yes');
        await inTerminal(programs.tmux, operator, 'tui machine/x', {program: plugin}, async (terminal) => {
          await terminal.waitFor('cut at 3: 1 goes');
          terminal.press('x');
          await terminal.waitFor('x is not drained');
          await terminal.waitFor('y confirm');
          // The question may have been put again, which a key that comes at once does not answer.
          await eventually(async () => {
            terminal.press('y');
            expect(await state.replicas()).toBe(3);
          }, 30_000);
          await terminal.waitFor('x is gone');
          terminal.press('q');
          await terminal.waitFor('[exit 0, tty restored]');
        });
        await keeper.settle();
        expect([keeper.gone, keeper.counts]).toEqual([[...'zyx'], [5, 4, 5, 4, 3]]);
      });
      expect(JSON.parse(await output('deletions -o json')).recent).toHaveLength(3);
      expect(await output('options')).toContain('--kubeconfig');
      expect([...tried].sort()).toEqual(Object.keys(commands).sort());
    });
  });
});
