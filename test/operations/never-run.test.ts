/** A write says what it rests on, if that was only read. */

import {expect, test} from '@jest/globals';
import {controlPlane, machinePool, settled} from '../support/builders.js';
import {codes, marking, refusalCodes, removal, replacement} from '../support/planning.js';
import {onRancher} from '../support/platforms.js';
import {etcdMember, three} from '../support/situations.js';

const inPlans = ({plans}) => plans.flatMap(({findings}) => findings).filter(({code}) => code === 'never-run');
const ofHive = settled([...'abz'], {patch: {metadata: {labels: {'hive.openshift.io/machine-pool': 'worker'}}}});
const withEtcd = settled([...'abz'].map((name) => etcdMember(name)));

test.each([
  ['remove', () => inPlans(removal(ofHive, 'z', {noScale: true}))],
  ['replace', () => inPlans(replacement(ofHive, 'z', {noSurge: true}))],
  ['mark', () => marking(ofHive, 'z').findings],
])('%s under a platform that was never run says so once', (_, findings) => {
  expect(findings()).toMatchObject([{code: 'never-run', severity: 'info', message: expect.stringContaining('Hive')}]);
});

test('that alone refuses nothing', () => {
  expect([removal(ofHive, 'z', {noScale: true}), replacement(ofHive, 'z', {noSurge: true})].map(refusalCodes)).toEqual([
    [],
    [],
  ]);
});

test('a mark in a MachinePool says so too', () => {
  expect(codes(marking(machinePool(['a', 'z']), 'z'))).toContain('never-run');
});

test.each([
  ['remove', removal],
  ['replace', replacement],
])('%s refuses until it is allowed if a quorum rests on it', (_, write) => {
  expect(write(withEtcd, 'z').refusals).toMatchObject([
    {code: 'never-run', message: expect.stringContaining('--allow never-run')},
  ]);
  expect(write(withEtcd, 'z', {allow: ['never-run']}).refusals).toEqual([]);
});

test('nothing is said of what was run', () => {
  expect(
    [removal(three, 'z'), replacement(controlPlane([...'abz']), 'z'), removal(onRancher(), 'z')].flatMap(inPlans),
  ).toEqual([]);
});
