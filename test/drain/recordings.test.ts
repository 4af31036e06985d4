/** Each recording is one way that a real drain went. No sure claim may contradict it, and most claims have to be sure. */

import {expect, test} from '@jest/globals';
import {allMachines} from '../../src/controllers/groups.js';
import {Forecaster} from '../../src/drain/forecaster.js';
import {idOf} from '../../src/model/workload.js';
import {countWhere, groupBy} from '../../src/util/collections.js';
import {recordings} from '../support/data.js';
import {snapshotFrom} from '../support/planning.js';
import {worldOf} from '../support/workload.js';

const CASES = recordings('drain-1.13.jsonl.gz', 'drains');
const PHASE_OF = {
  'pre-drain-hook': 'WaitingForPreDrainHook',
  volume: 'WaitingForVolumeDetach',
  'pre-terminate-hook': 'WaitingForPreTerminateHook',
  paused: 'none',
};

function forecastsOf({objects, workload, machines, now, capiVersion}) {
  const snapshot = snapshotFrom(objects, {now, release: capiVersion});
  const sure = allMachines(snapshot).filter(({name}) => name in machines);
  const byUid = new Forecaster(worldOf(snapshot, workload), sure[0]).forecast({
    sure,
    possible: [],
  });
  return sure.map(({name, uid, node, deletion}) => {
    const seen = machines[name];
    const hasTimedOut =
      seen.seconds * 1000 >= Math.min(deletion.drainTimeout ?? Infinity, deletion.volumeTimeout ?? Infinity);
    return {name, node, drain: byUid.get(uid), seen, hasTimedOut, wasRemoved: seen.result === 'removed'};
  });
}

function checkVerdict({drain, seen, wasRemoved, hasTimedOut}, all, tags) {
  const isForeseeable = !tags.some((tag) => tag.startsWith('unforeseeable/'));
  const recovers = tags.some((tag) => /sibling-recovers|wait-then-deleted/.test(tag));
  const mayBeRemoved =
    {'for-ever': false, 'for-now': recovers, 'until-timeout': hasTimedOut || recovers}[drain.lasting] ?? true;
  const mustBeRemoved =
    isForeseeable &&
    (['completes', 'skipped'].includes(drain.verdict) || seen.seconds > (drain.timeoutSeconds ?? Infinity) + 30);
  expect(wasRemoved ? mayBeRemoved : !mustBeRemoved).toBe(true);
  if (drain.verdict === 'skipped') expect(seen.cordoned).toBe(false);
  if (drain.verdict === 'completes' && !drain.serialised && isForeseeable)
    expect(JSON.stringify(seen.history)).not.toContain('disruption budget');
  if (drain.verdict === 'blocked' && !wasRemoved && isForeseeable)
    expect(drain.blockers.map(({code}) => PHASE_OF[code] ?? 'DrainingNode')).toContain(
      seen.history.at(-1)?.reason ?? 'none',
    );
  if (drain.blockedAmong.length > 0 && !recovers)
    expect(
      all.filter((one) => drain.blockedAmong.includes(one.name) && (!one.wasRemoved || one.hasTimedOut)),
    ).not.toEqual([]);
}

function checkOrder({drain: {pods}, seen, wasRemoved, hasTimedOut}) {
  const passes = seen.evicted.map((ids) => pods.filter((pod) => ids.includes(idOf(pod))));
  expect(passes.flat().filter(({action}) => action !== 'evict')).toEqual([]);
  const orders = passes.flatMap((pass) =>
    [...new Set(pass.map(({order}) => order))].map((order, _, inPass) => (inPass.length > 1 ? NaN : order)),
  );
  expect(orders).toEqual(orders.filter(Number.isInteger).toSorted((a, b) => a - b));
  if (wasRemoved && !hasTimedOut)
    expect(pods.filter((pod) => pod.action !== 'skip' && seen.left.includes(idOf(pod)))).toEqual([]);
}

function checkRoom(all, {workload, replacements}) {
  const appOf = (pod) =>
    workload.find(({kind, metadata}) => kind === 'Pod' && idOf(metadata) === idOf(pod)).metadata.labels.app;
  for (const [app, pods] of groupBy(
    all.flatMap(({drain}) => drain.pods),
    appOf,
  )) {
    const nodes = replacements.filter((one) => one.app === app).map(({node}) => node);
    if (nodes.includes(null))
      expect(countWhere(nodes, Boolean)).toBeGreaterThanOrEqual(countWhere(pods, ({fit}) => fit === 'fits'));
    const settled = countWhere(nodes, (node) => node !== null && all.every((one) => one.node !== node));
    expect(settled).toBeLessThanOrEqual(countWhere(pods, ({fit}) => fit !== 'no-room'));
  }
}

test.each(CASES)('$id', (recorded) => {
  const all = forecastsOf(recorded);
  for (const one of all) {
    checkVerdict(one, all, recorded.tags);
    checkOrder(one);
  }
  checkRoom(all, recorded);
});

test('"uncertain" is no way out', () => {
  const drains = CASES.flatMap(forecastsOf).map(({drain}) => drain);
  const fits = drains.flatMap(({pods}) => pods.flatMap(({fit}) => fit ?? []));
  expect(drains).toHaveLength(241);
  expect(countWhere(drains, ({verdict}) => verdict !== 'uncertain') / drains.length).toBeGreaterThan(0.87);
  expect(countWhere(fits, (fit) => fit !== 'unsure') / fits.length).toBeGreaterThan(0.95);
});
