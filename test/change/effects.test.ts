import {describe, expect, test} from '@jest/globals';
import fc from 'fast-check';
import {
  controlPlane,
  DAY,
  deployment,
  inTopology,
  machinePool,
  machineSet,
  MARK,
  merge,
  NOW,
  plainClass,
  settled,
  together,
} from '../support/builders.js';
import {changing, diffOver, manifestOf, objectOf, outcomes} from '../support/changes.js';
import {codes, findingOf, named, plan} from '../support/planning.js';
import {also, foreign, managing} from '../support/platforms.js';
import {rollingOut} from '../support/situations.js';

const MD = 'MachineDeployment';
const web = (options?) => settled(['a', 'b', {name: 'z', marked: true}], options);
const inTemplate = (spec) => ({spec: {template: {spec}}});
const ALL_LATER = 'later:a later:b later:z';
const ALL_MAYBE = 'maybe:a maybe:b maybe:z';

describe('a count', () => {
  test.each([
    ['a MachineDeployment', web(), MD, 2, 'web 3->2 delete:z'],
    ['a MachineSet', machineSet(['a', 'b', 'z'], {policy: 'Newest'}), 'MachineSet', 1, 'web 3->1 delete:b delete:z'],
    ['a control plane', controlPlane(['a', 'b', 'z']), 'KubeadmControlPlane', 1, 'cp 3->1 delete:a delete:b'],
    ['a group that grows', web(), MD, 5, 'web 3->5'],
    ['a pool, whose provider picks', machinePool(['a', 'b', 'z']), 'MachinePool', 2, `pool 3->2 ${ALL_MAYBE}`],
  ])('of %s', (_, build, kind, replicas, expected) => {
    const list = changing(build, kind, {spec: {replicas}});
    expect(outcomes(list)).toEqual([expected]);
    expect(list.items[0].change).toMatchObject({deletes: Math.max(3 - replicas, 0), mayDelete: 0, replaces: 0});
  });

  test('follows a delete policy that the same commit sets', () => {
    const list = changing(settled(['a', 'b', 'z']), MD, {spec: {replicas: 2, deletion: {order: 'Newest'}}});
    expect(outcomes(list)).toEqual(['web 3->2 delete:z']);
  });

  test('follows a mark that the same commit sets', () => {
    const objects = settled(['a', 'b', 'z'])('v1beta2');
    const b = objects.find(({metadata}) => metadata.name === 'b');
    const manifests = [
      manifestOf(objectOf(objects, MD), {spec: {replicas: 2}}),
      manifestOf(b, {metadata: {annotations: {[MARK]: ''}}}),
    ];
    expect(outcomes(diffOver(objects, manifests))).toEqual(['web 3->2 delete:b']);
  });

  test('of a paused group still counts, as it deletes once the pause ends', () => {
    const {items} = changing(web({cluster: {spec: {paused: true}}}), MD, {spec: {replicas: 2}});
    expect(named(items[0], 'maybe')).toContain('z');
    expect(items[0].change.mayDelete).toBeGreaterThan(0);
  });

  test('deletes whom explain says, for any group and count', () => {
    const machine = fc.record({marked: fc.boolean(), age: fc.integer({min: 1, max: 9}).map((days) => days * DAY)});
    const cases = fc.record({
      machines: fc.array(machine, {minLength: 2, maxLength: 7}),
      policy: fc.constantFrom('Random', 'Oldest', 'Newest'),
      release: fc.constantFrom('v1.4.2', 'v1.8.4', 'v1.13.4'),
      cut: fc.nat(),
    });
    const property = fc.property(cases, ({machines, policy, release, cut}) => {
      const build = settled(
        machines.map((one, index) => ({name: `m${index}`, ...one})),
        {policy},
      );
      const replicas = cut % machines.length;
      const [item] = changing(build, MD, {spec: {replicas}}, {release}).items;
      expect(named(item, 'delete')).toEqual(named(plan(build, {release, replicas}), 'delete'));
      expect(item.change.deletes).toBe(machines.length - replicas);
    });
    fc.assert(property, {seed: 7, numRuns: 60});
  });
});

describe('a count that the manifest drops', () => {
  const DROPPED = {spec: {replicas: undefined}};
  const bounds = (min, max) => ({
    metadata: {
      annotations: Object.fromEntries(
        Object.entries({min, max}).map(([side, size]) => [
          `cluster.x-k8s.io/cluster-api-autoscaler-node-group-${side}-size`,
          `${size}`,
        ]),
      ),
    },
  });

  test('falls to 1', () => {
    const list = changing(web(), MD, DROPPED);
    expect(outcomes(list)).toEqual(['web 3->1 delete:a delete:z']);
    expect(findingOf(list.items[0], 'count-dropped').message).toContain('goes from 3 to its default, 1');
  });

  test.each([
    ['v1.13.4', 1, 5, 3],
    ['v1.13.4', 1, 2, 2],
    ['v1.3.0', 1, 5, 1],
  ])('on %s, with autoscaler bounds %d to %d, becomes %d', (release, min, max, desired) => {
    expect(changing(web({patch: bounds(min, max)}), MD, DROPPED, {release}).items[0].replicas.desired).toBe(desired);
  });

  const ownedBy = (...managedFields) => web({patch: {metadata: {managedFields}}})('v1beta2');
  const dropFrom = (objects, options?) =>
    outcomes(diffOver(objects, [manifestOf(objectOf(objects, MD), DROPPED)], options));
  const flux = managing('kustomize-controller', 'Apply');

  test('falls under a server-side apply by its only manager, and stays if another has set it too', () => {
    const options = {serverSideManager: 'kustomize-controller'};
    expect(dropFrom(ownedBy(flux), options)).toEqual(['web 3->1 delete:a delete:z']);
    expect(
      dropFrom(
        ownedBy(
          managing('kustomize-controller', 'Apply', {'f:spec': {'f:clusterName': {}}}),
          managing('cluster-autoscaler'),
        ),
        options,
      ),
    ).toEqual([]);
  });

  test('falls under the applier that the object shows, with no flag', () => {
    expect(dropFrom(ownedBy(flux))).toEqual(['web 3->1 delete:a delete:z']);
  });

  test('may fall if nothing shows what Flux applied before', () => {
    const labels = {'kustomize.toolkit.fluxcd.io/name': 'clusters'};
    expect(dropFrom(web({patch: {metadata: {labels}}})('v1beta2'))).toEqual(['web 3->1 maybe:a maybe:z']);
  });

  test('stays if nobody ever applied it, and falls if the previous manifest had it', () => {
    const objects = web()('v1beta2');
    expect(dropFrom(objects)).toEqual([]);
    expect(dropFrom(objects, {previous: [manifestOf(objectOf(objects, MD))]})).toEqual(['web 3->1 delete:a delete:z']);
  });
});

describe('a rollout', () => {
  test.each([
    [inTemplate({version: 'v1.31.0'}), 'version v1.30.0 -> v1.31.0'],
    [inTemplate({infrastructureRef: {name: 'v3'}}), 'infrastructureRef v2 -> v3'],
    [inTemplate({failureDomain: 'b'}), 'failureDomain none -> b'],
    [{spec: {rollout: {after: NOW}}}, `rollout.after none -> ${NOW}`],
  ])('follows %j', (patch, summary) => {
    const list = changing(web(), MD, patch);
    expect(outcomes(list)).toEqual([`web 3->3 ${ALL_LATER}`]);
    expect(list.items[0]).toMatchObject({
      certainty: 'exact',
      change: {deletes: 0, replaces: 3, atATime: 1, causes: [{summary}]},
    });
    expect(findingOf(list.items[0], 'rollout-starts').severity).toBe('warning');
  });

  const RELABELLED = {spec: {template: {metadata: {labels: {team: 'blue'}}}}};
  test.each([
    ['a label of the group', {metadata: {labels: {team: 'blue'}}}],
    ['a label of the template', RELABELLED],
    ['a timeout', inTemplate({deletion: {nodeDrainTimeoutSeconds: 60}})],
  ])('does not follow %s', (_, patch) => {
    expect(outcomes(changing(web(), MD, patch))).toEqual(['web 3->3']);
  });

  test('follows a label of the template before v1.4', () => {
    expect(outcomes(changing(web(), MD, RELABELLED, {release: 'v1.3.0'}))).toEqual([`web 3->3 ${ALL_LATER}`]);
  });

  test('goes as fast as surge and unavailability allow together', () => {
    const build = web({strategy: {maxSurge: 1, maxUnavailable: 1}});
    expect(changing(build, MD, inTemplate({version: 'v1.31.0'})).items[0].change.atATime).toBe(2);
  });

  test('replaces nothing under OnDelete', () => {
    const list = changing(web({strategy: {type: 'OnDelete'}}), MD, inTemplate({version: 'v1.31.0'}));
    expect(outcomes(list)).toEqual(['web 3->3']);
    expect(findingOf(list.items[0], 'rollout-starts').severity).toBe('info');
  });

  test('that is taken back spares the Machines of the old template', () => {
    const build = deployment([{machines: ['a', 'b'], template: 'v1'}, {machines: ['z']}]);
    const [item] = changing(build, MD, inTemplate({infrastructureRef: {name: 'v1'}})).items;
    expect(named(item, 'keep')).toEqual(['a', 'b']);
  });

  test('with a lower count loses every Machine, and counts each once', () => {
    const [item] = changing(web(), MD, merge({spec: {replicas: 2}}, inTemplate({version: 'v1.31.0'}))).items;
    expect(named(item, 'keep')).toEqual([]);
    expect(item.change.deletes).toBe(1);
    expect(item.change.mayDelete + item.change.replaces).toBe(2);
  });

  test('is never started by the template of a MachineSet', () => {
    expect(outcomes(changing(machineSet(['a']), 'MachineSet', inTemplate({version: 'v1.31.0'})))).toEqual(['web 1->1']);
  });

  test.each([
    [{version: 'v1.31.0'}, ` ${ALL_LATER}`],
    [{version: '1.30.0', machineNaming: {template: 'x'}}, ''],
    [{machineTemplate: {spec: {infrastructureRef: {name: 'v3'}}}}, ` ${ALL_LATER}`],
    [{kubeadmConfigSpec: {preKubeadmCommands: ['true']}}, ` ${ALL_LATER}`],
    [{machineTemplate: {metadata: {labels: {team: 'blue'}}}}, ''],
    [{somethingNew: true}, ` ${ALL_MAYBE}`],
  ])('of a control plane, after %j', (spec, expected) => {
    expect(outcomes(changing(controlPlane(['a', 'b', 'z']), 'KubeadmControlPlane', {spec}))).toEqual([
      `cp 3->3${expected}`,
    ]);
  });

  test('never shows the value of a field that can hold a credential', () => {
    const spec = {kubeadmConfigSpec: {files: [{path: '/x', content: 'hunter2', version: 'hunter2'}]}, other: 'hunter2'};
    const list = changing(controlPlane(['a']), 'KubeadmControlPlane', {spec});
    expect(list.items).toHaveLength(1);
    expect(JSON.stringify(list)).not.toContain('hunter2');
  });
});

describe('a topology', () => {
  const withoutClass = () => {
    const {patch, cluster} = inTopology({class: 'worker', replicas: 3});
    return web({patch, cluster: merge(cluster, {spec: {topology: {classRef: {name: 'basic'}}}})});
  };
  const classy = () => also(withoutClass(), plainClass());
  const topology = (fields) => ({spec: {topology: fields}});
  const entries = (entry) =>
    topology({
      workers: {
        machineDeployments: [
          {name: 'other', class: 'worker', replicas: 9},
          {name: 'md-0', class: 'worker', replicas: 3, ...entry},
        ],
      },
    });

  test.each([
    ['a lower count', entries({replicas: 2}), 'web 3->2 delete:z'],
    ['a dropped count', entries({replicas: undefined}), 'web 3->1 delete:a delete:z'],
    ['a renamed entry', entries({name: 'md-1'}), 'web 3->0 delete:a delete:b delete:z'],
    ['no workers at all', topology({workers: undefined}), 'web 3->0 delete:a delete:b delete:z'],
    ['a new version', topology({version: 'v1.31.0'}), `web 3->3 ${ALL_LATER}`],
    ['a label', entries({metadata: {labels: {team: 'blue'}}}), 'web 3->3'],

    ['another class', topology({classRef: {name: 'large'}}), `web 3->3 ${ALL_MAYBE}`],
    ['another class of workers', entries({class: 'gpu'}), `web 3->3 ${ALL_MAYBE}`],
  ])('with %s', (_, patch, expected) => {
    expect(outcomes(changing(classy(), 'Cluster', patch))).toEqual([expected]);
  });

  test('whose entries only swap places changes nothing', () => {
    const swapped = entries({}).spec.topology.workers.machineDeployments.reverse();
    expect(changing(classy(), 'Cluster', topology({workers: {machineDeployments: swapped}})).items).toEqual([]);
  });

  test.each([
    plainClass(),
    foreign('infrastructure.cluster.x-k8s.io/v1beta2', 'TestMachineTemplate', 'any', 'fleet', {spec: {size: 'large'}}),
  ])('is in doubt after a change of a $kind if the dump lacks its class', (object) => {
    expect(outcomes(diffOver(withoutClass()('v1beta2'), [manifestOf(object)]))).toEqual([`web 3->3 ${ALL_MAYBE}`]);
  });
});

describe('a change is not blamed for', () => {
  const LABELLED = {metadata: {labels: {team: 'blue'}}};

  test.each([
    ['a rollout that is under way', rollingOut],
    ['a scale-down that is under way', web({replicas: 2})],
    ['what a pause holds back', web({replicas: 2, cluster: {spec: {paused: true}}})],
  ])('%s', (_, build) => {
    const [item] = changing(build, MD, LABELLED).items;
    expect([item.loss, item.findings]).toEqual([{sure: 0, atMost: 0, replaced: 0}, []]);
  });

  test('the part of a scale-down that was under way', () => {
    const [item] = changing(web({replicas: 2}), MD, {spec: {replicas: 1}}).items;
    expect([item.change.deletes, item.machines.filter(({goesAnyway}) => goesAnyway).map(({name}) => name)]).toEqual([
      1,
      ['z'],
    ]);
  });

  test('a mark that a rollout does not use', () => {
    expect(codes(changing(web(), MD, inTemplate({version: 'v1.31.0'})).items[0])).toEqual(['rollout-starts']);
  });
});

describe('a change is blamed for what it lets through:', () => {
  const sets = [{template: 'v1', machines: ['a', 'b', 'z']}];
  const waiting = (options) => deployment([...sets, {machines: []}], options);

  test.each([
    ['a paused rollout', waiting({patch: {spec: {paused: true}}}), MD, {spec: {paused: false}}],
    ['a rollout of a paused Cluster', waiting({cluster: {spec: {paused: true}}}), 'Cluster', {spec: {paused: false}}],
    [
      'a rollout under OnDelete',
      waiting({strategy: {type: 'OnDelete'}}),
      MD,
      {spec: {rollout: {strategy: {type: 'RollingUpdate'}}}},
    ],
  ])('%s', (_, build, kind, patch) => {
    expect(outcomes(changing(build, kind, patch))).toEqual([`web 3->3 ${ALL_LATER}`]);
  });

  test('a scale-down of a paused Cluster', () => {
    const list = changing(web({replicas: 2, cluster: {spec: {paused: true}}}), 'Cluster', {spec: {paused: false}});
    expect(list.items[0].change.deletes).toBe(1);
  });
});

describe('an object that only the previous manifests have', () => {
  const both = together(controlPlane(['c']), web())('v1beta2');

  test('takes its Machines with it', () => {
    const removing = (kind) => outcomes(diffOver(both, [], {previous: [manifestOf(objectOf(both, kind))]}));
    expect(removing(MD)).toEqual(['web 3->0 delete:a delete:b delete:z']);
    expect(removing('Cluster').sort()).toEqual(['cp 1->0 delete:c', 'web 3->0 delete:a delete:b delete:z']);
  });

  test('may stay if it is protected from pruning', () => {
    const objects = web({patch: {metadata: {annotations: {'helm.sh/resource-policy': 'keep'}}}})('v1beta2');
    expect(outcomes(diffOver(objects, [], {previous: [manifestOf(objectOf(objects, MD))]}))).toEqual([
      `web 3->0 ${ALL_MAYBE}`,
    ]);
  });
});

describe('a manifest', () => {
  const objects = web({policy: 'Oldest'})('v1beta2');
  const lowered = manifestOf(objectOf(objects, MD), {spec: {replicas: 2}});

  test.each([
    ['v1beta1', 'v1beta2'],
    ['v1beta2', 'converted'],
  ])('in %s is held against an object stored as %s', (written, stored) => {
    const build = together(controlPlane(['c']), web({policy: 'Oldest', strategy: {maxSurge: 2}}));
    const manifests = [
      manifestOf(objectOf(build(written), MD), {spec: {replicas: 2}}),
      manifestOf(objectOf(build(written), 'KubeadmControlPlane')),
    ];
    const list = diffOver(build(stored), manifests);
    expect(outcomes(list).filter((line) => line !== 'cp 1->1')).toEqual(['web 3->2 delete:z']);
  });

  test('without a namespace is found where the dump has it', () => {
    expect(outcomes(diffOver(objects, [merge(lowered, {metadata: {namespace: undefined}})]))).toEqual([
      'web 3->2 delete:z',
    ]);
  });

  test('of a new group deletes nothing, and one of another kind is ignored', () => {
    const other = {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: {name: 'web', namespace: 'fleet'},
      spec: {replicas: 0},
    };
    expect(diffOver(objects, [merge(lowered, {metadata: {name: 'new'}}), other])).toMatchObject({
      items: [],
      diff: {objects: 1, isPartial: false, newGroups: [{kind: MD, name: 'new', replicas: 2}]},
    });
  });

  test('of a group that the dump leaves out, though it has its MachineSets, is not taken for new', () => {
    const list = diffOver(
      objects.filter(({kind}) => kind !== MD),
      [lowered],
    );
    expect(list.diff).toMatchObject({isPartial: true, newGroups: []});
    expect(codes(list)).toContain('incomplete');
  });

  test.each([
    [[merge(lowered, {spec: {replicas: '${COUNT}'}})], /have not been filled in/],
    [[merge(lowered, {spec: {replicas: -1}})], /replicas/],
    [[merge(lowered, {metadata: {name: undefined}})], /no valid metadata.name/],
    [[lowered, merge(lowered, {spec: {replicas: 1}})], /two differing copies/],
  ])('that cannot be applied is an error (%#)', (manifests, message) => {
    expect(() => diffOver(objects, manifests)).toThrow(message);
  });
});
