/** A loss that the forecast is sure of refuses, and a verdict names what it could not look at. docs/drain.md has the rules. */

import {describe, expect, test} from '@jest/globals';
import {clusterKeyOf} from '../../src/controllers/groups.js';
import {Forecaster} from '../../src/drain/forecaster.js';
import {checkDrains, uncheckedIn} from '../../src/write/drain-check.js';
import {settled} from '../support/builders.js';
import {refusalCodes, removal, replacement} from '../support/planning.js';
import {
  BLOCKING,
  budgetFor,
  claiming,
  nodeOf,
  podOn,
  volumeCalled,
  withMember,
  workloadWith,
  worldOf,
} from '../support/workload.js';

const UNDRAINED = {annotations: {'machine.cluster.x-k8s.io/exclude-node-draining': 'true'}};
const group = (first = {}, options?) => withMember(settled([{name: 'a', ...first}, 'b', 'c'], options));
const tiedTo = (key) => ({
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key, operator: 'In', values: ['here']}]}]}},
});
const withVolume = (key) => [
  nodeOf('a', {metadata: {labels: {[key]: 'here'}}}),
  podOn('a', 'db-0', {kind: 'StatefulSet', ...claiming('disk')}),
  ...volumeCalled('disk', tiedTo(key)),
];
const twoOfThree = [podOn('a', 'web-0'), podOn('a', 'web-1'), podOn('b', 'web-2')];
const ELSEWHERE = budgetFor('other', {healthy: 1, needs: 0});

function checked(write, build, objects, {gaps, ...request} = {}) {
  const plan = write(build, 'a', request);
  const world = worldOf(plan.snapshot, workloadWith([...'abc', 'cp-a'], objects), gaps);
  const forecasters = new Map(plan.named.map((one) => [clusterKeyOf(one), new Forecaster(world, one)]));
  return checkDrains(plan, forecasters, {allow: [], ...request});
}

describe.each([
  ['remove', removal],
  ['replace', replacement],
])('%s', (_, write) => {
  test.each([
    ['data-lost', group(), withVolume('kubernetes.io/hostname')],
    ['drain-blocked', group(), BLOCKING],
    ['not-drained', group(UNDRAINED), [...twoOfThree, budgetFor('web', {healthy: 3, needs: 2})]],
  ])('refuses with %s, unless that very code is allowed', (code, build, objects) => {
    const others = ['data-lost', 'drain-blocked', 'not-drained'].filter((one) => one !== code);
    expect(checked(write, build, objects, {allow: others}).refusals).toMatchObject([
      {code, message: expect.stringContaining(`--allow ${code}`)},
    ]);
    expect(checked(write, build, objects, {allow: [code]}).refusals).toEqual([]);
  });

  test.each([
    ['a cloud disk, which outlasts its Machine', group(), withVolume('topology.kubernetes.io/zone')],
    ['a Pod that nothing recreates', group(), [podOn('a', 'bare-0', {kind: null})]],
    [
      'a drain that is blocked for now',
      group(),
      [...twoOfThree, budgetFor('web', {healthy: 2, needs: 2, expected: 3})],
    ],
    [
      'killed Pods that their budget can spare',
      group(UNDRAINED),
      [...twoOfThree, budgetFor('web', {healthy: 3, needs: 1})],
    ],
  ])('goes ahead with %s', (_, build, objects) => {
    expect(checked(write, build, objects).refusals).toEqual([]);
  });

  test('--drain-check=refuse is not lifted by --allow', () => {
    const plan = checked(write, group(), BLOCKING, {allow: ['drain-blocked'], drainCheck: 'refuse'});
    expect(refusalCodes(plan)).toEqual(['drain-blocked']);
  });
});

describe('the verdict names what was not checked', () => {
  const [claim] = volumeCalled('disk');
  const FORBIDDEN = {cause: 'you may not list them', remedy: 'Ask.'};

  test.each([
    [[], group(), [podOn('a', 'web-0'), ELSEWHERE], {}],
    [['the disruption budgets'], group(), [podOn('a', 'web-0')], {}],
    [['whether data is lost'], group(), [claim, podOn('b', 'web-0')], {}],
    [['whether data is lost'], group(), [podOn('a', 'db-0', claiming('disk')), ELSEWHERE], {}],
    [['whether data is lost'], group(), [podOn('a', 'web-0'), ELSEWHERE], {persistentvolumes: FORBIDDEN}],
    [['the drain'], group(), [podOn('a', 'web-0')], {poddisruptionbudgets: FORBIDDEN}],
    [['the disruption budgets'], group(UNDRAINED), [podOn('a', 'web-0')], {poddisruptionbudgets: FORBIDDEN}],
  ])('%j (%#)', (unchecked, build, objects, gaps) => {
    const plan = checked(removal, build, objects, {gaps});
    expect([uncheckedIn(plan), plan.refusals]).toEqual([unchecked, []]);
    const strict = checked(removal, build, objects, {gaps, drainCheck: 'refuse'});
    expect(strict.refusals.length).toBe(unchecked.length);
  });

  test('without a forecast, and where Git only may own the count', () => {
    const patch = {
      metadata: {
        labels: {'kustomize.toolkit.fluxcd.io/name': 'fleet', 'kustomize.toolkit.fluxcd.io/namespace': 'flux'},
      },
    };
    expect(uncheckedIn(removal(group({}, {patch}), 'a'))).toEqual(['the drain', 'whether Flux puts the count back']);
  });
});
