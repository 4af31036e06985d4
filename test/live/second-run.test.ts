/** A run is killed once its decisive write is sent. The Machine then goes at each request of the second run in turn. */
import {describe, expect, test} from '@jest/globals';
import pMap from 'p-map';
import {controlPlane, settled} from '../support/builders.js';
import {isDeletion} from '../support/holds.js';
import {withKeeper} from '../support/keeper.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {eventually, PLUGIN} from '../support/sandbox.js';
import {inScene, isMark, isScale, labelOf} from '../support/scene.js';
import {sampleOf} from '../support/trials.js';

const isRelease = (request) => isMark(request) && request.body.includes('"capi-scaledown/hold":null');
const setsCount = (to) => (request) => isScale(request) && JSON.parse(request.body).at(-1).value === to;

const RUNS = {
  'replace y z': {build: settled([...'ayz']), isDecisive: setsCount(3), counts: [3, 4, 3, 4, 3], byMarks: true},
  'replace y z --wait gone': {build: settled([...'ayz']), isDecisive: isRelease, counts: [3, 4, 3, 4, 3]},
  'replace y z --no-surge': {build: settled([...'ayz']), isDecisive: isDeletion, counts: [3]},
  'replace y': {
    build: controlPlane([...'ayz']),
    isDecisive: isDeletion,
    counts: [3],
    gone: ['y'],
    keeps: {group: 'kubeadmcontrolplanes/cp', set: null},
  },
  'remove y z --replicas 2': {build: settled([...'abyz']), isDecisive: setsCount(2), counts: [4, 2], byMarks: true},
  'remove y z --replicas 2 --batch 1': {build: settled([...'abyz']), isDecisive: isRelease, counts: [4, 3, 2]},
};

describeLive('a second run', () => {
  const server = useApiServer();
  describe.each(Object.keys(RUNS))('of %s', (words) => trialsOf(words, server));
});

function trialsOf(words, server) {
  const {build, isDecisive, counts, gone = ['y', 'z'], keeps = {}, byMarks} = RUNS[words];
  const command = `${words} --yes --timeout=60s --drain-check=off`;

  /** The request labelled `at` is held until y is gone. With `landsLate`, the decisive write lands only then too. */
  function attempt({at, landsLate}) {
    const labels = [];
    let [first, keeper, write, release] = [];

    const letGo = async (state) => {
      // The server refuses a late write if the second run has written to the Machine meanwhile. That run then deletes it.
      const isOvertaken = landsLate && (await write()).resume().statusCode === 409;
      keeper.isPaused = false;
      if (!isOvertaken) await eventually(async () => expect(await state.names()).not.toContain('y'));
    };
    const intercept = async ({request, state, send, drop}) => {
      if (!write) {
        if (!isDecisive(request)) return false;
        await keeper.pause();
        write = send;
        if (!landsLate) (await send()).resume();
        first.child.kill('SIGKILL');
        return drop();
      }
      if (release) return false;
      labels.push(labelOf(request, labels));
      // From its first watch or its own write on, the run is waiting for y anyway.
      const isLast = request.url.searchParams.has('watch') || isDecisive(request);
      if (labels.at(-1) === at || isLast) await (release = letGo(state));
      return false;
    };

    return inScene(server, build, {intercept, byMarks}, ({operator, state}) =>
      withKeeper(state, keeps, async (running) => {
        keeper = running;
        first = operator.start(PLUGIN, command.split(' '));
        await first.done;
        const {code, stderr} = await operator.run(command);
        await release;
        await keeper.settle();

        const trial = {at, landsLate};
        expect({
          trial,
          failure: code && stderr,
          gone: keeper.gone.sort(),
          counts: keeper.counts,
          left: [await state.noted(), await state.marked()],
        }).toEqual({trial, failure: 0, gone, counts, left: [[], []]});
        return labels;
      }),
    );
  }

  test('finishes the job whenever the Machine goes', async () => {
    const trials = await pMap([false, true], async (landsLate) =>
      (await attempt({landsLate})).map((at) => ({at, landsLate})),
    );
    expect(trials.map((some) => some.some(({at}) => at.includes('/machines')))).toEqual([true, true]);
    // The moment between the list and the dry run is always tried.
    const always = trials.flat().filter(({at}) => /^PATCH \S+\/machines\/y dryRun #0/.test(at));
    await pMap(new Set([...always, ...sampleOf(trials.flat(), 1)]), attempt, {concurrency: 12});
  }, 900_000);
}
