import {describe, expect, test} from '@jest/globals';
import {choose} from '../../src/controllers/common/control-plane/choice.js';
import {runControlPlane} from '../../src/controllers/common/control-plane/sequence.js';
import {assessKubeadm} from '../../src/controllers/kubeadm/assess.js';
import {KUBEADM_CONTROL_PLANE} from '../../src/controllers/kubeadm/objects.js';
import {KUBEADM_RULES} from '../../src/controllers/kubeadm/rules.js';
import {CLUSTER} from '../../src/model/objects.js';
import {parseVersion} from '../../src/util/version.js';
import {RECORDING_FILES, recordings} from '../support/data.js';
import {codes, inventoryOf, named, plan, ranking} from '../support/planning.js';

const sorted = (items) => [...items].sort();
const names = (machines) => sorted([...machines].map(({name}) => name));

function planOf({objects, target, replicas, capiVersion, now}, release = capiVersion) {
  return plan(objects, {
    target: `${target.kind}.${target.apiVersion?.split('/')[0] ?? ''}/${target.name}`,
    namespace: target.namespace,
    replicas,
    release,
    now,
  });
}

function recordedFates({objects, outcomes, target}) {
  const isDeleting = (name) =>
    objects.some(
      ({kind, metadata}) =>
        kind === 'Machine' &&
        metadata.name === name &&
        metadata.namespace === target.namespace &&
        metadata.deletionTimestamp,
    );
  const seen = sorted(new Set(outcomes.flat())).filter((name) => !isDeleting(name));
  const always = seen.filter((name) => outcomes.every((outcome) => outcome.includes(name)));
  return {always, sometimes: seen.filter((name) => !always.includes(name))};
}

function checkControlPlane(recorded, result) {
  const {objects, target, now, capiVersion, replicas, outcomes} = recorded;
  const inventory = inventoryOf(objects, {now});
  const controlPlane = inventory.get(KUBEADM_CONTROL_PLANE, target.namespace, target.name);
  const cluster = inventory.get(CLUSTER, target.namespace, controlPlane.clusterName);
  const [{rules}] = KUBEADM_RULES.during(parseVersion(capiVersion));
  const step = runControlPlane(assessKubeadm({inventory, controlPlane, cluster, rules}, {featureGates: {}}), replicas);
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
  expect(named(result, 'later')).toEqual(recorded.outdated.filter((name) => !outcomes.flat().includes(name)));
}

test('all 2,448 recordings are here', () => {
  expect(RECORDING_FILES.flatMap((file) => recordings(file)).length).toBeGreaterThanOrEqual(2448);
});

describe.each(RECORDING_FILES)('%s', (file) => {
  const cases = recordings(file);

  test.each(cases)('$id', (recorded) => {
    const result = planOf(recorded);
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
    if ('blocked' in recorded) checkControlPlane(recorded, result);
  });

  test('without being told the release, it is never sure and wrong', () => {
    for (const recorded of cases) {
      const result = planOf(
        {...recorded, objects: recorded.objects.filter(({kind}) => kind !== 'ClusterOperator')},
        null,
      );
      const {always, sometimes} = recordedFates(recorded);
      const atRisk = [...named(result, 'delete'), ...named(result, 'maybe')];
      expect([recorded.id, ...always]).toEqual(expect.arrayContaining([recorded.id, ...named(result, 'delete')]));
      expect([recorded.id, ...atRisk]).toEqual(expect.arrayContaining([recorded.id, ...always, ...sometimes]));
    }
  });
});
