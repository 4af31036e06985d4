/** What became of etcd when a member's Machine was deleted directly, which is what `replace` does. */

import {expect, test} from '@jest/globals';
import {recordings} from '../support/data.js';
import {replacement} from '../support/planning.js';

const TRIALS = recordings('direct-deletions.jsonl.gz', 'etcd').map((trial) => ({
  ...trial,
  refusals: replacement(() => trial.objects, trial.named, {now: trial.now}).refusals,
}));

test.each(
  TRIALS.filter(
    ({keptQuorum, leftEtcd, isGone, hasSuccessor}) => !(keptQuorum && leftEtcd !== 'never' && isGone && hasSuccessor),
  ),
)('replace refuses $id, which ended badly', ({refusals}) => {
  expect(refusals).not.toEqual([]);
});

// Talos reports on etcd only as a whole, so a member that is down cannot be told from a peer that is.
const isPlainlySafe = ({id}) =>
  /-[35]-(healthy|leader|not-ready|down)-beside-healthy$/.test(id) && !/^talos-.-down/.test(id);

test.each(TRIALS.filter(isPlainlySafe))('replace goes ahead with $id', ({refusals}) => {
  expect(refusals).toEqual([]);
});
