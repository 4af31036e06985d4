import {describe, expect, test} from '@jest/globals';
import {FINDING_CODES} from '../../src/model/findings.js';
import {changeToMake} from '../../src/write/remove/removal.js';
import {planGroups} from '../../src/plan/explain.js';
import {checkGates} from '../../src/plan/gates.js';
import {
  ago,
  controllerDeployment,
  controlPlane,
  inTopology,
  machinePool,
  machineSet,
  merge,
  settled,
  together,
} from '../support/builders.js';
import {codes, findingOf, marking, plan, refusalCodes, removal, snapshotFrom} from '../support/planning.js';
import {
  also,
  appliedByEks,
  eksCluster,
  foreign,
  managing,
  onEksAnywhere,
  onHyperShift,
  onOpenShift,
  onRancher,
  rancherCluster,
  rancherPool,
} from '../support/platforms.js';

const elsewhere = (result) => findingOf(result, 'replicas-owned-elsewhere');
const withMetadata = (metadata) => settled(['a', 'b', 'z'], {patch: {metadata}});
const patchIn = ({replicas: {command}}) => JSON.parse(/-p '(.*)'/.exec(command)[1]);
const conditionIsFalse = (type) => ({status: {conditions: [{type, status: 'False'}]}});

describe('an owner that is written', () => {
  const RANCHER = '/spec/rkeConfig/machinePools/1';
  const EKS = '/spec/workerNodeGroupConfigurations/1';
  test.each([
    ['Rancher', onRancher(), 'clusters.provisioning.cattle.io/prod', 'fleet', RANCHER, 'quantity'],
    ['HyperShift', onHyperShift(), 'nodepools.hypershift.openshift.io/web', 'clusters', undefined, '/spec/replicas'],
    [
      'HyperShift in place',
      onHyperShift({build: machineSet}),
      'nodepools.hypershift.openshift.io/web',
      'clusters',
      undefined,
      '/spec/replicas',
    ],
    ['EKS Anywhere', onEksAnywhere(), 'clusters.anywhere.eks.amazonaws.com/prod', 'clusters', EKS, 'count'],
  ])('%s is named, with its conditional patch', (_, build, object, namespace, entry, field) => {
    const result = plan(build, {namespace: 'fleet'});
    const path = entry ? `${entry}/${field}` : field;
    expect(elsewhere(result)).toMatchObject({message: expect.stringContaining(object), fix: result.replicas.command});
    expect(result.replicas.command).toMatch(new RegExp(`^kubectl patch ${object} .* -n ${namespace}$`));
    expect(patchIn(result)).toEqual([
      ...(entry ? [{op: 'test', path: `${entry}/name`, value: 'web'}] : []),
      {op: 'test', path, value: 3},
      {op: 'replace', path, value: 2},
    ]);
    expect(codes(result)).not.toContain('autoscaled');
    expect(removal(build, 'z')).toMatchObject({
      refusals: [],
      groups: [{field: {object: {namespace}}, count: {from: 3, to: 2}}],
    });
  });

  test("an EKS Anywhere control plane's count is the Cluster's too", () => {
    const result = plan(also(controlPlane([...'abc'], {patch: appliedByEks()}), eksCluster()));
    expect(patchIn(result).at(-1)).toEqual({op: 'replace', path: '/spec/controlPlaneConfiguration/count', value: 1});
  });

  const eksAnnotated = (key, value) =>
    onEksAnywhere({owner: {metadata: {annotations: {[`anywhere.eks.amazonaws.com/${key}`]: value}}}});
  test.each(
    [
      ['an invalid Rancher pool', onRancher({owner: conditionIsFalse('RKECluster')}), 'scale-withheld'],
      ['a quantity below the group', onRancher({pool: {quantity: 2}}), 'scale-withheld', {replicas: 1}, 'b z'],
      ['a quantity above the group', onRancher({pool: {quantity: 4}}), 'scale-withheld', {replicas: 2}],
      ['a pool without a quantity', onRancher({pool: {quantity: undefined}}), 'replicas-owned-elsewhere'],
      ['a pool that is no longer listed', onRancher({pool: {name: 'renamed'}}), 'replicas-owned-elsewhere'],
      ['a paused NodePool', onHyperShift({owner: {spec: {pausedUntil: 'true'}}}), 'paused'],
      ['a NodePool that is paused until later', onHyperShift({owner: {spec: {pausedUntil: ago(-60)}}}), 'paused'],
      ['an invalid release image', onHyperShift({owner: conditionIsFalse('ValidReleaseImage')}), 'scale-withheld'],
      ['a paused EKS Anywhere Cluster', eksAnnotated('paused', 'true'), 'paused'],
      ['its CLI at work', eksAnnotated('managed-by-cli', ''), 'scale-withheld'],
      ['a failed validation', onEksAnywhere({owner: {status: {failureMessage: 'no'}}}), 'scale-withheld'],
      [
        'an edit under way',
        onEksAnywhere({owner: {metadata: {generation: 3}, status: {reconciledGeneration: 2}}}),
        'scale-withheld',
      ],
      [
        'a control plane that is not ready',
        onEksAnywhere({owner: conditionIsFalse('ControlPlaneReady')}),
        'scale-withheld',
      ],
      ['a count that Nutanix divides', onEksAnywhere({name: 'prod-web-rack1'}), 'replicas-owned-elsewhere'],
      ['a gitOpsRef', onEksAnywhere({owner: {spec: {gitOpsRef: {name: 'git'}}}}), 'replicas-owned-elsewhere'],
      ['an owner that was not read', (api) => onHyperShift()(api).slice(0, -1), 'replicas-owned-elsewhere'],
    ].map(([name, build, code, request = {}, names = 'z']) => ({name, build, code, request, names})),
  )('remove refuses for $name', ({build, code, request, names}) => {
    expect(refusalCodes(removal(build, names, request))).toContain(code);
  });

  test.each([
    ['a pause that is over', onHyperShift({owner: {spec: {pausedUntil: ago(60)}}})],
    ['a condition that is no check', onHyperShift({owner: conditionIsFalse('UpdatingVersion')})],
    ['a pause annotation with another value', eksAnnotated('paused', 'yes')],
  ])('but not for %s', (_, build) => {
    expect(removal(build, 'z').refusals).toEqual([]);
  });

  const autoscaledPool = (min) =>
    onHyperShift({bounds: [min, 5], owner: {spec: {replicas: undefined, autoScaling: {min, max: 5}}}});
  const autoscaledEks = (options) =>
    onEksAnywhere({entry: {autoscalingConfiguration: {}}, fields: {'f:spec': {}}, ...options});
  test.each([
    ['HyperShift', autoscaledPool(1), 'MachineDeployment'],
    ['EKS Anywhere', autoscaledEks({}), 'MachineDeployment'],
    [
      'EKS Anywhere on Snow',
      autoscaledEks({owner: {spec: {datacenterRef: {kind: 'SnowDatacenterConfig'}}}}),
      'Cluster',
    ],
    ['EKS Anywhere while it still applies the count', autoscaledEks({fields: undefined}), 'Cluster'],
    ['Rancher', onRancher({pool: {autoscalingMinSize: 1, autoscalingMaxSize: 5}}), 'Cluster'],
  ])('autoscaled under %s', (_, build, kind) => {
    expect(removal(build, 'z')).toMatchObject({refusals: [], groups: [{field: {object: {type: {kind}}}}]});
  });

  test('no flag goes below a minimum that HyperShift would restore', () => {
    expect(refusalCodes(removal(autoscaledPool(3), 'z', {allow: ['below-autoscaler-min']}))).toEqual([
      'invalid-replicas',
    ]);
  });

  test.each([
    ['web', onRancher(), 'prod-web'],
    ['nodepool/web', onHyperShift(), 'web'],
    ['np/web', onHyperShift({build: machineSet}), 'web'],
  ])('%s is a target', (target, build, name) => {
    expect(plan(build, {target}).target.name).toBe(name);
  });
});

describe('an owner that applies a manifest', () => {
  const HELM = {'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': 'fleet'};
  const flux = (api) => ({
    labels: {[`${api}.toolkit.fluxcd.io/name`]: 'shop', [`${api}.toolkit.fluxcd.io/namespace`]: 'fleet'},
    annotations: HELM,
  });
  const ARGO = {annotations: {'argocd.argoproj.io/tracking-id': 'shop:cluster.x-k8s.io/MachineDeployment:fleet/web'}};
  const lastApplied = (spec) => ({
    annotations: {'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify({spec})},
  });
  const APPLIERS = [
    ['Flux', flux('kustomize'), managing('kustomize-controller', 'Apply'), 'next interval'],
    ['Flux', flux('helm'), managing('helm-controller'), 'detects drift'],
    ['ArgoCD', ARGO, managing('argocd-controller'), 'within seconds'],
    ['Fleet', {annotations: {...HELM, 'objectset.rio.cattle.io/id': 'x'}}, managing('fleetagent'), 'correctDrift'],
    ['Helm', {annotations: HELM}, managing('helm'), 'ordinary upgrade leaves'],
    ['Helm', {annotations: HELM}, managing('helm', 'Apply'), 'fails with a conflict'],
  ];

  test.each([...APPLIERS, ['FieldManager', {}, managing('terraform', 'Apply'), 'next apply']])(
    '%s refuses while it has the field',
    (kind, trace, manager, when) => {
      const build = withMetadata({...trace, managedFields: [manager]});
      expect(plan(build).replicas).toMatchObject({owner: {kind, writable: false}, command: null});
      expect(removal(build, 'z').refusals).toMatchObject([
        {code: 'replicas-owned-elsewhere', message: expect.stringContaining(when)},
      ]);
      expect(removal(build, 'z', {noScale: true}).refusals).toEqual([]);
    },
  );

  test.each(APPLIERS)(
    '%s may still own it after someone else has scaled, so remove warns and goes on',
    (kind, trace) => {
      const build = withMetadata({...trace, managedFields: [managing('kubectl')]});
      const {refusals, groups} = removal(build, 'z');
      expect([refusals, elsewhere(groups[0].plan).severity]).toEqual([[], 'warning']);
      expect(plan(build)).toMatchObject({
        replicas: {owner: {name: 'web'}, possibleOwner: {kind}},
        findings: [{severity: 'info'}],
      });
    },
  );

  test.each([
    ['has the count', merge(ARGO, lastApplied({replicas: 3})), 'ArgoCD'],
    ['lacks the count', merge(ARGO, lastApplied({})), undefined],
    [
      'names another object',
      merge(
        {annotations: {'argocd.argoproj.io/tracking-id': 'shop:cluster.x-k8s.io/MachineDeployment:fleet/x'}},
        lastApplied({replicas: 3}),
      ),
      undefined,
    ],
    [
      'was applied by an older Argo CD',
      {...lastApplied({replicas: 3}), managedFields: [managing('argocd-controller', 'Update', {})]},
      'ArgoCD',
    ],
    ['has only the label that charts set too', {labels: {'app.kubernetes.io/instance': 'shop'}}, undefined],
    [
      'is one that Flux is told to leave',
      {
        ...merge(flux('kustomize'), {annotations: {'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent'}}),
        managedFields: [managing('kustomize-controller', 'Apply')],
      },
      undefined,
    ],
  ])('a manifest that %s', (_, metadata, kind) => {
    const result = plan(withMetadata(metadata));
    expect([result.replicas.owner.kind, codes(result)]).toEqual(
      kind ? [kind, ['replicas-owned-elsewhere']] : ['MachineDeployment', []],
    );
  });

  test('the chain is followed to its top', () => {
    const poolFields = {'f:spec': {'f:rkeConfig': {'f:machinePools': {}}}};
    const build = onRancher({owner: {metadata: {managedFields: [managing('fleetagent', 'Update', poolFields)]}}});
    expect(elsewhere(plan(build)).message).toMatch(
      /^Rancher owns .* Fleet applies .*machinePools\[1\].quantity.* in Git/,
    );
    const allowed = removal(build, 'z', {allow: ['replicas-owned-elsewhere']});
    expect(allowed).toMatchObject({refusals: [], groups: [{field: {entryName: 'web'}}]});
  });

  const inCluster = (metadata) =>
    settled(
      ['a', 'b', {name: 'z', patch: {spec: {providerID: 'openstack:///0f3a-77'}}}],
      merge(inTopology({replicas: 3}), {cluster: {metadata}}),
    );
  const moved = (build, namespace) => (api) => build(api).map((one) => merge(one, {metadata: {namespace}}));
  const owners = (apiVersion, kind, controller?) => ({
    ownerReferences: [{apiVersion, kind, name: 'shop', uid: 'x', controller}],
  });
  test.each([
    [
      'Magnum',
      moved(inCluster({labels: {'cluster-uuid': 'c0ffee'}}), 'magnum-system'),
      'openstack coe cluster resize c0ffee 2 --nodegroup md-0 --nodes-to-remove 0f3a-77',
    ],
    ['Magnum', moved(withMetadata({annotations: HELM}), 'magnum-4711'), 'ignores --nodes-to-remove'],
    [
      'TanzuKubernetesCluster',
      inCluster(owners('run.tanzu.vmware.com/v1alpha3', 'TanzuKubernetesCluster')),
      'spec.topology.nodePools',
    ],
    ['Shoot', inCluster(owners('example.com/v1', 'Shoot', true)), 'from 3 to 2 in Shoot shop'],
    ['Shoot', withMetadata(owners('example.com/v1', 'Shoot', true)), 'from 3 to 2 in Shoot shop'],
    [
      'ClusterDeployment',
      also(
        withMetadata({...flux('helm'), managedFields: [managing('helm-controller')]}),
        foreign('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'shop', 'fleet', {
          metadata: owners('k0rdent.mirantis.com/v1beta1', 'ClusterDeployment'),
        }),
      ),
      'workersNumber',
    ],
    [
      'Hive',
      onOpenShift(['a', 'b', 'z'], {patch: {metadata: {labels: {'hive.openshift.io/machine-pool': 'worker'}}}}),
      'MachinePool "worker" by 1',
    ],
  ])('%s gets a change printed', (kind, build, change) => {
    expect(plan(build).replicas.owner).toMatchObject({kind, writable: false});
    expect(refusalCodes(removal(build, 'z'))).toEqual(['replicas-owned-elsewhere']);
    expect(changeToMake(removal(build, 'z', {noScale: true}).groups[0])).toContain(change);
  });
});

describe("Rancher's roles", () => {
  const cluster = (pools, quantities = {}) =>
    also(
      together(...Object.entries(pools).map(([name, [machines, ...roles]]) => rancherPool(name, machines, roles))),
      rancherCluster(
        Object.entries(pools).map(([name, [machines]]) => ({
          name,
          quantity: quantities[name] ?? machines.length,
          drainBeforeDelete: true,
        })),
      ),
    );
  const spread = {
    one: [['e1'], 'etcd', 'control-plane'],
    two: [['e2', 'e3'], 'etcd'],
    web: [['w1'], 'worker'],
    gpu: [['g1'], 'worker'],
  };

  test.each([
    ['e2', []],
    ['w1', []],
    ['e1', ['role-emptied']],
    ['e2 e3', ['etcd-members']],
    ['w1 g1', ['role-emptied']],
    ['e1 e2', ['etcd-members', 'role-emptied']],
  ])('removing %s', (names, expected) => {
    expect(refusalCodes(removal(cluster(spread), names, {allow: FINDING_CODES}))).toEqual(expected);
  });

  test('a lowered quantity in another pool counts as a member that is going', () => {
    const pools = {one: [['e1', 'e4'], 'etcd'], two: [['e2', 'e3'], 'etcd']};
    expect(refusalCodes(removal(cluster(pools, {one: 1}), 'e3'))).toEqual(['etcd-members', 'never-run']);
  });

  test('the member that is down can go, and a healthy one cannot', () => {
    const build = cluster({etcd: [['a', 'b', {name: 'down', conditions: {NodeHealthy: 'Unknown'}}], 'etcd']});
    expect(['down', 'a'].map((name) => refusalCodes(removal(build, name, {allow: ['never-run']})))).toEqual([
      [],
      ['quorum-lost'],
    ]);
  });

  test('explain gives no command for the only etcd Machine, and the overview of such a cluster raises no alarm', () => {
    const build = cluster({all: [['only'], 'etcd', 'control-plane', 'worker']});
    const result = plan(build);
    expect([findingOf(result, 'role-emptied').severity, result.replicas.command, elsewhere(result).fix]).toEqual([
      'error',
      null,
      null,
    ]);
    expect(() => checkGates(planGroups(snapshotFrom(build('v1beta2')), {}), {failOn: 'warning'})).not.toThrow();
  });
});

test.each([
  [{min: '0', max: '0'}, []],
  [{min: '2'}, []],
  [{min: '4', max: '3'}, []],
  [{min: 'x', max: '3'}, []],
  [{max: '5'}, ['autoscaled']],
  [{min: '3', max: '3'}, ['below-autoscaler-min', 'autoscaled']],
  [{max: '1'}, ['above-autoscaler-max', 'autoscaled']],
])('autoscaler bounds of %j', (bounds, expected) => {
  const annotations = Object.entries(bounds).map(([side, value]) => [
    `cluster.x-k8s.io/cluster-api-autoscaler-node-group-${side}-size`,
    value,
  ]);
  expect(codes(plan(withMetadata({annotations: Object.fromEntries(annotations)}), {replicas: 2}))).toEqual(expected);
});

describe("a HyperShift group's release", () => {
  const global = controllerDeployment('cluster-api-controller:v1.13.4');
  const own = merge(controllerDeployment('cluster-api-controller:v1.8.4', {name: 'cluster-api', namespace: 'fleet'}), {
    metadata: {labels: null},
  });
  test('is that of the controller in its own namespace, and never that of another', () => {
    expect(
      [[global, own], [global]].map((found) => plan(also(onHyperShift(), ...found), {release: null}).rules.version),
    ).toEqual(['v1.8.4', null]);
  });
});

test('marking an instance of an Azure pool is said to delete it', () => {
  expect(marking(machinePool(['a']), 'a').risks).toMatchObject([
    {message: expect.stringMatching(/deletes a marked instance .* at once, whether or not there is a surplus/)},
  ]);
});
