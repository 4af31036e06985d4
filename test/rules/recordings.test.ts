import {describe, expect, test} from '@jest/globals';
import {choose} from '../../src/controllers/control-plane/choice.js';
import {runControlPlane} from '../../src/controllers/control-plane/sequence.js';
import {assessKubeadm} from '../../src/controllers/control-plane/kubeadm/assess.js';
import {KUBEADM_CONTROL_PLANE} from '../../src/controllers/control-plane/kubeadm/objects.js';
import {KUBEADM_RULES} from '../../src/controllers/control-plane/kubeadm/rules.js';
import {CLUSTER} from '../../src/model/objects.js';
import {parseVersion} from '../../src/util/version.js';
import {recordedFates, recordedTarget, RECORDING_FILES, recordings} from '../support/data.js';
import {codes, snapshotFrom, named, planIn, ranking} from '../support/planning.js';

const CASES = new Map(RECORDING_FILES.map((file) => [file, recordings(file)]));

const sorted = (items) => [...items].sort();
const names = (machines) => sorted([...machines].map(({name}) => name));

const inventoryIn = ({objects, now, target}) => snapshotFrom(objects, {now, namespace: target.namespace});

const planOf = (snapshot, recorded, release) =>
  planIn(snapshot, {target: recordedTarget(recorded), replicas: recorded.replicas, release});

function checkControlPlane(recorded, snapshot, result) {
  const {target, capiVersion, replicas, outcomes} = recorded;
  const controlPlane = snapshot.get(KUBEADM_CONTROL_PLANE, target.namespace, target.name);
  const cluster = snapshot.get(CLUSTER, target.namespace, controlPlane.clusterName);
  const [{rules}] = KUBEADM_RULES.during(parseVersion(capiVersion));
  const step = runControlPlane(assessKubeadm({snapshot, controlPlane, cluster, rules}, {featureGates: {}}), replicas);
  const members = step.sequence
    .map(({member}) => member)
    .sort((a, b) => a.machine.createdAt - b.machine.createdAt || (a.machine.name < b.machine.name ? -1 : 1));
  const sequences = (left) =>
    left.length <= replicas
      ? [[]]
      : choose(left, rules).picks.flatMap((pick) =>
          sequences(left.filter((one) => one !== pick)).map((rest) => [pick.machine.name, ...rest]),
        );

  expect(sorted(sequences(members).map(String))).toEqual(sorted(outcomes.map(String)));
  expect(names(step.outdated)).toEqual(recorded.outdated);
  expect(names(step.blockedPicks)).toEqual(recorded.blockedPicks);
  expect(codes(result).includes('preflight-blocked')).toBe(recorded.blocked);
  expect(outcomes).toContainEqual(ranking(result).slice(0, outcomes[0].length));
  expect(result.steps.map(sorted)).toEqual(
    outcomes[0].map((_, index) => sorted(new Set(outcomes.map((outcome) => outcome[index])))),
  );
  // The others are not outdated yet: a clock runs out just after the recorded moment, or a topology is ahead.
  const already = result.machines.filter(({goesAnyway}) => !goesAnyway);
  expect(named({machines: already}, 'later')).toEqual(
    recorded.outdated.filter((name) => !outcomes.flat().includes(name)),
  );
}

/** Without being told the release, it is never sure and wrong. */
function checkUnknownRelease(recorded, snapshot, {always, sometimes}) {
  const objects = recorded.objects.filter(({kind}) => kind !== 'ClusterOperator');
  const result = planOf(
    objects.length < recorded.objects.length ? inventoryIn({...recorded, objects}) : snapshot,
    recorded,
  );
  expect(always).toEqual(expect.arrayContaining(named(result, 'delete')));
  expect([...named(result, 'delete'), ...named(result, 'maybe')]).toEqual(
    expect.arrayContaining([...always, ...sometimes]),
  );
}

test('all 2,448 recordings are here', () => {
  expect([...CASES.values()].flat().length).toBeGreaterThanOrEqual(2448);
});

describe.each(RECORDING_FILES)('%s', (file) => {
  test.each(CASES.get(file))('$id', (recorded) => {
    const snapshot = inventoryIn(recorded);
    const result = planOf(snapshot, recorded, recorded.capiVersion);
    const {always, sometimes} = recordedFates(recorded);
    expect(named(result, 'delete')).toEqual(always);
    expect(named(result, 'maybe')).toEqual(sometimes);
    if (recorded.outcomes.length > 1 || recorded.timingSensitive) expect(result.certainty).not.toBe('exact');
    if (recorded.order) expect(ranking(result)).toEqual(recorded.order);
    if (recorded.moved)
      expect(result.machines.filter(({reason}) => reason === 'moved').map(({name}) => name)).toEqual(recorded.moved);
    if (recorded.machineSetReplicas) {
      const counts = result.machineSets.map(({name, replicas}) => [name ?? '(new)', replicas.desired]);
      expect(Object.fromEntries(counts)).toEqual(recorded.machineSetReplicas);
    }
    if ('blocked' in recorded) checkControlPlane(recorded, snapshot, result);
    checkUnknownRelease(recorded, snapshot, {always, sometimes});
  });
});
