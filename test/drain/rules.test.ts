/** The rules that no recording shows: other releases, Machines that are being deleted or only may go, lost data and gaps. */

import {describe, expect, test} from '@jest/globals';
import fc from 'fast-check';
import {parseQuantity} from '../../src/model/decode/workload/scheduling.js';
import {needsAttention} from '../../src/model/findings.js';
import {ago, controlPlane, DAY, merge, settled, together} from '../support/builders.js';
import {onOpenShift} from '../support/platforms.js';
import {
  attached,
  BLOCKING,
  budgetFor,
  claiming,
  drainOf,
  forecasted,
  nodeOf,
  nodeReady,
  podOn,
  summaryOf,
  volumeCalled,
  withMember,
} from '../support/workload.js';

const group = (first = {}, options?) => withMember(settled([{name: 'a', ...first}, 'b', 'c'], options));
const labelled = (value) => podOn('a', 'ledger-0', {metadata: {labels: {'cluster.x-k8s.io/drain': value}}});
const [, STRICT] = BLOCKING;
const agent = [
  podOn('a', 'agent-0', {kind: 'DaemonSet', ...claiming('disk')}),
  ...volumeCalled('disk'),
  nodeOf('a', attached('disk')),
];
const mounted = [podOn('a', 'db-0', claiming('disk')), ...volumeCalled('disk'), nodeOf('a', attached('disk'))];
const EXCLUDED = {annotations: {'machine.cluster.x-k8s.io/exclude-node-draining': ''}};
const GAP = {cause: 'forbidden', remedy: 'Ask.'};

test.each([
  ['the label skip', group(), [labelled('SKIP'), STRICT], {'v1.8.4': 'blocked for-ever budget', 'v1.9.0': 'completes'}],
  [
    'the label wait-completed',
    group(),
    [labelled('wait-completed')],
    {'v1.9.4': 'completes', 'v1.9.5': 'blocked for-ever wait-completed'},
  ],
  ["a skipped Pod's volume", group(), agent, {'v1.8.4': 'blocked for-ever volume', 'v1.9.0': 'completes'}],
  ['a volume without a drain', group(EXCLUDED), mounted, {'v1.2.0': 'skipped', 'v1.3.0': 'blocked for-ever volume'}],
  [
    'a volume on an unreachable Node',
    group(),
    [...mounted.slice(0, -1), nodeOf('a', merge(attached('disk'), nodeReady('Unknown')))],
    {'v1.7.3': 'uncertain volume', 'v1.7.4': 'completes'},
  ],
  [
    'a Node that its Machine does not name yet',
    group({node: null}),
    [...BLOCKING, nodeOf('a')],
    {'v1.7.4': 'skipped', 'v1.7.5': 'blocked for-ever budget'},
  ],
])('%s, by release', (_, build, objects, expected) => {
  const found = Object.keys(expected).map((release) => [
    release,
    summaryOf(drainOf(forecasted(build, objects, {release}))),
  ]);
  expect(Object.fromEntries(found)).toEqual(expected);
});

test('where the releases that may be running disagree, it is uncertain', () => {
  expect(summaryOf(drainOf(forecasted(group(), [labelled('skip'), STRICT], {release: null, api: 'v1beta1'})))).toBe(
    'uncertain budget',
  );
});

describe('a timeout', () => {
  const draining = (seconds) => ({
    deleting: true,
    patch: {spec: {deletion: {nodeDrainTimeoutSeconds: 600}}, status: {deletion: {nodeDrainStartTime: ago(seconds)}}},
  });
  const oldStyle = {
    deleting: true,
    conditions: {DrainingSucceeded: {status: 'False', lastTransitionTime: ago(50)}},
    patch: {spec: {nodeDrainTimeout: '1h0m0s'}},
  };
  test.each([
    ['counts from the start of the drain', draining(45), 'v1.13.4', 'blocked', 555],
    ['that has run out skips the drain', draining(601), 'v1.13.4', 'skipped', null],
    ['is a duration in v1beta1, and counts from a condition', oldStyle, 'v1.8.4', 'blocked', 3550],
  ])('%s', (_, machine, release, verdict, timeoutSeconds) => {
    expect(drainOf(forecasted(group(machine), BLOCKING, {release}))).toMatchObject({verdict, timeoutSeconds});
  });
});

test('a kubeadm member drains only with its cleanup hook, which holds nothing up', () => {
  const members = (annotations) => controlPlane([{name: 'a', annotations}, 'b', 'c']);
  const hook = {'pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup': ''};
  const verdicts = [hook, {}].map(
    (annotations) => drainOf(forecasted(members(annotations), [podOn('a', 'web-0')], {target: 'cp'})).verdict,
  );
  expect(verdicts).toEqual(['completes', 'skipped']);
});

describe('other Machines', () => {
  const bare = ['a', 'b'].map((machine) => podOn(machine, `web-${machine}`, {kind: null}));
  const onePodSpare = [...bare, budgetFor('web', {healthy: 3, needs: 2})];
  const twins = (...names) =>
    withMember(
      settled(
        names.map((name) => ({name, age: DAY})),
        {policy: 'Oldest'},
      ),
    );

  test('one that is being deleted in another group shares the budget, and a race decides', () => {
    const build = together(withMember(settled(['a', 'c'])), settled([{name: 'b', deleting: true}], {name: 'other'}));
    expect(drainOf(forecasted(build, onePodSpare))).toMatchObject({verdict: 'uncertain', blockedAmong: ['a', 'b']});
  });

  test('of those that may go, each is sure only of what holds whoever else does', () => {
    const at = (replicas) => drainOf(forecasted(twins('a', 'b', 'c'), onePodSpare, {replicas}));
    expect([at(2), at(1)]).toMatchObject([{verdict: 'completes'}, {verdict: 'uncertain', blockedAmong: []}]);
  });

  test('among very many that may go, a shortage of room is not sure', () => {
    const names = Array.from({length: 20}, (_, index) => `m${index}`);
    const pods = [podOn('m0', 'web-0'), nodeOf('cp-a', {spec: {unschedulable: true}})];
    expect(drainOf(forecasted(twins(...names), pods, {replicas: 10}), 'm0')).toMatchObject({
      verdict: 'completes',
      pods: [{fit: 'unsure'}],
    });
  });

  test('one that was asked about is forecast as if it alone went', () => {
    const result = forecasted(group(), onePodSpare, {target: 'node/node-b'});
    expect(result.machines.map(({name, fate, drain}) => [name, fate, drain?.verdict])).toEqual([
      ['a', 'delete', 'completes'],
      ['b', 'keep', 'completes'],
      ['c', 'keep', undefined],
    ]);
  });
});

test('what is lost, and which of that is a warning', () => {
  const onlyOn = (...nodes) => ({
    nodeAffinity: {
      required: {
        nodeSelectorTerms: [{matchExpressions: [{key: 'kubernetes.io/hostname', operator: 'In', values: nodes}]}],
      },
    },
  });
  const scratch = {
    spec: {
      volumes: [
        {name: 'e', emptyDir: {}},
        {name: 'h', hostPath: {path: '/'}},
        {name: 'g', ephemeral: {}},
      ],
    },
  };
  const result = forecasted(group(), [
    podOn('a', 'bare-0', {kind: null}),
    podOn('a', 'db-0', {kind: 'StatefulSet', ...claiming('local')}),
    podOn('a', 'done-0', {kind: 'Job', phase: 'Succeeded'}),
    podOn('a', 'job-0', {kind: 'Job', ...scratch}),
    ...volumeCalled('local', onlyOn('node-a')),
    ...volumeCalled('idle', onlyOn('node-a')),
    ...volumeCalled('shared', onlyOn('node-a', 'node-b')),
  ]);
  const {pods, lostVolumes} = drainOf(result);
  expect(pods.map(({loses, fit}) => [loses, fit])).toEqual([
    [['pod'], null],
    [['persistent-volume'], 'no-room'],
    [[], null],
    [['job-progress', 'empty-dir', 'host-path', 'ephemeral-volume'], 'unsure'],
  ]);
  expect(lostVolumes).toEqual(['local', 'idle']);
  expect(result.findings.filter(({severity}) => severity === 'warning').map(({code}) => code)).toEqual([
    'no-room',
    'data-lost',
    'data-lost',
    'not-checked',
  ]);
});

test.each([
  ['poddisruptionbudgets', [podOn('a', 'web-0')], 'uncertain not-checked'],
  ['poddisruptionbudgets', [podOn('b', 'web-0')], 'completes'],
  ['daemonsets', [podOn('a', 'agent-0', {kind: 'DaemonSet'})], 'uncertain not-checked'],
  ['persistentvolumes', mounted, 'uncertain not-checked'],
  [
    'replicasets',
    [podOn('a', 'web-0'), podOn('a', 'web-1'), budgetFor('web', {healthy: 2, needs: 1})],
    'uncertain budget',
  ],
])('%s that could not be read are not taken for none', (kind, objects, summary) => {
  expect(summaryOf(drainOf(forecasted(group(), objects, {gaps: {[kind]: GAP}})))).toBe(summary);
});

test.each([
  ['no Pods', group(), []],
  ['no control plane object', (api) => group()(api).filter(({kind}) => kind !== 'KubeadmControlPlane'), BLOCKING],
  ['a Node of another provider ID', group(), [...BLOCKING, nodeOf('b', {spec: {providerID: 'test://x'}})]],
  [
    'a Node of another Cluster',
    group(),
    [...BLOCKING, nodeOf('b', {metadata: {annotations: {'cluster.x-k8s.io/cluster-name': 'test'}}})],
  ],
  [
    'Nodes that match by name alone',
    group(),
    [...BLOCKING, ...['a', 'b', 'c', 'cp-a'].map((name) => nodeOf(name, {metadata: {annotations: null}}))],
  ],
])('with %s, nothing is sure and a gate trips', (_, build, objects) => {
  const result = forecasted(build, objects);
  expect([
    drainOf(result).verdict,
    result.findings
      .filter(needsAttention)
      .map(({code}) => code)
      .join(),
  ]).toEqual(['uncertain', expect.stringMatching(/not-checked|drain-uncertain/)]);
});

test('OpenShift has its own hooks, no drain label and no volume wait', () => {
  const node = (name, patch?) =>
    nodeOf(
      name,
      merge(
        {
          metadata: {annotations: {'machine.openshift.io/machine': `fleet/${name}`}},
          spec: {providerID: `aws:///eu-west-1a/i-0${name}`},
        },
        patch ?? {},
      ),
    );
  const hooked = {name: 'a', patch: {spec: {lifecycleHooks: {preTerminate: [{name: 'etcd'}]}}}};
  const objects = [labelled('skip'), STRICT, ...agent.slice(0, -1), node('a', attached('disk')), node('b')];
  expect(summaryOf(drainOf(forecasted(onOpenShift([hooked, 'b']), objects)))).toBe(
    'blocked for-ever budget pre-terminate-hook',
  );
});

test.each([
  ['100m', 100n],
  ['0.1', 100n],
  ['1.5Gi', 1_610_612_736_000n],
  ['129e6', 129_000_000_000n],
  ['1E', 10n ** 21n],
  ['1n', 1n],
  ['7Ei', 7000n << 60n],
  ['1Gb', undefined],
  ['-1', undefined],
  ['.', undefined],
])('the quantity %s', (text, thousandths) => {
  expect(String(parseQuantity(text))).toBe(String(thousandths));
});

test('a Pod that is said to fit finds a Node in every order and by every choice, and one without room never does', () => {
  const sizes = fc.array(fc.integer({min: 1, max: 4}), {minLength: 1, maxLength: 5});
  const rooms = fc.array(fc.integer({min: 0, max: 6}), {minLength: 2, maxLength: 2});
  fc.assert(
    fc.property(sizes, rooms, (cpus, free) => {
      const nodes = ['b', 'c'].map((name, index) => nodeOf(name, {status: {allocatable: {cpu: `${free[index]}`}}}));
      const pods = cpus.map((cpu, index) => podOn('a', `app${index}-0`, {cpu: `${cpu}`}));
      const fits = drainOf(
        forecasted(group(), [...nodes, nodeOf('cp-a', {spec: {unschedulable: true}}), ...pods]),
      ).pods.map(({fit}) => fit);
      const place = (waiting, left) => {
        for (const index of waiting) {
          const options = left.flatMap((amount, node) =>
            amount >= cpus[index] ? [left.with(node, amount - cpus[index])] : [],
          );
          expect(fits[index]).not.toBe(options.length > 0 ? 'no-room' : 'fits');
          for (const next of options)
            place(
              waiting.filter((other) => other !== index),
              next,
            );
        }
      };
      place([...cpus.keys()], free);
    }),
    {seed: 12, numRuns: 150},
  );
});

test.each([
  ['Gt', '900', 'fits'],
  ['Gt', '950', 'no-room'],
  ['Lt', '990', 'fits'],
  ['Lt', '950', 'no-room'],
])('a toleration of %s %s, against taints of 950: %s', (operator, value, fit) => {
  const taints = [{key: 'sla', value: '950', effect: 'NoSchedule'}];
  const tainted = ['b', 'c', 'cp-a'].map((name) => nodeOf(name, {spec: {taints}}));
  const pod = podOn('a', 'web-0', {spec: {tolerations: [{key: 'sla', operator, value}]}});
  expect(drainOf(forecasted(group(), [pod, ...tainted])).pods[0].fit).toBe(fit);
});

test.each([
  ['True', 'no-room'],
  ['False', 'fits'],
])('a neighbour keeps its old requests while PodResizeInProgress is %s', (status, fit) => {
  const shrinking = (machine) =>
    merge(podOn(machine, `big-${machine}`, {cpu: '1'}), {
      status: {
        conditions: [{type: 'PodResizeInProgress', status}],
        containerStatuses: [{name: 'main', resources: {requests: {cpu: status === 'True' ? '4' : '1'}}}],
      },
    });
  const objects = [podOn('a', 'web-0', {cpu: '2'}), ...['b', 'c', 'cp-a'].map(shrinking)];
  expect(drainOf(forecasted(group(), objects)).pods[0].fit).toBe(fit);
});
