/** Real controllers were left alone, and then asked to delete. No sure claim may contradict them, and most claims have to be sure. */
import {expect, test} from '@jest/globals';
import {explain, forecast, upcoming} from '../../src/library/index.js';
import {deletionListDocument} from '../../src/output/documents/listings.js';
import {diagnoseDeletions, findDeletions} from '../../src/plan/deletion-list.js';
import {recordingsIn} from '../support/data.js';
import {snapshotFrom} from '../support/planning.js';

const CASES = Object.values(recordingsIn('health')).flat();
const LATE = 30_000;

function machinesOf({objects, workload, now, capiVersion, outcome, horizonSeconds, during, tags}, withNodes = true) {
  const {items} = upcoming(objects, {now, capiVersion, nodes: withNodes ? workload : undefined});
  const start = Date.parse(now);
  return objects
    .filter(({kind, metadata}) => kind === 'Machine' && !metadata.deletionTimestamp)
    .map(({metadata: {name}}) => {
      const {state = 'unlisted', time} = items.find((item) => item.name === name) ?? {};
      return {
        name,
        state,
        time: Math.max(time ? Date.parse(time) : 0, start),
        went: outcome[name] && Date.parse(outcome[name]),
        end: start + horizonSeconds * 1000,
        cause: during.causes[name],
        isForeseeable: !tags.some((tag) => tag.startsWith('unforeseeable')),
      };
    });
}

function deletionsOf({now, objects}, release) {
  const snapshot = snapshotFrom(objects, {now, release});
  return deletionListDocument(snapshot, {}, diagnoseDeletions(snapshot, findDeletions(snapshot, {}).deleting), {}, []);
}

const share = (all, isRight) => all.filter(isRight).length / all.length;
const isSurprise = ({state, time, went}) => went && (['unlisted', 'held'].includes(state) || went < time - 1000);
const isLate = ({state, time, went, end, isForeseeable}) =>
  state === 'due' && isForeseeable && (went ?? end) > time + LATE;

test.each(CASES.map((one) => [one.id, one]))('%s', (_, recorded) => {
  const {objects, now, capiVersion, during, outcome} = recorded;
  expect(machinesOf(recorded).filter((one) => isSurprise(one) || isLate(one))).toEqual([]);
  expect(machinesOf(recorded, false).filter(isLate)).toEqual([]);
  const {items} = deletionsOf(during, capiVersion);
  expect(items.filter(({name, cause}) => cause?.isSure && cause.code !== during.causes[name])).toEqual([]);

  const seen = new Set(machinesOf(recorded, false).flatMap(({name, state}) => (state === 'unlisted' ? [] : name)));
  const kept = explain(objects, {now, capiVersion}).items.flatMap(({machines}) =>
    machines.filter(({fate}) => fate === 'keep'),
  );
  expect(kept.filter(({name}) => outcome[name] && seen.has(name))).toEqual([]);
});

test('doubt is no way out', () => {
  const all = CASES.flatMap((one) => machinesOf(one));
  const remediated = all.filter(({went, cause}) => went && cause === 'health-check');
  expect(share(remediated, ({state}) => state === 'due')).toBeGreaterThan(0.6);
  const stayed = all.filter(({went}) => !went);
  expect(
    share(stayed, ({state, time, end}) => ['unlisted', 'held'].includes(state) || time > end - LATE),
  ).toBeGreaterThan(0.85);
  const causes = CASES.flatMap(({during, capiVersion}) =>
    deletionsOf(during, capiVersion).items.map(({name, cause}) => cause?.code === during.causes[name]),
  );
  expect(share(causes, Boolean)).toBeGreaterThan(0.95);
});

test("explain with the workload keeps none of the autoscaler's candidates", () => {
  const cases = CASES.filter(({id}) => id.startsWith('autoscaler'));
  const fates = cases.flatMap(({objects, workload, now, capiVersion, outcome}) =>
    forecast(objects, workload, {now, capiVersion})
      .items.flatMap(({machines}) => machines)
      .flatMap(({name, fate}) => (outcome[name] ? fate : [])),
  );
  expect(fates.length).toBeGreaterThan(5);
  expect(fates).not.toContain('keep');
});

test('Events show the Machines that are gone, and no sure cause of one is wrong', () => {
  const gone = CASES.flatMap(({after, capiVersion}) =>
    after?.objects.some(({kind}) => kind === 'Cluster')
      ? deletionsOf(after, capiVersion).gone.map((one) => ({...one, truth: after.causes[one.name]}))
      : [],
  );
  expect(gone.filter(({truth, cause}) => !truth || (cause?.isSure && cause.code !== truth))).toEqual([]);
  expect(gone.filter(({truth, cause}) => cause?.code === truth).length).toBeGreaterThan(100);
});
