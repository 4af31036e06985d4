import {describe, expect, test} from '@jest/globals';
import {controlPlane, LEGACY_MARK, machineSet} from '../support/builders.js';
import {codes, fates, named, plan, ranking} from '../support/planning.js';

describe('a control plane deletes outdated and marked Machines first, then marked, then outdated, then any', () => {
  // Oldest first, so age alone would give the reverse order.
  const members = controlPlane([
    'any',
    'any-younger',
    {name: 'outdated', outdated: true},
    {name: 'marked', marked: true},
    {name: 'both', marked: true, outdated: true},
  ]);

  test.each(['v0.3.13', 'v0.4.0', 'v1.6.4', 'v1.14.0'])('from v0.3.13: %s', (release) => {
    const result = plan(members, {release, replicas: 1});
    expect(ranking(result)).toEqual(['both', 'marked', 'outdated', 'any', 'any-younger']);
    expect(named(result, 'keep')).toEqual(['any-younger']);
  });

  test('up to v0.3.12 the mark plays no part', () => {
    const result = plan(members, {release: 'v0.3.12', replicas: 1});
    expect(ranking(result)).toEqual(['outdated', 'both', 'any', 'any-younger', 'marked']);
    expect(named(result, 'keep')).toEqual(['marked']);
    expect(codes(result)).toContain('mark-key-ignored');
  });

  test('the oldest goes first within the chosen failure domain, not overall', () => {
    const spread = controlPlane([
      {name: 'oldest', zone: 'a', marked: true},
      {name: 'older', zone: 'b', marked: true},
      {name: 'younger', zone: 'b', marked: true},
    ]);
    expect(named(plan(spread, {release: 'v0.3.13', replicas: 2}), 'delete')).toEqual(['older']);
  });
});

describe('the presence of delete-machine marks a Machine, whatever its value', () => {
  const victim = (spec, release) =>
    named(plan(machineSet(['a', {name: 'z', ...spec}], {policy: 'Oldest'}), {release}), 'delete');

  test.each(['', 'false', 'yes'])('from v0.3.4, with the value %j', (marked) => {
    expect(victim({marked}, 'v0.3.3')).toEqual(['a']);
    expect(victim({marked}, 'v0.3.4')).toEqual(['z']);
    expect(victim({marked}, 'v1.14.0')).toEqual(['z']);
  });

  test.each(['v0.3.0', 'v0.3.4', 'v0.3.25'])('the deprecated key needs a value in %s', (release) => {
    expect(victim({annotations: {[LEGACY_MARK]: 'yes'}}, release)).toEqual(['z']);
    expect(victim({annotations: {[LEGACY_MARK]: ''}}, release)).toEqual(['a']);
  });

  test('the deprecated key is ignored from v0.4.0', () => {
    expect(victim({annotations: {[LEGACY_MARK]: 'yes'}}, 'v0.4.0')).toEqual(['a']);
  });
});

describe('Random puts a marked Machine above an unhealthy one', () => {
  const set = machineSet(['a-healthy', {name: 'b-unhealthy', node: null}, {name: 'c-marked', marked: true}]);

  test('from v1.9.0', () => {
    expect(ranking(plan(set, {release: 'v1.9.0'}))).toEqual(['c-marked', 'b-unhealthy', 'a-healthy']);
  });

  test('up to v1.8 they tie, and the name decides', () => {
    const result = plan(set, {release: 'v1.8.12'});
    expect(ranking(result)).toEqual(['b-unhealthy', 'c-marked', 'a-healthy']);
    expect(codes(result)).toContain('mark-bypassed');
  });

  test('before v1.2.0 they tie, and chance decides', () => {
    const result = plan(set, {release: 'v1.1.6'});
    expect(fates(result)).toEqual({'a-healthy': 'keep', 'b-unhealthy': 'maybe', 'c-marked': 'maybe'});
    expect(result.certainty).toBe('tie');
  });

  test('where the release could be on either side, it says so', () => {
    const result = plan(set, {release: null, api: 'v1beta1'});
    expect(named(result, 'maybe')).toEqual(['b-unhealthy', 'c-marked']);
    expect(result.findings).toContainEqual(
      expect.objectContaining({code: 'version-matters', message: expect.stringContaining('v1.9.0')}),
    );
  });
});
