/** A run of `replace` is cut short at each of its requests in turn. The same command again has to finish the job. */
import {setTimeout as sleep} from 'node:timers/promises';
import {describe, expect, test} from '@jest/globals';
import pMap from 'p-map';
import {controlPlane, settled} from '../support/builders.js';
import {withKeeper} from '../support/keeper.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {PLUGIN} from '../support/sandbox.js';
import {inScene, labelOf} from '../support/scene.js';
import {sampleOf} from '../support/trials.js';

const isWriteLabel = (label) => /^(PATCH|DELETE) \S+ +#/.test(label);
const WAYS = {
  surge: {build: settled([...'ayz']), words: 'y z', counts: [3, 4, 3, 4, 3], leastReady: 3},
  selector: {
    build: settled([{name: 'y', labels: {rack: 'r7'}}, 'a', {name: 'z', labels: {rack: 'r7'}}]),
    words: '-l rack=r7 --batch 2',
    counts: [3, 5, 3],
    leastReady: 3,
  },
  'control plane': {
    build: controlPlane([...'ayz']),
    words: 'y z',
    counts: [3],
    leastReady: 2,
    keeps: {group: 'kubeadmcontrolplanes/cp', set: null},
  },
};

describeLive('a replacement that is cut short', () => {
  const server = useApiServer();
  describe.each(Object.keys(WAYS))('by %s', (way) => trialsOf(way, server));
});

function trialsOf(way, server) {
  const {build, words, counts, leastReady, keeps = {}} = WAYS[way];
  const command = `replace ${words} --yes --timeout=60s --drain-check=off`;

  /** `fault` is a status, silence, or a kill. `lands` is never, at-once or late: after the answer. */
  function attempt({at, fault, lands}) {
    const labels = [];
    let [run, landing] = [];
    const intercept = async ({request, send, reply, drop}) => {
      labels.push(labelOf(request, labels));
      if (labels.at(-1) !== at) return false;
      if (lands === 'at-once') (await send()).resume();
      if (lands === 'late') landing = sleep(2000).then(async () => (await send()).resume());
      if (fault === 'kill') run.child.kill('SIGKILL');
      return typeof fault === 'number' ? reply(fault, '<html>Sorry</html>') : drop();
    };
    return inScene(server, build, {intercept}, ({operator, state}) =>
      withKeeper(state, keeps, async (keeper) => {
        run = operator.start(PLUGIN, command.split(' '));
        const first = await run.done;
        const requests = [...labels];
        const last = first.code === 0 ? first : await operator.run(command);
        await landing;
        await keeper.settle();
        const trial = {at, fault, lands};
        expect({trial, stderr: first.stderr}).toEqual({trial, stderr: expect.not.stringContaining('Unexpected')});
        expect({
          trial,
          code: last.code,
          stderr: last.code && last.stderr,
          gone: keeper.gone.sort(),
          counts: keeper.counts,
          leastReady: keeper.leastReady,
          left: [await state.noted(), await state.marked(), await state.held()],
          size: (await state.names()).length,
        }).toEqual({trial, code: 0, stderr: 0, gone: ['y', 'z'], counts, leastReady, left: [[], [], []], size: 3});
        return requests;
      }),
    );
  }

  test('ends with exactly the named Machines replaced, and each count raised once', async () => {
    const labels = await attempt({});
    const writes = labels.filter(isWriteLabel);
    expect(writes.length).toBeGreaterThan(5);
    const FAULTS = [200, 302, 403, 429, 502, 'silence'];
    const faultFor = (index) => FAULTS[index % FAULTS.length];
    const trials = [
      // The run is over once its last write has landed.
      ...writes.flatMap((at) =>
        ['never', ...(at === writes.at(-1) ? [] : ['at-once'])].map((lands) => ({at, fault: 'kill', lands})),
      ),
      ...writes.flatMap((at, index) =>
        ['never', 'at-once', 'late'].map((lands, turn) => ({at, fault: faultFor(index + turn), lands})),
      ),
      ...(way === 'selector'
        ? labels
            .filter((label) => !isWriteLabel(label) && / #[01]$/.test(label))
            .map((at, index) => ({at, fault: faultFor(index), lands: 'never'}))
        : []),
    ];
    await pMap(sampleOf(trials, 2), attempt, {concurrency: 12});
  }, 900_000);
}
