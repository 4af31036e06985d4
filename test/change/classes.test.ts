import {describe, expect, test} from '@jest/globals';
import fc from 'fast-check';
import {diffManifests, InputError} from '../../src/library/index.js';
import {diffView} from '../../src/output/diff-view.js';
import {styleFor} from '../../src/output/style.js';
import {merge} from '../support/builders.js';
import {diffOver, plannedChange} from '../support/changes.js';
import {
  addCommand,
  copiesOfCluster,
  losses,
  MACHINE_TEMPLATE,
  messages,
  patchOf,
  RECORDED_CHANGES,
  Topology,
} from '../support/classes.js';
import {codes} from '../support/planning.js';
import {editedAt, placesIn} from '../support/repository.js';

const ALL_MAYBE = {cp: 'maybe 1', front: 'maybe 2', queue: 'maybe 2', store: 'maybe 1'};
const DURATION = '/spec/template/spec/backend/inMemory/vm/provisioning/startupDuration';
const withBanner = (topology, value = 'new') =>
  topology.manifest('Cluster', (spec) => (spec.topology.variables.find(({name}) => name === 'banner').value = value));
const withEntry = (topology, index, fields) =>
  topology.manifest('Cluster', (spec) => Object.assign(spec.topology.workers.machineDeployments[index], fields));
const summaries = ({items}) => [...new Set(items.flatMap(({change}) => change.causes.map(({summary}) => summary)))];

test('it says which variable changes which path of which template, and never the value', () => {
  const cape = new Topology();
  const list = cape.diff(withBanner(cape, 'opensesame'));
  expect([losses(list), summaries(list)]).toEqual([
    {front: 'replaces 2', queue: 'replaces 2', store: 'replaces 1'},
    ['variable banner (patch banner) changes files of the bootstrap template'],
  ]);
  expect(JSON.stringify(list)).not.toContain('opensesame');
});

test('a Cluster that is applied again without the variables that have defaults changes nothing', () => {
  const cape = new Topology();
  expect(cape.diff(cape.manifest('Cluster', (spec) => spec.topology.variables.splice(1))).items).toEqual([]);
});

describe('the engine has to prove itself', () => {
  test.each([
    ['a value that differs', (body) => (body.files[0].content = 'other')],
    ['an entry more', (body) => body.preKubeadmCommands.push('more')],
    ['a field more', (body) => (body.verbosity = 5)],
  ])('and fails on a bootstrap copy with %s', (_, tamper) => {
    const cape = new Topology();
    tamper(cape.live('KubeadmConfigTemplate', 'cape-front').spec.template.spec);
    expect(losses(cape.diff(withBanner(cape)))).toEqual({front: 'maybe 2', queue: 'replaces 2', store: 'replaces 1'});
    expect(losses(cape.diff(withEntry(cape, 2, {minReadySeconds: 5})))).toEqual({front: 'maybe 2'});
  });

  test("and passes over a provider's default, unless a patch that it skipped could have written that", () => {
    const cape = new Topology();
    cape.live('DevMachineTemplate', 'cape-front').spec.template.spec.zone = 'a';
    const resized = () => cape.manifest('Cluster', (spec) => (spec.topology.variables[2].value = '1s'));
    expect(losses(cape.diff(resized())).front).toBe('replaces 2');
    const skipped = patchOf(
      {op: 'add', path: '/spec/template/spec/zone', value: 'a'},
      MACHINE_TEMPLATE,
      ['standard'],
      'false',
    );
    cape.live('ClusterClass').spec.patches.push(skipped);
    expect(losses(cape.diff(resized())).front).toBe('maybe 2');
  });

  test.each([
    ['the copies', ({kind, metadata}) => kind.endsWith('Template') && metadata.labels],
    ['the sources', ({kind, metadata}) => kind.endsWith('Template') && !metadata.labels],
  ])('so without %s it is sure only of the groups whose patches do not read the change', (_, isDropped) => {
    const cape = new Topology().drop(isDropped);
    const list = cape.diff(withEntry(cape, 1, {replicas: 3}));
    expect(losses(list)).toEqual({queue: 'maybe 2'});
    expect(messages(list, 'not-modelled')[0]).toContain(
      'kubectl get clusterclasses.cluster.x-k8s.io,devclustertemplates.',
    );
    expect(losses(cape.diff(withEntry(cape, 0, {replicas: 1})))).toEqual({front: 'deletes 1'});
  });

  test('so without the class even a count may replace its group', () => {
    const cape = new Topology();
    const manifest = withEntry(cape, 0, {replicas: 1});
    expect(losses(cape.drop(({kind}) => kind === 'ClusterClass').diff(manifest))).toEqual({
      front: 'deletes 1, maybe 1',
    });
  });
});

test.each([
  ['a function that is not implemented', '{{ title "a" }}', 'uses the function title'],

  [
    'too many steps',
    `{{ $l := list 1 2 3 4 5 6 7 8 9 }}${'{{ range $l }}'.repeat(9)}${'{{ end }}'.repeat(9)}`,
    'takes more than 200000 steps',
  ],
  ['too much text', '{{ indent 9999999 "a" }}', 'makes more than 1 MiB'],
])('%s leaves its groups in doubt, and says why', (_, template, cause) => {
  const cape = new Topology();
  const list = cape.diff(cape.patched(addCommand(template)));
  expect([losses(list), messages(list, 'not-modelled')]).toEqual([
    {front: 'maybe 2'},
    [expect.stringContaining(`patch added ${cause}`)],
  ]);
});

test('a function that gives another result each time may replace its groups at any change', () => {
  const cape = new Topology();
  cape.live('ClusterClass').spec.patches.push(patchOf(addCommand('{{ randInt 1 9 }}')));
  expect(losses(cape.diff(withEntry(cape, 2, {minReadySeconds: 5})))).toEqual({front: 'maybe 2'});
});

describe('an external patch', () => {
  const cape = new Topology();
  cape.live('ClusterClass').spec.patches.push({name: 'server', external: {generatePatchesExtension: 'x'}});

  test('leaves every group in doubt after an edit of anything that it gets', () => {
    expect(losses(cape.diff(withEntry(cape, 2, {replicas: 2})))).toEqual(ALL_MAYBE);
  });

  test('has no say in a timeout, or in an upgrade', () => {
    expect(losses(cape.diff(withEntry(cape, 0, {deletion: {nodeDrainTimeoutSeconds: 5}})))).toEqual({});
    expect(losses(cape.diff(cape.manifest('Cluster', (spec) => (spec.topology.version = 'v1.33.3'))))).toEqual({
      cp: 'replaces 1',
      front: 'replaces 2',
      queue: 'replaces 2',
      store: 'replaces 1',
    });
  });
});

test.each([
  ['a changed value', {op: 'replace', path: DURATION, value: '1s'}, {front: 'replaces 2'}],
  ['an added value', {op: 'add', path: '/spec/template/spec/zone', value: 'a'}, {front: 'replaces 2'}],
  ['the same value', {op: 'replace', path: DURATION, value: '100ms'}, {}],
  ['a duration that is spelt otherwise', {op: 'replace', path: DURATION, value: '0.1s'}, {front: 'maybe 2'}],
  ['a removed value', {op: 'remove', path: DURATION}, {front: 'maybe 2'}],
  ['an added value that is empty', {op: 'add', path: '/spec/template/spec/spot', value: false}, {front: 'maybe 2'}],
])("in a provider's template, %s", (_, jsonPatch, expected) => {
  const cape = new Topology();
  expect(losses(cape.diff(cape.patched(jsonPatch, {selector: MACHINE_TEMPLATE})))).toEqual(expected);
});

test.each([
  ['*', ['front', 'queue', 'store']],
  ['stand*', ['front']],
  ['*ed', ['queue', 'store']],
])('the selector %s reaches %j', (name, expected) => {
  const cape = new Topology();
  expect(Object.keys(losses(cape.diff(cape.patched(addCommand('x'), {names: [name]})))).sort()).toEqual(expected);
});

test.each([
  ['yes', true],
  ['on', true],
  ['"true"', false],
  ['1', false],
  ['{{ .missing }}', false],
])('enabledIf %s is %s', (enabledIf, isOn) => {
  const cape = new Topology();
  expect(losses(cape.diff(cape.patched(addCommand('x'), {enabledIf})))).toEqual(isOn ? {front: 'replaces 2'} : {});
});

test.each([
  ['v1.13.4', {}],
  ['v1.14.0', {front: 'replaces 2'}],
])('in %s, a patch of the labels of a template gives %j', (capiVersion, expected) => {
  const cape = new Topology();
  const patch = cape.patched({op: 'add', path: '/spec/template/metadata', value: {labels: {a: 'b'}}});
  expect(losses(cape.diff(patch, {capiVersion}))).toEqual(expected);
  expect(losses(cape.diff(patch, {capiVersion: undefined}))).toEqual({front: 'maybe 2'});
});

test.each([
  [
    'stalled',
    'has an unset variable',
    {op: 'add', path: '/spec/template/spec/verbosity', valueFrom: {variable: 'banner.x'}},
    'is not set',
  ],
  [
    'stalled',
    'lacks a parent',
    {op: 'add', path: '/spec/template/spec/ntp/enabled', value: true},
    'cannot add spec.template.spec.ntp.enabled',
  ],
  ['stalled', 'fails', addCommand('{{ gt .banner 1 }}'), 'compares values of unlike types'],
  ['stalled', 'gives nothing', addCommand('{{ if .hardened }}x{{ end }}'), 'writes a null'],
  ['stalled', 'gives an empty list', {op: 'add', path: '/spec/template/spec/users', value: []}, 'writes an empty list'],
  [
    'stalled',
    'gives a number for a text',
    {op: 'add', path: '/spec/template/spec/files/-', valueFrom: {template: 'content: 1'}},
    'wrong type',
  ],
  ['apply-refused', 'does not parse', addCommand('{{ if .a }}'), 'does not end'],
  ['apply-refused', 'has an index', {op: 'remove', path: '/spec/template/spec/files/0'}, 'has an index'],
  [
    'apply-refused',
    'has an unknown variable',
    {op: 'add', path: '/spec/template/spec/x', valueFrom: {variable: 'y'}},
    'does not define',
  ],
])('a class is named as %s if a patch %s', (code, _, jsonPatch, cause) => {
  const cape = new Topology();
  const list = cape.diff(cape.patched(jsonPatch));
  expect([losses(list), messages(list, code)]).toEqual([ALL_MAYBE, [expect.stringContaining(cause)]]);
});

test.each([
  [
    'ClusterClass',
    (spec) => (spec.workers.machineDeployments[0].infrastructure.templateRef.kind += 'X'),
    'for another kind',
  ],
  [
    'Cluster',
    (spec) => (spec.topology.workers.machineDeployments[0].class = 'other'),
    'lacks the worker class of the entry front',
  ],
  ['Cluster', (spec) => (spec.topology.version = 'v1.33.1'), 'cannot be lowered'],
  ['Cluster', (spec) => (spec.topology.variables[0].value = 5), 'banner does not fit its schema'],
])('the server would refuse a %s (%#)', (kind, edit, cause) => {
  const cape = new Topology();
  expect(messages(cape.diff(cape.manifest(kind, edit)), 'apply-refused')).toEqual([expect.stringContaining(cause)]);
});

test('a template that is removed while the class uses it stalls the topology, and one that it no longer uses does not', () => {
  const cape = new Topology();
  const [previous, isPinned] = [
    [cape.manifest('ClusterClass'), ...cape.sources],
    ({metadata}) => metadata.name === 'lantern-pinned',
  ];
  expect(
    messages(
      cape.diff(
        previous.filter((one) => !isPinned(one)),
        {previous},
      ),
      'stalled',
    ),
  ).toHaveLength(1);
  const moved = JSON.parse(JSON.stringify(previous).replaceAll('lantern-pinned', 'lantern-pinned-2'));
  expect([losses(cape.diff(moved, {previous})), codes(cape.diff(moved, {previous}))]).toEqual([{}, ['merged-locally']]);
});

test('an empty list that the patch goes on to fill stalls nothing', () => {
  const cape = new Topology();
  const users = [
    {op: 'add', path: '/spec/template/spec/users', value: []},
    {op: 'add', path: '/spec/template/spec/users/-', value: {name: 'a'}},
  ];
  expect(losses(cape.diff(cape.patched(users)))).toEqual({front: 'replaces 2'});
});

test('a field of a class that is not known leaves its groups in doubt', () => {
  const cape = new Topology();
  expect(
    losses(cape.diff(cape.manifest('ClusterClass', (spec) => (spec.workers.machineDeployments[1].unheardOf = 1)))),
  ).toEqual({queue: 'maybe 2'});
  expect(losses(cape.diff(cape.manifest('ClusterClass', (spec) => (spec.unheardOf = 1))))).toEqual(ALL_MAYBE);
});

test('a paused Cluster gets no new templates yet', () => {
  const cape = new Topology();
  cape.live('Cluster').spec.paused = true;
  expect(losses(cape.diff(cape.patched(addCommand('x'))))).toEqual({front: 'maybe 2'});
});

test('a class that is written in v1beta1 is the same class', () => {
  const cape = new Topology();
  const older = (manifest) => {
    const asRef = ({templateRef}) => ({ref: templateRef});
    const {infrastructure, controlPlane, workers} = manifest.spec;
    const machineDeployments = workers.machineDeployments.map((one) => ({
      class: one.class,
      template: {bootstrap: asRef(one.bootstrap), infrastructure: asRef(one.infrastructure)},
    }));
    const spec = {
      ...manifest.spec,
      infrastructure: asRef(infrastructure),
      workers: {machineDeployments},
      controlPlane: {...asRef(controlPlane), machineInfrastructure: asRef(controlPlane.machineInfrastructure)},
    };
    return {...manifest, apiVersion: 'cluster.x-k8s.io/v1beta1', spec};
  };
  expect(cape.diff(older(cape.manifest('ClusterClass'))).items).toEqual([]);
  const swapped = cape.manifest(
    'ClusterClass',
    (spec) => (spec.controlPlane.machineInfrastructure.templateRef.name = 'large'),
  );
  const large = cape.manifest(
    'DevMachineTemplate',
    (spec, {metadata}) => Object.assign(metadata, {name: 'large'}) && (spec.template.spec.zone = 'a'),
    'lantern-control',
  );
  expect(losses(cape.diff([large, older(swapped)]))).toEqual({cp: 'replaces 1'});
});

test('a new default reaches a Cluster for sure only if its class is applied first', () => {
  const {manifests} = RECORDED_CHANGES.find(({id}) => id === 'together/default-and-cluster');
  const spit = new Topology('together/default-and-cluster');
  expect([losses(spit.diff(manifests)), losses(spit.diff(manifests.toReversed()))]).toEqual([
    {ml: 'replaces 2'},
    {ml: 'maybe 2'},
  ]);
});

describe('an upgrade', () => {
  const DEFERRED = {metadata: {annotations: {'topology.cluster.x-k8s.io/defer-upgrade': ''}}};
  const cape = new Topology();
  const upgrade = merge(withEntry(cape, 1, {...DEFERRED, replicas: 1}), {
    metadata: {annotations: {'topology.cluster.x-k8s.io/upgrade-concurrency': '2'}},
    spec: {topology: {version: 'v1.34.0'}},
  });

  test('is shown in its order, and a deferred group gets nothing, not even its count', () => {
    const list = cape.diff(upgrade);
    expect([losses(list), messages(list, 'upgrade-order')]).toEqual([
      {cp: 'replaces 1', front: 'replaces 2', store: 'replaces 1'},
      [
        'Cluster cape is upgraded in this order: the control plane, then front, store, 2 groups at a time. queue is held back.',
      ],
    ]);
  });

  test('does not hold back other changes in v1.4', () => {
    cape.live('ClusterClass').spec.patches.splice(-2);
    expect(losses(cape.diff(upgrade, {capiVersion: 'v1.4.2'})).queue).toBe('deletes 1, maybe 1');
  });

  test('that holds a group back may come too late for a change of its class', () => {
    const fresh = new Topology();
    expect(losses(fresh.diff([fresh.patched(addCommand('x'), {names: ['counted']}), upgrade])).queue).toBe('maybe 2');
  });
});

describe('a class that several namespaces share', () => {
  const cape = new Topology();
  const [shared, ...clusters] = copiesOfCluster(cape.objects, 7);

  const enabledIf = '{{ lt .builtin.cluster.namespace "team-4" }}';
  const manifest = cape.patched(addCommand('x'), {enabledIf});
  // A template of the same name beside a Cluster plays no part.
  const decoy = merge(cape.live('KubeadmConfigTemplate', 'lantern-standard'), {
    metadata: {namespace: 'team-0'},
    spec: {template: {spec: {verbosity: 9}}},
  });
  const objects = [decoy, ...shared, ...clusters.flat()];

  test('is counted over all of its Clusters', () => {
    expect(diffOver(objects, [manifest], {now: cape.now}).diff.clusterClasses).toEqual([
      {
        namespace: 'builtins-1',
        name: 'lantern',
        isWhole: false,
        clusters: 7,
        replaces: 8,
        replacesIn: 4,
        mayReplace: 0,
        mayReplaceIn: 0,
      },
    ]);
  });

  test('leads with the total, and folds the Clusters that have the same outcome', () => {
    const style = styleFor({isTTY: false}, {});
    const view = (format) =>
      diffView(plannedChange(objects, [manifest]), {format, hasHeaders: true, stdout: style, stderr: style}).data;

    expect(view('table').replace(/\n +/g, ' ').split('\n').slice(0, 5)).toEqual([
      '8 Machines would be replaced.',
      'With ClusterClass lantern, the change replaces 8 Machines in 4 of 7 Clusters. Only the Clusters in the dump are counted, and others may use the class.',
      '',
      expect.stringMatching(/^24 groups of 7 Clusters +34 -> 34 +deletes nothing in /),
      expect.stringMatching(
        /^4 groups of 4 Clusters +8 -> 8 +replaces 8 in front of .*: patch added changes preKubeadmCommands of the bootstrap template$/,
      ),
    ]);
    expect(view('markdown')).toContain('| `4 groups of 4 Clusters` | 8 to 8 |');
    expect(view('wide')).toMatch(/^team-3\/md\/cape-front-\w+ +2 -> 2 +replaces both/m);
  });
});

test('without a cluster, the class and its templates among the manifests are enough', () => {
  const cape = new Topology();
  const rest = [cape.manifest('ClusterClass'), ...cape.sources];
  const change = (cluster) => losses(diffManifests([cape.manifest('Cluster'), ...rest], [cluster, ...rest]));
  expect(change(withEntry(cape, 0, {replicas: 1}))).toEqual({front: 'deletes 1'});
  expect(change(withEntry(cape, 1, {replicas: 1}))).toEqual({queue: 'deletes 1, replaces 1'});
});

test('without a cluster, a class that changes may reach Clusters that the manifests do not have', () => {
  const cape = new Topology();
  const isPartialAfter = (manifest) =>
    diffManifests([cape.manifest('ClusterClass')], [JSON.parse(JSON.stringify(manifest))]).diff.isPartial;
  expect(isPartialAfter(cape.patched(addCommand('x')))).toBe(true);
  expect(isPartialAfter(merge(cape.manifest('ClusterClass'), {metadata: {labels: {team: 'blue'}}}))).toBe(false);
});

test('no edit of a class or a Cluster that is saved in a wrong shape ends in anything but an answer or a clear error', () => {
  const cape = new Topology();
  const old = [cape.manifest('ClusterClass'), cape.manifest('Cluster')];
  const places = old.flatMap((manifest, index) => placesIn(manifest).map((path) => [index, ...path]));
  const property = fc.property(fc.constantFrom(...places), fc.jsonValue({maxDepth: 2}), (place, value) => {
    try {
      expect(cape.diff(editedAt(old, place, () => value)).kind).toBe('PlanList');
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
  fc.assert(property, {seed: 21, numRuns: 300});
});
