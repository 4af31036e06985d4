import {expect, test} from '@jest/globals';
import {parseSelection} from '../../src/plan/targets/parse.js';
import {parseTarget} from '../../src/plan/targets/parse.js';
import {matchMachines} from '../../src/plan/targets/resolve-machines.js';
import {settled} from '../support/builders.js';
import {explain, snapshotFrom} from '../support/planning.js';
import {foreign} from '../support/platforms.js';

const SCALE_SET = 'azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachineScaleSets/pool';
const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io';
const SPECS = {
  metal3: {providerID: 'metal3://fleet/rack7-u12/web-m3m'},
  old: {providerID: 'metal3://uid-metal3-rack7-u13'},
  tinkerbell: {providerID: 'tinkerbell://fleet/box-4'},
  booting: {
    providerID: undefined,
    infrastructureRef: {apiGroup: INFRASTRUCTURE, kind: 'TinkerbellMachine', name: 'tm'},
  },
  aws: {providerID: 'aws:////i-0abc123'},
  azure: {providerID: 'azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/vm-9'},
  instance: {providerID: `${SCALE_SET}/virtualMachines/3`},
  vsphere: {providerID: 'vsphere://4210AB-77'},
  openstack: {providerID: 'openstack://region/0f3a'},
  twin: {providerID: 'openstack://other/0F3A'},
};
const snapshot = snapshotFrom([
  ...settled(Object.entries(SPECS).map(([name, spec]) => ({name, patch: {spec}})))('v1beta2'),
  foreign('metal3.io/v1alpha1', 'BareMetalHost', 'rack7-u13', 'fleet'),
  foreign(`${INFRASTRUCTURE}/v1beta1`, 'TinkerbellMachine', 'tm', 'fleet', {spec: {hardwareName: 'box-5'}}),
]);
const matches = (word) => matchMachines(snapshot, parseSelection([word]).words).machines.map(({name}) => name);

test.each([
  ['rack7-u12', 'metal3'],
  ['bmh/rack7-u12', 'metal3'],
  ['baremetalhost.metal3.io/rack7-u13', 'old'],
  ['rack7-u13', 'old'],
  ['hardware/box-4', 'tinkerbell'],
  ['box-5', 'booting'],
  ['I-0ABC123', 'aws'],
  ['vm-9', 'azure'],
  ['pool/virtualMachines/3', 'instance'],
  ['4210ab-77', 'vsphere'],
])('%s names a Machine, for writing and for explain', (word, name) => {
  expect(matches(word)).toEqual([name]);
  const [{focus, removeCommand}] = explain(snapshot, {target: parseTarget([word])}).items;
  expect([focus, removeCommand]).toEqual([name, expect.stringContaining(`remove machine/${name} `)]);
});

test.each(['web-m3m', 'fleet', '3', 'i-0abc', 'bmh/box-4', 'hardware/rack7-u12'])('%s names none', (word) => {
  expect(matches(word)).toEqual([]);
});

test('a word that fits two is refused', () => {
  expect(() => matches('0f3a')).toThrow('could mean machine/openstack');
});
