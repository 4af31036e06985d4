/** Scripts decide on finding codes and reasons, so each has a case here, with the meaning that the manual gives it. */
import {describe, expect, test} from '@jest/globals';
import {REASONS} from '../../src/model/fates.js';
import {FINDING_CODES} from '../../src/model/findings.js';
import {
  ago,
  controlPlane,
  DAY,
  deployment,
  FLAGGED,
  inTopology,
  LEGACY_MARK,
  machinePool,
  machineSet,
  MARK,
  settled,
} from '../support/builders.js';
import {changing} from '../support/changes.js';
import {Topology} from '../support/classes.js';
import {notReadyFor, watched} from '../support/health.js';
import {BY_MARKS, explain, marking, plan, removal, replacement, snapshotFrom} from '../support/planning.js';
import {also, foreign, onOpenShift, onRancher} from '../support/platforms.js';
import {rke2} from '../support/rke2.js';
import {
  annotated,
  atAutoscalerMinimum,
  etcdMember,
  HOOK,
  inGit,
  marked,
  rollingOut,
  three,
  withAutoscaler,
} from '../support/situations.js';
import {BLOCKING, forecasted, podOn, withMember} from '../support/workload.js';

const planned = (build, request?) => () => plan(build, request).findings;
const refused = (build, names, request?) => () => removal(build, names, request).refusals;
const afterMarking = (build, names) => () => marking(build, names).findings;
const ofChange =
  (spec, build = three, kind = 'MachineDeployment') =>
  () =>
    changing(build, kind, {spec}).items[0].findings;
const lacking = (build, name) => build('v1beta2').filter(({metadata}) => metadata.name !== name);
const twins = [
  {name: 'a', age: DAY},
  {name: 'b', age: DAY},
];

const IN_PLACE = 'in-place-updates.internal.cluster.x-k8s.io';
const moving = (names) =>
  deployment([
    {
      template: 'v1',
      machines: names,
      replicas: 1,
      ...annotated({[`${IN_PLACE}/move-machines-to-machineset`]: 'web-1'}),
    },
    {machines: ['new'], ...annotated({[`${IN_PLACE}/receive-machines-from-machinesets`]: 'web-0'})},
  ]);
const asSet = {target: 'ms/web-0', replicas: 1};

const FINDINGS = {
  'wrong-machines': ['error', ['a', 'z'], refused(settled([marked('a'), 'z']), 'z', BY_MARKS)],
  'no-successor': [
    'error',
    [],
    () => replacement(settled([{name: 'a', deleting: true}, 'z'], {replicas: 1}), 'z', {noSurge: true}).refusals,
  ],
  'count-falls-further': ['error', ['a'], refused(settled([{name: 'a', deleting: true}, 'b', 'z']), 'z')],
  'count-would-rise': ['error', [], refused(three, 'z', {replicas: 4})],
  'etcd-members': ['error', ['y', 'z'], refused(settled(['a', etcdMember('y'), etcdMember('z')]), 'y z')],
  'role-emptied': ['error', ['z'], refused(settled(['a', etcdMember('z')]), 'z')],
  'quorum-lost': [
    'error',
    ['a'],
    refused(settled([etcdMember('a', {node: null}), etcdMember('b'), etcdMember('z')]), 'z'),
  ],
  'never-run': ['error', [], refused(settled([...'abz'].map(etcdMember)), 'z')],
  quorum: ['warning', [], planned(rke2([...'abc']), {target: 'cp'})],
  'not-drained': ['warning', ['a'], planned(onRancher({pool: {drainBeforeDelete: false}}))],
  'above-autoscaler-max': ['warning', [], planned(settled([...'abc'], withAutoscaler(0, 1)), {replicas: 2})],
  'not-counted': ['info', ['b'], planned(onOpenShift(['a', {name: 'b', deleting: true}]))],
  changed: ['error', ['z'], () => removal(three, 'z').secondLookAt(settled(['a', 'b', 'c'])).refusals],
  'too-many': ['error', ['b', 'z'], refused(three, 'b z', {maxDeletions: 1})],
  incomplete: ['error', [], () => explain(snapshotFrom(lacking(three, 'b')), {}).items[0].findings],
  stalled: ['error', ['a'], planned(machineSet(['a', 'b'], {policy: 'Largest'}))],
  'invalid-replicas': ['error', [], planned(controlPlane([...'abc']), {replicas: 2})],
  'preflight-blocked': ['error', ['c'], planned(controlPlane(['a', 'b', {name: 'c', node: null}]))],
  paused: ['warning', ['a'], planned(settled(['a', 'b'], {cluster: {spec: {paused: true}}}))],
  'group-deleting': [
    'warning',
    ['a', 'b'],
    planned(machineSet(['a', 'b'], {patch: {metadata: {deletionTimestamp: ago(9)}}})),
  ],
  'scale-down-pending': ['warning', ['a'], planned(settled(['a', 'b'], {replicas: 1}))],
  'scale-withheld': ['warning', [], planned(settled(['a', 'b'], inTopology({replicas: 2}, 'v1.31.0')))],
  'rollout-in-progress': ['warning', ['a', 'b'], planned(rollingOut)],
  'rollout-stuck': [
    'warning',
    ['z'],
    planned(
      deployment([{template: 'v1', machines: ['a']}, {machines: [{name: 'z', node: null, age: 3600}]}], {replicas: 1}),
    ),
  ],
  'rollout-paused': ['info', [], planned(settled(['a', 'b'], {patch: {spec: {paused: true}}}))],
  'in-place-update': ['warning', ['a'], planned(moving(['a', 'b']), asSet)],
  absorbed: ['warning', ['b'], planned(settled(['a', {name: 'b', deleting: true}]))],
  'remediation-pending': ['warning', ['b'], planned(settled(['a', {name: 'b', conditions: FLAGGED}]))],
  'mark-not-honoured': ['warning', ['z'], afterMarking(rollingOut, 'z')],
  'others-go-too': ['warning', ['c'], afterMarking(controlPlane([...'abc']), 'c')],
  'mark-bypassed': [
    'warning',
    ['z', 'a'],
    planned(settled([{name: 'a', node: null}, marked('z')]), {release: 'v1.8.4'}),
  ],
  upcoming: ['warning', ['b'], planned(watched(settled(['a', notReadyFor('b', 60)])), {replicas: 2})],
  'unused-mark': ['warning', ['b'], planned(settled([marked('a'), marked('b'), 'c']))],
  'unhealthy-stays': ['warning', ['b'], planned(settled(['a', {name: 'b', conditions: {NodeHealthy: 'Unknown'}}]))],
  'mark-is-label': ['warning', ['b'], planned(settled(['a', {name: 'b', labels: {[MARK]: ''}}]))],
  'mark-key-ignored': ['warning', ['b'], planned(settled(['a', {name: 'b', annotations: {[LEGACY_MARK]: 'yes'}}]))],
  'mark-in-template': [
    'warning',
    [],
    planned(settled(['a'], {patch: {spec: {template: {metadata: {annotations: {[MARK]: ''}}}}}})),
  ],
  'drain-blocked': ['warning', ['a'], () => forecasted(withMember(three), BLOCKING).findings],
  'drain-uncertain': [
    'info',
    ['a'],
    () => forecasted(withMember(three), [podOn('a', 'web-0', {metadata: {finalizers: ['x']}})]).findings,
  ],
  'no-room': ['warning', ['a'], () => forecasted(withMember(three), [podOn('a', 'web-0', {cpu: '5'})]).findings],
  'data-lost': ['warning', ['a'], () => forecasted(withMember(three), [podOn('a', 'web-0', {kind: null})]).findings],
  'deletion-held': ['warning', ['a'], planned(settled([{name: 'a', deleting: true, annotations: {[HOOK]: ''}}]))],
  'zone-imbalance': [
    'warning',
    ['a'],
    planned(settled([marked('a', {zone: 'x'}), {name: 'b', zone: 'y'}, {name: 'c', zone: 'y'}])),
  ],
  'below-autoscaler-min': ['warning', [], planned(atAutoscalerMinimum, {replicas: 1})],
  'provider-decides': ['info', [], planned(machinePool(['a']))],
  tie: ['info', ['a', 'b'], planned(settled(twins, {policy: 'Oldest'}))],
  'version-matters': [
    'info',
    ['z', 'a'],
    planned(settled([{name: 'a', node: null}, marked('z')]), {release: null, api: 'v1beta1'}),
  ],
  'timing-matters': ['info', [], planned(rollingOut)],
  'replicas-owned-elsewhere': ['info', [], planned(inGit)],
  autoscaled: ['info', [], planned(atAutoscalerMinimum)],
  'release-assumed': ['info', [], planned(three, {release: 'v1.99.0'})],
  'not-checked': ['info', [], planned(lacking(three, 'prod'))],
  'count-dropped': ['warning', [], ofChange({replicas: undefined})],
  'rollout-starts': ['warning', ['z'], ofChange({template: {spec: {version: 'v1.31.0'}}}, settled(['z']))],
  'not-modelled': [
    'warning',
    ['z'],
    () => changing(controlPlane(['z']), 'KubeadmControlPlane', {spec: {unheardOf: true}}).findings,
  ],
  upgrade: [
    'warning',
    [],
    () =>
      changing(
        also(three, foreign('operator.cluster.x-k8s.io/v1alpha2', 'CoreProvider', 'cluster-api', 'fleet')),
        'CoreProvider',
        {spec: {version: 'v1.14.0'}},
      ).findings,
  ],
  'upgrade-order': [
    'info',
    [],
    () => {
      const cape = new Topology();
      return cape.diff(cape.manifest('Cluster', (spec) => (spec.topology.version = 'v1.34.0'))).findings;
    },
  ],
  'not-rolled-out': [
    'info',
    [],
    () =>
      changing(
        also(three, foreign('infrastructure.cluster.x-k8s.io/v1beta2', 'TestMachineTemplate', 'v2', 'fleet')),
        'TestMachineTemplate',
        {spec: {size: 'large'}},
      ).findings,
  ],
  'merged-locally': ['info', [], () => changing(three, 'MachineDeployment', {}).findings],
};

describe('the finding', () => {
  // Only a server can refuse a manifest, so the live tests of diff have that one.
  test.each(FINDING_CODES.filter((code) => code !== 'apply-refused'))('%s', (code) => {
    const [severity, machines, find] = FINDINGS[code];
    expect(find().find((one) => one.code === code)).toMatchObject({severity, machines});
  });
});

const outdated = (name, rest?) => ({name, outdated: true, ...rest});
const inZones = (...zones) => zones.map((zone, index) => ({name: 'azb'[index], zone}));

/** In each of these, z ranks first for that reason. */
const FIRST_FOR = {
  deleting: ['deleting', settled(['a', {name: 'z', deleting: true}])],
  'group-deleting': ['delete', machineSet(['z'], {patch: {metadata: {deletionTimestamp: ago(9)}}})],
  remediation: ['delete', settled([marked('a'), {name: 'z', conditions: FLAGGED}])],
  marked: ['delete', settled(['a', marked('z')])],
  updating: [
    'delete',
    settled([
      {name: 'a', node: null},
      {name: 'z', annotations: {[`${IN_PLACE}/update-in-progress`]: ''}},
    ]),
  ],
  unhealthy: ['delete', settled(['a', {name: 'z', node: null}])],
  'name-order': ['delete', settled(['zz', 'z'])],
  oldest: ['delete', settled(['z', 'a'], {policy: 'Oldest'})],
  newest: ['delete', settled(['a', 'z'], {policy: 'Newest'})],
  'age-saturated': [
    'delete',
    settled(
      [
        {name: 'zz', age: 900 * DAY},
        {name: 'z', age: 400 * DAY},
      ],
      {policy: 'Oldest'},
    ),
  ],
  'future-dated': ['delete', settled(['a', {name: 'z', age: -DAY}], {policy: 'Newest'})],
  moved: ['keep', moving(['z', 'zz']), asSet],
  'marked-outdated': ['delete', controlPlane([marked('a'), outdated('b'), outdated('z', {marked: true})])],
  'outdated-unhealthy': [
    'delete',
    controlPlane([outdated('a'), 'b', outdated('z', {conditions: {EtcdPodHealthy: 'False'}})]),
  ],
  outdated: ['delete', controlPlane(['a', 'b', outdated('z')])],
  'already-chosen': [
    'delete',
    controlPlane(
      ['a', 'b', {name: 'z', annotations: {'kubeadm.controlplane.cluster.x-k8s.io/delete-for-scale-down': ''}}],
      {patch: {status: {updatedReplicas: 3}}},
    ),
    {release: 'v0.3.3'},
  ],
  'no-failure-domain': ['delete', controlPlane(inZones('x', undefined, 'x'))],
  'failure-domain': ['delete', controlPlane(inZones('y', 'x', 'x')), {replicas: 2}],
  'provider-decides': ['maybe', machinePool(['z'])],
};

describe('the reason', () => {
  test.each(REASONS.filter((reason) => !['not-checked', 'replaced', 'named'].includes(reason)))('%s', (reason) => {
    const [fate, build, request] = FIRST_FOR[reason];
    expect(plan(build, request).machines[0]).toMatchObject({name: 'z', fate, reason});
  });

  test('replaced', () => {
    expect(replacement(three, 'z').plans[0].machines.at(-1)).toMatchObject({
      name: 'z',
      fate: 'delete',
      reason: 'replaced',
    });
  });

  test('not-checked', () => {
    const {machines} = explain(snapshotFrom(lacking(three, 'b')), {}).items[0];
    expect(machines.map(({fate, reason}) => `${fate} ${reason}`)).toEqual(['maybe not-checked', 'maybe not-checked']);
  });
});
