/** Breaks a removal at each of its requests in turn, and checks that carrying on always ends well. */

import {setTimeout as sleep} from 'node:timers/promises';
import {describe, expect, test} from '@jest/globals';
import pMap from 'p-map';
import {MARK, settled} from '../support/builders.js';
import {withKeeper} from '../support/keeper.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {PLUGIN} from '../support/sandbox.js';
import {inScene, labelOf} from '../support/scene.js';
import {sampleOf} from '../support/trials.js';

const COMMAND = ['remove', 'web-z', '--yes', '--wait=deleting', '--timeout=3s'];
const isWriteLabel = (label) => /^(PATCH|DELETE) \S+ +#/.test(label);

describeLive('a removal that is cut short', () => {
  const server = useApiServer();
  describe.each([
    ['by marks', true, 2],
    ['with a hold', false, 4],
  ])('%s', (_, byMarks, writeCount) => trialsOf(server, byMarks, writeCount));
});

function trialsOf(server, byMarks, writeCount) {
  /** From the request labelled `at` on, the server is out of reach until the run ends. A fault that is a status hits only that request. */
  async function attempt(at, fault, lands) {
    const labels = [];
    let [child, isDown, isOver, landing] = [undefined, false, false, undefined];
    const intercept = async ({request, state, send, reply, drop}) => {
      if (isOver) return false;
      if (isDown) return drop();
      labels.push(labelOf(request, labels));
      if (labels.at(-1) !== at) return false;
      // It would take a Machine in a removal by marks.
      if (!byMarks) await state.annotate('web-a', {[MARK]: 'theirs'});
      if (lands === 'at-once') (await send()).resume();
      if (lands === 'late') landing = sleep(1500).then(async () => (await send()).resume());
      if (typeof fault === 'number') return reply(fault, '<html>Sorry</html>');
      isDown = true;
      if (fault === 'kill') child.kill('SIGKILL');
      return drop();
    };

    return inScene(server, settled(['web-a', 'web-b', 'web-z']), {intercept, byMarks}, ({operator, state}) =>
      withKeeper(state, {drains: false}, async (keeper) => {
        const first = operator.start(PLUGIN, typeof fault === 'number' ? COMMAND.slice(0, -1) : COMMAND);
        child = first.child;
        const {code, stderr} = await first.done;
        isOver = true;
        const printed = /To continue: (.*)/.exec(stderr)?.[1].replace('=3s', '=60s');
        const second =
          code === 0 ? {code} : await (printed ? operator.paste(printed) : operator.run(COMMAND.slice(0, -1)));
        await landing;
        await keeper.settle();
        const {metadata, spec} = await state.get('machinedeployments/web');
        const trial = {at, fault, lands};
        expect({
          trial,
          failure: second.code && second.stderr,
          isBug: stderr.includes('Unexpected'),
          replicas: spec.replicas,
          edits: metadata.generation - 1,
          deleting: await state.deleting(),
          made: keeper.made,
          left: [await state.held(), await state.marked()],
        }).toEqual({
          trial,
          failure: 0,
          isBug: false,
          replicas: 2,
          edits: 1,
          deleting: ['web-z'],
          made: 0,
          left: [[], byMarks ? ['web-z'] : labels.includes(at) ? ['web-a'] : []],
        });
        return labels;
      }),
    );
  }

  test('the count falls exactly once, only the named Machine goes, and nothing is left on another', async () => {
    // If the stand-in controller is quicker than the plugin's first look, that run needs no watch.
    const hasWatch = (all) => all.some((label) => label.includes('watch'));
    let labels = await attempt();
    for (let retries = 5; retries > 0 && !hasWatch(labels); retries--) labels = await attempt();
    const writes = labels.filter(isWriteLabel);
    expect(writes).toHaveLength(writeCount);
    expect(hasWatch(labels)).toBe(true);
    const isTried = (label) => isWriteLabel(label) || / #[01]$/.test(label) || label.includes('/machines');
    const trials = [
      ...labels.filter(isTried).map((at) => [at, 'outage', 'never']),
      ...labels.filter(isTried).map((at) => [at, 'kill', 'at-once']),
      ...writes.flatMap((at) => [
        [at, 'outage', 'at-once'],
        [at, 'kill', 'never'],
        [at, 'kill', 'late'],
        // faults.test.ts has these for marks.
        ...(byMarks ? [] : [200, 302, 403, 429, 502]).flatMap((status) =>
          ['never', 'at-once', 'late'].map((lands) => [at, status, lands]),
        ),
      ]),
    ];
    await pMap(sampleOf(trials, 4), (trial) => attempt(...trial), {concurrency: 8});
  }, 900_000);
}
