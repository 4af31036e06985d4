/** Runs of `remove` and `replace` beside running controllers. The plan has to foresee what those then did. */

import {expect, test} from '@jest/globals';
import {recordingsIn} from '../support/data.js';
import {removal, replacement} from '../support/planning.js';

const RUNS = Object.values(recordingsIn('writes')).flat();

function planOf({command, objects, named: names, now, capiVersion, flags}) {
  const request = {now, release: capiVersion, noSurge: flags.includes('--no-surge')};
  return (command === 'remove' ? removal : replacement)(() => objects, names.join(' '), request);
}

test.each(RUNS.filter(({exitCode, autoscalerTook}) => exitCode === 0 && !autoscalerTook))(
  '$id went as planned',
  (run) => {
    const {refusals, plans} = planOf(run);
    const going = plans.flatMap(({machines}) => machines).filter(({fate}) => fate === 'delete' || fate === 'maybe');
    expect([refusals, going.map(({name}) => name).sort(), plans[0].replicas.desired]).toEqual([
      [],
      run.deleted,
      run.replicas.after,
    ]);
    expect(run.created).toBe(run.command === 'replace' ? run.named.length : 0);
  },
);

test.each(RUNS.filter(({autoscalerTook}) => autoscalerTook))(
  '$id took no Machine that neither it nor the autoscaler had chosen',
  ({named, autoscalerTook, deleted, exitCode}) => {
    const own = deleted.filter((name) => !autoscalerTook.includes(name));
    expect(own.filter((name) => exitCode === 3 || !named.includes(name))).toEqual([]);
    expect(named.filter((name) => exitCode === 0 && !deleted.includes(name))).toEqual([]);
  },
);

test.each(RUNS.filter(({exitCode, autoscalerTook}) => exitCode !== 0 && !autoscalerTook))(
  '$id is refused or waits in vain for a successor, and nothing went',
  (run) => {
    expect([planOf(run).refusals.length > 0, run.deleted]).toEqual([run.exitCode === 3, []]);
  },
);
