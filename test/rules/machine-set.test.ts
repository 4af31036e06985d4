/** What the recordings do not reach: other releases, and the edges of each rule. */
import {describe, expect, test} from '@jest/globals';
import {controlPlane, DAY, deployment, FLAGGED, machineSet, ownedBy, settled, together} from '../support/builders.js';
import {codes, fates, named, plan, ranking} from '../support/planning.js';

const IN_PLACE = 'in-place-updates.internal.cluster.x-k8s.io';
const annotated = (annotations) => ({metadata: {annotations}});

describe('what makes a Machine unhealthy', () => {
  const signs = {
    noNode: {node: null},
    failure: {failure: 'CreateError'},
    nodeFalse: {conditions: {NodeHealthy: 'False'}},
    nodeUnknown: {conditions: {NodeHealthy: 'Unknown'}},
    healthCheck: {conditions: {HealthCheckSucceeded: 'False'}},
    notReady: {conditions: {Ready: 'False', NodeHealthy: undefined}},
  };
  test.each([
    [['v0.3.0', 'v0.3.6'], ['failure']],
    [
      ['v0.3.7', 'v1.0.5'],
      ['noNode', 'failure'],
    ],
    [
      ['v1.1.0', 'v1.6.8', 'v1.7.3'],
      ['noNode', 'failure', 'nodeFalse', 'nodeUnknown'],
    ],
    [
      ['v1.7.4', 'v1.10.10'],
      ['noNode', 'failure', 'nodeFalse', 'healthCheck'],
    ],
    [
      ['v1.11.0', 'v1.14.0'],
      ['noNode', 'nodeFalse', 'healthCheck'],
    ],
  ])('%j: %j', (releases, expected) => {
    const set = machineSet(Object.entries(signs).map(([name, spec]) => ({name, ...spec})));
    for (const release of releases) {
      const unhealthy = plan(set, {release}).machines.filter(({reason}) => reason === 'unhealthy');
      expect(unhealthy.map(({name}) => name).sort()).toEqual(expected.toSorted());
    }
  });

  test.each([
    ['v1.10.10', 'old-style'],
    ['v1.11.0', 'new-style'],
  ])('where the two condition lists disagree, %s goes by the %s one', (release, victim) => {
    const set = machineSet([
      'a',
      {name: 'new-style', conditions: {NodeHealthy: 'False'}, oldConditions: {}},
      {name: 'old-style', oldConditions: {NodeHealthy: 'False'}},
    ]);
    expect(named(plan(set, {release, api: 'converted'}), 'delete')).toEqual([victim]);
  });
});

describe('scores', () => {
  test.each([
    ['v1.5.7', 'a'],
    ['v1.5.8', 'b'],
    ['v1.6.0', 'a'],
    ['v1.6.3', 'a'],
    ['v1.6.4', 'b'],
  ])('under Oldest, of unhealthy a and marked b, %s takes %s', (release, victim) => {
    const set = machineSet(
      [
        {name: 'a', node: null},
        {name: 'b', marked: true},
      ],
      {policy: 'Oldest'},
    );
    expect(named(plan(set, {release}), 'delete')).toEqual([victim]);
  });

  test('Random goes by bytes, not by number or locale', () => {
    expect(ranking(plan(machineSet(['m-2', 'm-10', 'm.1', 'ma'])))).toEqual(['m-10', 'm-2', 'm.1', 'ma']);
  });

  test('the age score saturates at 32,339,475 seconds, and then names decide', () => {
    const aged = (age) =>
      machineSet(
        [
          {name: 'a', age},
          {name: 'b', age: 900 * DAY},
        ],
        {policy: 'Oldest'},
      );
    expect(ranking(plan(aged(32_339_474)))).toEqual(['b', 'a']);
    expect(ranking(plan(aged(32_339_475)))).toEqual(['a', 'b']);
  });

  test.each([
    [215, 1, 'exact'],
    [218, 1, 'tie'],
    [297, 3600, 'exact'],
    [300, 3600, 'tie'],
    [3, 0, 'tie'],
    [400, 0, 'exact'],
  ])('at %i days, Machines %i seconds apart are %s', (days, gap, certainty) => {
    const set = machineSet(
      [
        {name: 'a', age: days * DAY},
        {name: 'b', age: days * DAY + gap},
      ],
      {policy: 'Oldest'},
    );
    expect(plan(set).certainty).toBe(certainty);
  });

  test('a tie that the cut does not touch leaves the plan exact', () => {
    const set = machineSet(
      [
        {name: 'a', age: DAY},
        {name: 'b', age: DAY},
        {name: 'c', age: 60},
      ],
      {policy: 'Oldest'},
    );
    expect(plan(set, {replicas: 1})).toMatchObject({certainty: 'exact'});
    expect(named(plan(set, {replicas: 2}), 'maybe')).toEqual(['a', 'b']);
  });

  test('a Machine created this very second still ranks below an unhealthy one under Newest', () => {
    expect(
      ranking(
        plan(
          machineSet(
            [
              {name: 'a', age: 0},
              {name: 'b', node: null},
            ],
            {policy: 'Newest'},
          ),
        ),
      ),
    ).toEqual(['b', 'a']);
  });

  test('--policy answers what if', () => {
    const set = machineSet(['b', 'a', 'c']);
    expect(['Random', 'Oldest', 'Newest'].map((policy) => named(plan(set, {policy}), 'delete'))).toEqual([
      ['a'],
      ['b'],
      ['c'],
    ]);
  });
});

describe('which Machines count', () => {
  const set = machineSet([{name: 'a', deleting: true}, {name: 'b', marked: true}, 'c']);

  test('from v0.4.0 a deleting Machine absorbs the decrement', () => {
    expect(fates(plan(set, {release: 'v0.4.0', replicas: 2}))).toEqual({a: 'deleting', b: 'keep', c: 'keep'});
  });

  test('in v0.3 it is not counted', () => {
    expect(fates(plan(set, {release: 'v0.3.25', replicas: 1}))).toEqual({b: 'delete', c: 'keep'});
  });

  test('an In expression with one value selects, and any other stalls the controller', () => {
    const selecting = (operator) =>
      machineSet(['a', {name: 'b', labels: {tier: 'x'}}], {
        patch: {spec: {selector: {matchExpressions: [{key: 'tier', operator, values: ['x']}]}}},
      });
    expect(fates(plan(selecting('In'), {replicas: 0}))).toEqual({b: 'delete'});
    expect(named(plan(selecting('NotIn'), {replicas: 0}), 'delete')).toEqual([]);
    expect(codes(plan(selecting('NotIn')))).toContain('stalled');
  });

  test('a set that is being deleted loses every Machine', () => {
    const doomed = machineSet(['a', 'b'], {patch: {metadata: {deletionTimestamp: '2026-05-31T00:00:00Z'}}});
    expect(named(plan(doomed, {replicas: 2}), 'delete')).toEqual(['a', 'b']);
  });

  test('a set with an unknown policy deletes nothing', () => {
    const result = plan(machineSet(['a', 'b'], {policy: 'Largest'}));
    expect([named(result, 'delete'), codes(result)]).toEqual([[], ['stalled']]);
  });
});

describe('remediation', () => {
  test.each([
    ['v0.3.6', 'keep'],
    ['v0.3.7', 'delete'],
    ['v1.8.12', 'delete'],
    ['v1.9.0', 'keep'],
  ])('OwnerRemediated alone in %s: %s', (release, fate) => {
    expect(
      fates(plan(machineSet([{name: 'a', conditions: {OwnerRemediated: 'False'}}]), {release, replicas: 1})).a,
    ).toBe(fate);
  });

  test('in a MachineDeployment it uses up the decrement, so the mark stays', () => {
    const result = plan(settled([{name: 'a', marked: true}, 'b', {name: 'c', conditions: FLAGGED}]));
    expect(fates(result)).toEqual({a: 'keep', b: 'keep', c: 'delete'});
    expect(codes(result)).toEqual(expect.arrayContaining(['remediation-pending', 'mark-bypassed']));
  });

  test('maxInFlight takes the newest, and before v1.10 leaves equal ages to chance', () => {
    const flagged = (name, age) => ({name, age, conditions: FLAGGED});
    const group = settled([flagged('a', 900), flagged('b', 60), flagged('c', 60), 'd'], {maxInFlight: '25%'});
    expect(fates(plan(group, {release: 'v1.10.0', replicas: 4}))).toEqual({
      a: 'later',
      b: 'delete',
      c: 'later',
      d: 'keep',
    });
    expect(fates(plan(group, {release: 'v1.9.11', replicas: 4}))).toEqual({
      a: 'later',
      b: 'maybe',
      c: 'maybe',
      d: 'keep',
    });
  });

  test.each([
    [
      'its MachineDeployment was not read',
      (api) =>
        settled([{name: 'a', marked: true}, {name: 'b', conditions: FLAGGED}, 'c'])(api).filter(
          ({kind}) => kind !== 'MachineDeployment',
        ),
    ],
    [
      'the control plane is upgrading',
      together(
        controlPlane(['cp-1'], {patch: {status: {version: 'v1.29.0'}}}),
        settled([{name: 'a', marked: true}, {name: 'b', conditions: FLAGGED}, 'c']),
      ),
    ],
  ])('is open when %s', (_, build) => {
    const result = plan(build, {target: 'ms/web-0', replicas: 2});
    expect(fates(result)).toEqual({a: 'maybe', b: 'maybe', c: 'keep'});
    expect(result.certainty).toBe('approximate');
  });
});

describe('in-place moves', () => {
  const moving = (receiver) =>
    deployment([
      {
        template: 'v1',
        machines: [{name: 'a', marked: true}, {name: 'b', conditions: FLAGGED}, 'c'],
        patch: annotated({
          [`${IN_PLACE}/move-machines-to-machineset`]: 'web-1',
          'machinedeployment.clusters.x-k8s.io/revision': '1',
        }),
      },
      {machines: [], patch: annotated({[`${IN_PLACE}/receive-machines-from-machinesets`]: receiver})},
    ]);

  test.each([
    ['v1.13.3', 'keep'],
    ['v1.13.4', 'delete'],
  ])('a marked Machine moves, and in %s a flagged one is: %s', (release, fate) => {
    expect(fates(plan(moving('web-0'), {release, target: 'ms/web-0', replicas: 1}))).toEqual({
      a: 'keep',
      b: fate,
      c: 'later',
    });
  });

  test('nothing happens if the target does not expect them', () => {
    expect(codes(plan(moving('another'), {target: 'ms/web-0', replicas: 1}))).toContain('stalled');
  });

  test('a Machine that has arrived is in the surplus only once acknowledged', () => {
    const receiving = (acknowledged) =>
      machineSet(['a', {name: 'b', annotations: {[`${IN_PLACE}/pending-acknowledge-move`]: ''}}], {
        patch: annotated({
          [`${IN_PLACE}/receive-machines-from-machinesets`]: 'old',
          [`${IN_PLACE}/acknowledged-move`]: acknowledged,
        }),
      });
    expect(named(plan(receiving(''), {replicas: 1}), 'delete')).toEqual([]);
    expect(named(plan(receiving('b'), {replicas: 1}), 'delete')).toEqual(['a']);
  });
});

test('an owner is known by uid, not by name', () => {
  const stranger = {
    name: 'a',
    patch: {metadata: {ownerReferences: [{...ownedBy('MachineSet', 'web')[0], uid: 'earlier'}]}},
  };
  expect(ranking(plan(machineSet([stranger, 'b'], {patch: {status: {replicas: 1}}})))).toEqual(['b']);
});
