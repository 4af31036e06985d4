import {expect, test} from '@jest/globals';
import fc from 'fast-check';
import {apiOf, controlPlane, DAY, deployment, FLAGGED, machineSet} from '../support/builders.js';
import {fates, named, plan, ranking} from '../support/planning.js';

fc.configureGlobal({seed: 20_260_601, numRuns: 200});

const rarely = (...values) => fc.constantFrom(...values, ...Array(5).fill(undefined));
const traits = fc.record({
  age: fc.oneof(
    fc.constantFrom(-60, 60, DAY, 300 * DAY, 300 * DAY + 1, 400 * DAY),
    fc.integer({min: 0, max: 500 * DAY}),
  ),
  marked: rarely(true, 'false'),
  deleting: rarely(true),
  node: rarely(null),
  outdated: rarely(true, true),
  zone: fc.constantFrom('a', 'b', 'c', undefined),
  conditions: rarely({NodeHealthy: 'False'}, {NodeHealthy: 'Unknown'}, {EtcdPodHealthy: 'False'}, FLAGGED),
});
const machines = (prefix) =>
  fc
    .array(traits, {minLength: 1, maxLength: 7})
    .map((all) => all.map((spec, index) => ({...spec, name: `${prefix}${(index * 5) % 7}`})));
const policy = fc.constantFrom('Random', 'Newest', 'Oldest');
const releases = [
  'v0.3.3',
  'v0.3.13',
  'v0.4.8',
  'v1.1.6',
  'v1.5.8',
  'v1.6.3',
  'v1.8.4',
  'v1.9.2',
  'v1.10.2',
  'v1.11.0',
  'v1.13.4',
  'v1.14.0',
];
const release = fc.constantFrom(...releases);
const replicas = fc.integer({min: 0, max: 8});

const anyGroup = fc.oneof(
  fc.tuple(machines('m'), policy).map(([specs, one]) => machineSet(specs, {policy: one})),
  machines('m').map((specs) => controlPlane(specs)),
  fc
    .tuple(machines('old'), machines('new'), policy, fc.constantFrom('RollingUpdate', 'OnDelete'), fc.boolean())
    .map(([old, current, one, type, paused]) =>
      deployment([{template: 'v1', machines: old}, {machines: current}], {
        policy: one,
        strategy: {type},
        patch: {spec: {paused}},
      }),
    ),
);

test('the order of the input changes nothing', () => {
  fc.assert(
    fc.property(anyGroup, release, replicas, fc.gen(), (build, release, replicas, generate) => {
      const objects = build(apiOf(release));
      const shuffled = generate(fc.shuffledSubarray, objects, {minLength: objects.length});
      const {kind, metadata} = objects[1];
      const question = {release, replicas, target: `${kind}/${metadata.name}`};
      expect(plan(shuffled, question)).toEqual(plan(objects, question));
    }),
  );
});

test('both API versions give the same plan', () => {
  fc.assert(
    fc.property(anyGroup, fc.constantFrom('v1.11.0', 'v1.13.4', null), replicas, (build, release, replicas) => {
      expect(plan(build, {release, replicas, api: 'converted'})).toEqual(
        plan(build, {release, replicas, api: 'v1beta2'}),
      );
    }),
  );
});

test('marking a Machine never moves it later in its set', () => {
  fc.assert(
    fc.property(
      machines('m'),
      policy,
      fc.constantFrom(...releases.slice(1)),
      fc.nat(),
      (specs, policy, release, pick) => {
        const chosen = specs[pick % specs.length];
        const place = (all) => ranking(plan(machineSet(all, {policy}), {release})).indexOf(chosen.name);
        expect(place(specs.map((spec) => (spec === chosen ? {...spec, marked: true} : spec)))).toBeLessThanOrEqual(
          place(specs),
        );
      },
    ),
  );
});

test('a lower count never spares a Machine of a set', () => {
  fc.assert(
    fc.property(machines('m'), policy, release, replicas, (specs, policy, release, replicas) => {
      const doomed = (count) => named(plan(machineSet(specs, {policy}), {release, replicas: count}), 'delete');
      expect(doomed(replicas)).toEqual(expect.arrayContaining(doomed(replicas + 1)));
    }),
  );
});

test('with nothing else going on, the surplus lies between the sure and the possible deletions', () => {
  fc.assert(
    fc.property(
      machines('m'),
      policy,
      fc.boolean(),
      release,
      replicas,
      (specs, policy, isControlPlane, release, replicas) => {
        const calm = specs.map((spec) => ({...spec, deleting: false, conditions: {}}));
        const result = plan(isControlPlane ? controlPlane(calm) : machineSet(calm, {policy}), {release, replicas});
        const [sure, open, surplus] = [
          named(result, 'delete').length,
          named(result, 'maybe').length,
          Math.max(calm.length - replicas, 0),
        ];
        expect(open === 0 ? sure === surplus : sure < surplus && surplus < sure + open).toBe(true);
        if (open > 0) expect(result.certainty).not.toBe('exact');
      },
    ),
  );
});

test('marking as many control plane Machines as must go fixes which go', () => {
  fc.assert(
    fc.property(machines('m'), fc.constantFrom(...releases.slice(1)), (specs, release) => {
      const calm = specs.map((spec) => ({...spec, deleting: false, conditions: {}}));
      const marked = calm.filter((spec) => spec.marked).map(({name}) => name);
      const result = plan(controlPlane(calm), {release, replicas: calm.length - marked.length});
      expect([named(result, 'delete'), named(result, 'maybe')]).toEqual([marked.sort(), []]);
    }),
  );
});

test('over a range, a fate is sure only if every release in it agrees', () => {
  fc.assert(
    fc.property(anyGroup, fc.constantFrom(...releases.slice(3, 9)), replicas, (build, release, replicas) => {
      const exact = fates(plan(build, {release, replicas}));
      for (const {name, fate} of plan(build, {release: null, api: 'v1beta1', replicas}).machines) {
        expect({maybe: [exact[name]], later: ['later', 'keep']}[fate] ?? [fate]).toContain(exact[name]);
      }
    }),
  );
});
