/** One wrong answer at each request of each operation in turn. Whatever follows, only the named Machine may go. */
import {setTimeout as sleep} from 'node:timers/promises';
import {beforeAll, describe, expect, test} from '@jest/globals';
import pMap from 'p-map';
import {remember} from '../../src/util/collections.js';
import {MARK, settled} from '../support/builders.js';
import {useApiServer} from '../support/live.js';
import {onPlatform, PLATFORM_CRDS, PLATFORMS} from '../support/platform-scene.js';
import {describeLive} from '../support/programs.js';
import {inScene, labelOf} from '../support/scene.js';
import {withStandIn} from '../support/stand-in.js';
import {sampleOf} from '../support/trials.js';

const PAGE = '<html>Sorry</html>';
const status = (code) => ({kind: 'Status', apiVersion: 'v1', status: 'Failure', code, message: 'no'});

/** A gateway can say any of these, whatever the API server has done. */
const FROM_GATEWAY = [200, 302, 400, 403, 408, 429, 502, 504].map((code) => [code, PAGE]);
const FAULTS = [...FROM_GATEWAY, [500, status(500)], [504, status(504)], ['silence']];
const ONE_OF_EACH_CLASS = FAULTS.filter(([code]) => [200, 302, 403, 429, 500].includes(code));

const pool = (isMarked) => settled(['a', 'b', {name: 'z', marked: isMarked}]);
const isWriteLabel = (label) => /^PATCH \S+ +#/.test(label);
const cross = (left, right) => left.flatMap((one) => right.map((other) => [one, other]));
const SIDE_BY_SIDE = {concurrency: 12};
const PATIENCE = 900_000;

describeLive('a faulty gateway', () => {
  const server = useApiServer();
  beforeAll(() => server.install(PLATFORM_CRDS));

  /** `lands` is never, at-once, or late: after the answer. `meanwhile` runs just before the answer is given. */
  async function attempt(command, {at, fault: [code, body] = [], lands = 'never', meanwhile, platform} = {}) {
    const [labels, atFall] = [[], []];
    let landing;
    const intercept = async ({request, state, send, reply, drop}) => {
      labels.push(labelOf(request, labels));
      if (labels.at(-1) !== at) return false;
      if (lands === 'at-once') (await send()).resume();
      if (lands === 'late') landing = sleep(2000).then(async () => (await send()).resume());
      await meanwhile?.(state);
      return code === 'silence' ? drop() : reply(code, body);
    };
    const [inSomeScene, build] = platform ? [onPlatform, PLATFORMS[platform]] : [inScene, pool(command === 'unmark')];
    return inSomeScene(
      server,
      build,
      {intercept, byMarks: true},
      async ({operator, state, count = () => state.replicas(), passOn}) => {
        const deletes = async () => {
          atFall.push(...(await state.marked()));
          return [atFall[0] ?? 'a'];
        };
        const words = command === 'remove' ? 'remove z --yes --wait=deleting --timeout=20s' : `${command} z`;
        const {
          code: exit,
          stdout,
          stderr,
        } = await withStandIn(state, {count, passOn, fallsTo: 2, deletes, holds: true}, async () => {
          const result = await operator.run(`${words} -o json`);
          await landing;
          return result;
        });
        expect(stderr).not.toContain('Unexpected');
        const [replicas, marked] = [await count(), await state.marked()];
        return {labels, exit, result: stdout ? JSON.parse(stdout) : undefined, replicas, marked, atFall};
      },
    );
  }

  const matrices = new Map();
  const faultsOf = (command, platform?) =>
    remember(matrices, `${command} ${platform}`, () => matrixOf(command, platform));

  async function matrixOf(command, platform) {
    const {labels, exit} = await attempt(command, {platform});
    expect(exit).toBe(0);
    const writes = labels.filter(isWriteLabel);
    expect(writes).toHaveLength(command === 'remove' ? 2 : 1);
    // On a platform, only the requests for its own object are new.
    const isTried = (label) => !platform || !/x-k8s|secrets|\/apis |\/apps\/|apiextensions/.test(label);
    const faults = platform ? [...ONE_OF_EACH_CLASS, ['silence']] : FAULTS;
    const unlanded = cross(writes.filter(isTried), faults).map(([at, fault]) => ({at, fault, platform}));
    return {
      writes,
      unlanded,
      elsewhere: cross(
        labels.filter((label) => !isWriteLabel(label) && isTried(label)),
        ONE_OF_EACH_CLASS,
      ).map(([at, fault]) => ({at, fault, platform})),
      atWrites: unlanded.flatMap((trial) => ['never', 'at-once', 'late'].map((lands) => ({...trial, lands}))),
    };
  }

  describe.each([undefined, ...Object.keys(PLATFORMS)])('remove by marks, on the platform %s', (platform) => {
    const ENDS = {
      removed: {replicas: 2, marked: ['z']},
      untouched: {replicas: 3, marked: []},
    };

    test.each(['elsewhere', 'atWrites'])(
      '%s: the named Machine goes, or nothing has changed',
      async (where) => {
        const check = async (trial) => {
          const {exit, replicas, marked, atFall} = await attempt('remove', trial);
          expect({trial, replicas, marked}).toEqual({trial, ...(replicas === 2 ? ENDS.removed : ENDS.untouched)});
          expect({trial, bystanders: atFall.filter((name) => name !== 'z')}).toEqual({trial, bystanders: []});
          // A write is worth another attempt, so it always ends well.
          if (where === 'atWrites' || exit === 0)
            expect({trial, exit, replicas}).toEqual({trial, exit: 0, replicas: 2});
        };
        await pMap(sampleOf((await faultsOf('remove', platform))[where], 2), check, SIDE_BY_SIDE);
      },
      PATIENCE,
    );

    const rivalMarks = (state) => state.annotate('a', {[MARK]: 'theirs'});

    test(
      'a rival mark before a resend stops it',
      async () => {
        const trials = (await faultsOf('remove', platform)).unlanded;
        const check = async (trial) => {
          const {exit, replicas, marked} = await attempt('remove', {...trial, meanwhile: rivalMarks});
          // The first scale could still land, and our mark has to be there if it does.
          const kept = !trial.at.includes('/machines/') ? ['a', 'z'] : ['a'];
          expect({trial, exit, replicas, marked}).toEqual({trial, exit: 3, replicas: 3, marked: kept});
        };
        await pMap(sampleOf(trials, 1), check, SIDE_BY_SIDE);
      },
      PATIENCE,
    );

    test('a scale that lands late, after a rival mark, is reported', async () => {
      const [, at] = (await faultsOf('remove', platform)).writes;
      const {exit, result} = await attempt('remove', {
        at,
        platform,
        fault: [408, PAGE],
        lands: 'late',
        meanwhile: rivalMarks,
      });
      expect([exit, result.verdict, result.writes[1].state]).toEqual([4, 'diverged', 'done']);
    });
  });

  test.each([
    ['mark', ['z'], []],
    ['unmark', [], ['z']],
  ])(
    '%s ends well exactly if the Machine is as asked',
    async (command, asked, before) => {
      const {elsewhere, atWrites} = await faultsOf(command);
      const check = async (trial) => {
        const {exit, marked, replicas} = await attempt(command, trial);
        const expected = exit === 0 || trial.lands ? {exit: 0, marked: asked} : {marked: before};
        expect({trial, exit, marked, replicas}).toEqual({trial, exit, ...expected, replicas: 3});
      };
      await pMap(sampleOf([...elsewhere, ...atWrites], 4), check, SIDE_BY_SIDE);
    },
    PATIENCE,
  );
});
