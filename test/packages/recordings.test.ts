/** The other tests of the rules run on Node.js. These show that compiling the executable has changed no answer. */
import {expect, test} from '@jest/globals';
import pMap from 'p-map';
import {asList} from '../support/builders.js';
import {recordedFates, recordedTarget, RECORDING_FILES, recordings} from '../support/data.js';
import {named, ranking} from '../support/planning.js';
import {Sandbox} from '../support/sandbox.js';

test.each(RECORDING_FILES)(
  'the executable predicts %s',
  async (file) => {
    const sandbox = new Sandbox();
    const check = async (recorded) => {
      const {id, objects, target, replicas, capiVersion, now, order} = recorded;
      const release = capiVersion ? `--capi-version ${capiVersion}` : '';
      const plan = await sandbox.plan(
        `explain ${recordedTarget(recorded)} -f - -n ${target.namespace} --replicas ${replicas} --now ${now} ${release}`,
        {input: asList(objects)},
      );
      expect({
        id,
        always: named(plan, 'delete'),
        sometimes: named(plan, 'maybe'),
        order: order && ranking(plan),
      }).toEqual({
        id,
        ...recordedFates(recorded),
        order,
      });
    };
    await pMap(recordings(file), check, {concurrency: 2});
  },
  600_000,
);
