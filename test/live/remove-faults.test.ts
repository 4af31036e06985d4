/** Breaks a removal at each of its requests in turn, and checks that carrying on always ends well. */
import {expect, test} from '@jest/globals';
import pMap from 'p-map';
import {settled} from '../support/builders.js';
import {useApiServer} from '../support/live.js';
import {describeLive} from '../support/programs.js';
import {eventually, PLUGIN} from '../support/sandbox.js';
import {inScene, labelOf} from '../support/scene.js';
import {withStandIn} from '../support/stand-in.js';
import {sampleOf} from '../support/trials.js';

const COMMAND = ['remove', 'web-z', '--yes', '--wait=deleting', '--timeout=3s'];

describeLive('a removal that is cut short', () => {
  const server = useApiServer();

  /** From the request labelled `at` on, the server is out of reach until the run ends. */
  async function attempt(at, fault) {
    const labels = [];
    let [child, isDown, isOver] = [undefined, false, false];
    const intercept = async ({request, send, drop}) => {
      if (isOver) return false;
      if (isDown) return drop();
      labels.push(labelOf(request, labels));
      if (labels.at(-1) !== at) return false;
      isDown = true;
      if (fault !== 'before') (await send()).resume();
      if (fault === 'kill') child.kill('SIGKILL');
      return drop();
    };
    return inScene(server, settled(['web-a', 'web-b', 'web-z']), {intercept}, ({operator, state}) => {
      const atFall = [];
      const deletes = async () => {
        atFall.push(...(await state.marked()));
        // The undisturbed run must get as far as its watches.
        await eventually(() => expect(isDown || isOver || labels.some((label) => label.includes('watch'))).toBe(true));
        return ['web-z'];
      };
      return withStandIn(state, {fallsTo: 2, deletes, holds: true}, async () => {
        const first = operator.start(PLUGIN, COMMAND);
        child = first.child;
        const {code, stderr} = await first.done;
        isOver = true;
        const printed = /To continue: (.*)/.exec(stderr)?.[1];
        const second =
          code === 0 ? {code} : await (printed ? operator.paste(printed) : operator.run(COMMAND.slice(0, -1)));
        const {metadata, spec} = await state.get('machinedeployments/web');
        const outcome = {
          at,
          code: second.code,
          isBug: stderr.includes('Unexpected'),
          replicas: spec.replicas,
          edits: metadata.generation - 1,
          atFall,
          marked: await state.marked(),
        };
        return {labels, outcome};
      });
    });
  }

  test.each(['before', 'after', 'kill'])(
    '%s each request: the count falls exactly once, onto a mark, and no survivor is left marked',
    async (fault) => {
      const {labels} = await attempt();
      expect(labels.filter((label) => label.startsWith('PATCH'))).toHaveLength(4);
      expect(labels.some((label) => label.includes('watch'))).toBe(true);
      const check = async (at) => {
        expect((await attempt(at, fault)).outcome).toEqual({
          at,
          code: 0,
          isBug: false,
          replicas: 2,
          edits: 1,
          atFall: ['web-z'],
          marked: ['web-z'],
        });
      };
      await pMap(sampleOf(labels, 2), check, {concurrency: 8});
    },
    600_000,
  );
});
