import {describe, expect, test} from '@jest/globals';
import fc from 'fast-check';
import {UserError} from '../../src/util/errors.js';
import {merge, settled, together} from '../support/builders.js';
import {diffOver, manifestOf, outcomes} from '../support/changes.js';
import {foreign, managing, onEksAnywhere, onHyperShift, onRancher} from '../support/platforms.js';
import {
  configMap,
  editedAt,
  heldBy,
  helmRelease,
  isAllClear,
  kustomization,
  manifestsOf,
  onEveryPath,
  placesIn,
} from '../support/repository.js';
import {three} from '../support/situations.js';

const objects = onEveryPath();
const previous = manifestsOf(objects);
const is = (what) => (one) => `${one.kind} ${one.metadata.name}` === what;
const removing = (what, live = objects) =>
  diffOver(
    live,
    previous.filter((one) => !is(what)(one)),
    {previous},
  );
const editing = (what, patch, live = objects) =>
  diffOver(
    live,
    previous.map((one) => (is(what)(one) ? merge(one, patch) : one)),
    {previous},
  );
const everything = (fate, to = (count) => count) => [
  `cp 1->${to(1)} ${fate}:c`,
  `web 3->${to(3)} ${fate}:a ${fate}:b ${fate}:z`,
];
const gone = (fate) => everything(fate, () => 0);

test('the manifests as they were are all clear', () => {
  expect(diffOver(objects, previous, {previous})).toMatchObject({items: [], diff: {isPartial: false, changed: []}});
});

describe('a random edit of an object on a path', () => {
  // As the manual lists them.
  const HARMLESS = [
    /^\w+ metadata/,
    /^(MachineDeployment|KubeadmControlPlane) spec\.(deletion|rollout|remediation|(machineT|t)emplate\.metadata)\b/,
    /^(HelmRelease|Kustomization|\w+Repository) spec\.(interval|prune)$/,
    // The webhook puts these back.
    /^(MachineDeployment spec\.selector|Cluster spec\.controlPlaneEndpoint)/,
    // No Machine here fails any check.
    /^MachineHealthCheck /,
  ];
  // The fixtures have no group for these entries.
  const OF_NO_GROUP = /(Pools|Configurations)(\.0\b|$)|^spec\.controlPlaneConf/;
  const edits = {
    change: (value) =>
      typeof value === 'number'
        ? value - 1
        : typeof value === 'string'
          ? `${value}x`
          : typeof value === 'boolean'
            ? !value
            : value,
    drop: () => undefined,
    add: (value) =>
      typeof value !== 'object' ? value : Array.isArray(value) ? [...value, {name: 'added'}] : {...value, added: 'x'},
  };

  test.each([
    ['Flux', objects],
    ['Rancher', onRancher()('v1beta2')],
    ['HyperShift', onHyperShift()('v1beta2')],
    ['EKS Anywhere', onEksAnywhere()('v1beta2')],
  ])('under %s is all clear only if its field is listed as harmless', (name, live) => {
    const old = manifestsOf(name === 'Flux' ? live : live.slice(-1));
    const places = old.flatMap((manifest, index) => placesIn(manifest).map((path) => [index, ...path]));
    let tripped = 0;
    const property = fc.property(fc.constantFrom(...places), fc.constantFrom(...Object.keys(edits)), (place, how) => {
      const [index, ...path] = place;
      const manifests = JSON.parse(JSON.stringify(editedAt(old, place, edits[how]))).filter(Boolean);
      const field = path.join('.');
      const isListed = HARMLESS.some((pattern) => pattern.test(`${old[index].kind} ${field}`));
      const hasOne = field === 'spec.replicas' && old[index].spec.replicas === 1 && how === 'drop';
      fc.pre(!isListed && !hasOne && !OF_NO_GROUP.test(field) && JSON.stringify(manifests) !== JSON.stringify(old));
      let list;
      try {
        list = diffOver(live, manifests, {previous: old});
      } catch (error) {
        return expect(error).toBeInstanceOf(UserError);
      }
      expect(isAllClear(list)).toBe(false);
      tripped++;
    });
    fc.assert(property, {seed: 20, numRuns: name === 'Flux' ? 600 : 80});
    expect(tripped).toBeGreaterThan(20);
  });
});

test.each([
  ['HelmRelease prod', gone('delete')],
  ['Kustomization clusters', gone('delete')],
  ['Kustomization root', gone('delete')],
  ['ConfigMap values', everything('maybe')],
  ['Secret values', everything('maybe')],
  ['GitRepository fleet', everything('maybe')],
  ['TestCluster prod', everything('maybe')],
  ['MachineHealthCheck all', ['cp 1->1', 'web 3->3']],
])('removing %s', (what, expected) => {
  expect(outcomes(removing(what))).toEqual(expected);
});

test('a Kustomization that does not prune shields what it applies from all above it', () => {
  const live = objects.map((one) => (is('Kustomization clusters')(one) ? merge(one, {spec: {prune: false}}) : one));
  const own = manifestsOf(live);
  const list = diffOver(
    live,
    own.filter((one) => !is('Kustomization root')(one)),
    {previous: own},
  );
  expect([outcomes(list), list.findings[0].message]).toEqual([
    [],
    'The manifests no longer have Kustomization root, but what it applied stays in the cluster.',
  ]);
});

test('one cause is one finding, and each object has one class', () => {
  const manifests = [
    ...previous.map((one) =>
      is('ConfigMap values')(one)
        ? merge(one, {data: {more: 'x'}})
        : is('HelmRelease prod')(one)
          ? merge(one, {spec: {interval: '5m'}})
          : one,
    ),
    configMap('banner', 'fleet', {}),
    helmRelease('monitoring'),
  ];
  const list = diffOver(objects, manifests, {previous});
  expect(list.diff.classes).toEqual({judged: 1, unrelated: 2, unknown: 1});
  expect(
    [list, ...list.items].flatMap(({findings}) => findings).filter(({code}) => code === 'not-modelled'),
  ).toMatchObject([{machines: ['c', 'a', 'b', 'z']}]);
});

test('a setting that holds back is harmless to set, and not to lift', () => {
  expect(outcomes(editing('HelmRelease prod', {spec: {suspend: true}}))).toEqual([]);
  const live = objects.map((one) => (is('HelmRelease prod')(one) ? merge(one, {spec: {suspend: true}}) : one));
  expect(outcomes(diffOver(live, previous, {previous: manifestsOf(live)}))).toEqual(everything('maybe'));
});

test('an annotation that a controller acts on is not harmless as others are', () => {
  const annotating = (key) =>
    outcomes(editing('MachineDeployment web', {spec: {template: {metadata: {annotations: {[key]: ''}}}}}));
  expect([annotating('example.com/team'), annotating('cluster.x-k8s.io/remediate-machine')]).toEqual([
    ['web 3->3'],
    everything('maybe').slice(1),
  ]);
});

describe('where a HelmRelease was not read', () => {
  const live = objects.filter(({apiVersion}) => /cluster\.x-k8s\.io/.test(apiVersion));
  const change = (old, now) => outcomes(diffOver(live, [now].flat().filter(Boolean), {previous: [old].flat()}));

  test('any ConfigMap of its namespace may be its input, and no other', () => {
    const edit = (namespace) => change(configMap('x', namespace, {a: '1'}), configMap('x', namespace, {a: '2'}));
    expect([edit('fleet'), edit('shop')]).toEqual([everything('maybe'), []]);
  });

  test('any Kustomization that goes may take it along', () => {
    expect(change(kustomization('any'), undefined)).toEqual(gone('maybe'));
  });
});

describe('an object that points at Machines', () => {
  const MACHINE = {infrastructureRef: {apiGroup: 'infrastructure.cluster.x-k8s.io', kind: 'Metal3Machine', name: 'b'}};
  const host = (name, user) =>
    foreign('metal3.io/v1alpha1', 'BareMetalHost', name, 'fleet', {
      spec: {online: true, consumerRef: user && {name: user}},
    });
  const live = [
    ...three('v1beta2').map((one) => (one.metadata.name === 'b' ? merge(one, {spec: MACHINE}) : one)),
    host('used', 'b'),
    host('spare'),
  ];
  const scaler = foreign('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', 'fleet', {
    spec: {scaleTargetRef: {kind: 'MachineDeployment', name: 'web'}},
  });

  test.each([
    ['a Machine that is removed', [], [manifestOf(live.find(is('Machine a')))], ['web 3->3 maybe:a']],
    ['a host in use that is removed', [], [manifestOf(host('used'))], ['web 3->3 maybe:b']],
    ['a spare host that is removed', [], [manifestOf(host('spare'))], []],
    ['a new scaler', [scaler], [], ['web 3->3 maybe:a maybe:b maybe:z']],
  ])('%s', (_, manifests, old, expected) => {
    expect(outcomes(diffOver(live, manifests, {previous: old}))).toEqual(expected);
  });
});

describe('without the old manifests', () => {
  const held = (name, machines, holder) =>
    settled(machines, {
      name,
      patch: merge(heldBy('kustomize', holder), {
        metadata: {managedFields: [managing('kustomize-controller', 'Apply')]},
      }),
    });
  const live = together(held('web', ['a'], 'prod'), held('db', ['b'], 'prod'), held('gpu', ['c'], 'other'))('v1beta2');
  const manifests = [manifestOf(live.find(is('MachineDeployment web')))];

  test('what the same applier holds and the manifests lack may go', () => {
    expect(outcomes(diffOver(live, manifests, {prune: true}))).toEqual(['db 1->0 maybe:b']);
  });

  test('nothing does if they are only a part, or if the old ones lack it too', () => {
    expect([
      diffOver(live, manifests).items,
      diffOver(live, manifests, {prune: true, previous: manifests}).items,
    ]).toEqual([[], []]);
  });
});

describe('an installation', () => {
  const rancher = (spec) => merge(helmRelease('rancher', spec), {metadata: {namespace: 'cattle-system'}});
  const changeTo = (...manifests) => diffOver(three('v1beta2'), manifests, {previous: [rancher()]}).diff;

  test('is upgraded by a new version and not by a new interval, and may take everything when it goes', () => {
    expect(changeTo(rancher({chart: {spec: {chart: 'rancher', version: '2.0.0'}}}))).toMatchObject({
      upgrades: [{name: 'rancher'}],
      isPartial: false,
    });
    expect(changeTo(rancher({interval: '1m'}))).toMatchObject({upgrades: [], isPartial: false});
    expect(changeTo().isPartial).toBe(true);
  });
});
