import {describe, expect, test} from '@jest/globals';
import {controllerDeployment, controlPlane, settled} from '../support/builders.js';
import {crd} from '../support/crds.js';
import {findingOf, plan} from '../support/planning.js';

const detect = (evidence, api = 'v1beta1', build = settled(['a', 'b'])) =>
  plan([...build(api), ...evidence], {release: null});
const image = (tag, options?) => controllerDeployment(`mirror.test:5000/capi/cluster-api-controller${tag}`, options);
const provider = (type, providerName, version) => ({
  apiVersion: 'clusterctl.cluster.x-k8s.io/v1alpha3',
  kind: 'Provider',
  metadata: {name: providerName},
  type,
  providerName,
  version,
});
const operator = (installedVersion) => ({
  apiVersion: 'operator.cluster.x-k8s.io/v1alpha2',
  kind: 'CoreProvider',
  metadata: {name: 'cluster-api'},
  spec: {version: 'v1.10.9'},
  status: {installedVersion},
});
const turtles = (spec, installedVersion) => ({
  apiVersion: 'turtles-capi.cattle.io/v1alpha1',
  kind: 'CAPIProvider',
  metadata: {name: 'x'},
  spec,
  status: {installedVersion},
});

describe('an exact release', () => {
  test.each([
    ['an image tag', [image(':v1.8.4')], 'deployment'],
    ['a tag with a digest', [image(':v1.8.4@sha256:abc')], 'deployment'],
    [
      'clusterctl, where the tag says nothing',
      [image(':latest'), provider('CoreProvider', 'cluster-api', 'v1.8.4')],
      'clusterctl',
    ],
    ["the operator's status, not its wish", [image('@sha256:abc'), operator('v1.8.4')], 'operator'],
    ['Turtles', [turtles({type: 'core'}, 'v1.8.4')], 'turtles'],
    [
      "clusterctl, where a vendor's tag cannot be right",
      [image(':v4.16.0'), provider('CoreProvider', 'cluster-api', 'v1.8.4')],
      'clusterctl',
    ],
    [
      'the Deployment that watches this namespace',
      [image(':v1.7.0', {args: ['--namespace=other']}), image(':v1.8.4', {args: ['--namespace', 'fleet']})],
      'deployment',
    ],
    [
      'the Deployment without a foreign watch filter',
      [image(':v1.7.0', {args: ['--watch-filter=x']}), image(':v1.8.4')],
      'deployment',
    ],
  ])('from %s', (_, evidence, source) => {
    expect(detect(evidence).rules).toEqual({version: 'v1.8.4', range: null, source});
  });

  test('the image outranks clusterctl, and the difference is mentioned', () => {
    const result = detect([provider('CoreProvider', 'cluster-api', 'v1.7.1'), image(':v1.8.4')]);
    expect(result.rules.version).toBe('v1.8.4');
    expect(findingOf(result, 'release-assumed').message).toContain('v1.7.1');
  });

  test("a control plane takes its own controller's release, not core's, the bootstrap provider's or RKE2's", () => {
    const others = [
      image(':v1.8.4'),
      provider('BootstrapProvider', 'kubeadm', 'v1.8.5'),
      turtles({type: 'controlPlane', name: 'rke2'}, 'v1.8.6'),
    ];
    expect(detect(others, 'v1beta1', controlPlane(['a'])).rules.version).toBeNull();
    expect(
      detect([...others, provider('ControlPlaneProvider', 'kubeadm', 'v1.7.2')], 'v1beta1', controlPlane(['a'])).rules
        .version,
    ).toBe('v1.7.2');
  });

  test.each(['v1.13.0-rc.0', 'v1.15.2', 'v1.12.40'])('%s is a guess, and says so', (tag) => {
    const result = detect([image(`:${tag}`)], 'v1beta2');
    expect([result.rules.version, findingOf(result, 'release-assumed')?.severity]).toEqual([
      tag.replace('-rc.0', ''),
      'info',
    ]);
  });
});

describe('a range', () => {
  const machines = (...versions) => [crd('cluster.x-k8s.io', 'Machine', versions)];
  test.each([
    ['v1alpha3 objects', [], 'v1alpha3', 'v0.3.0', 'v1.4.9'],
    ['v1beta1 objects with old-style conditions only', [], 'v1beta1', 'v1.0.0', 'v1.10.10'],
    ['objects converted down from v1beta2', [], 'converted', 'v1.11.0', 'v1.14.0'],
    ['v1beta2 objects', [], 'v1beta2', 'v1.11.0', 'v1.14.0'],
    ['a CRD whose newest version is v1alpha4', machines('v1alpha3', 'v1alpha4'), 'v1alpha4', 'v0.4.0', 'v0.4.8'],
    ['a CRD that has deprecated v1alpha3', machines('v1alpha3', 'v1alpha4', 'v1beta1'), 'v1beta1', 'v1.4.3', 'v1.4.9'],
    ['a CRD that still serves v1alpha4', machines('v1alpha4', 'v1beta1'), 'v1beta1', 'v1.5.0', 'v1.5.8'],
    ['two Deployments that differ', [image(':v1.8.4'), image(':v1.9.1')], 'v1beta1', 'v1.8.4', 'v1.9.1'],
    [
      'a Deployment in mid-roll',
      [image(':v1.13.4', {status: {replicas: 2, updatedReplicas: 1}})],
      'v1beta2',
      'v1.11.0',
      'v1.13.4',
    ],
  ])('from %s', (_, evidence, api, from, to) => {
    expect(detect(evidence, api).rules).toMatchObject({version: null, range: {from, to}});
  });

  test('from a minor release stated by the user', () => {
    expect(plan(settled(['a']), {release: 'v1.9'}).rules).toEqual({
      version: null,
      range: {from: 'v1.9.0', to: 'v1.9.11'},
      source: 'flag',
    });
  });
});

test('a stated release outranks everything, but a contradiction is mentioned', () => {
  const result = plan([...settled(['a'])('v1beta2'), image(':v1.13.4')], {release: 'v1.8.4'});
  expect([result.rules.version, findingOf(result, 'release-assumed')?.severity]).toEqual(['v1.8.4', 'info']);
});
