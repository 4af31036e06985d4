import {expect, test} from '@jest/globals';
import fc from 'fast-check';
import {DIFF_FORMATS, diffView} from '../../src/output/diff-view.js';
import {styleFor} from '../../src/output/style.js';
import {UserError} from '../../src/util/errors.js';
import {parseGoYaml} from '../../src/util/yaml.js';
import {controlPlane, inTopology, merge, settled} from '../support/builders.js';
import {plannedChange} from '../support/changes.js';
import {Topology} from '../support/classes.js';
import {onEksAnywhere, onHyperShift, onRancher} from '../support/platforms.js';
import {editedAt, manifestsOf, onEveryPath, placesIn} from '../support/repository.js';

const SECRET = 'opensesame';
const FORMS = [SECRET, `https://bot:${SECRET}@host`, `v1.2.3-${SECRET}`, `${SECRET}.version`, `x]${SECRET}[`];
const isMap = (value) => typeof value === 'object' && !Array.isArray(value);
const PLANTINGS = {
  value: (_, secret) => secret,
  key: (value, secret) => (isMap(value) ? {...value, [secret]: {version: 'v1.2.3'}} : value),
  entry: (value, secret) =>
    Array.isArray(value) ? [...value, {name: secret, value: secret}] : {list: [{name: secret}]},
  lookAlike: (value, secret) => (isMap(value) ? {...value, auth: {version: secret, tokenRef: {name: secret}}} : value),
  label: (value, secret) =>
    isMap(value) ? merge(value, {metadata: {labels: {[secret]: secret}, annotations: {[secret]: secret}}}) : value,
};
/** Such a value is the name of an object, a group or a zone, which the output has to give. */
const NAME =
  /(Ref\.name|failureDomain|clusterName|(Pools|Configurations|Deployments|variables|patches)(\.\d+(\.name)?)?)$/;

function everythingPrinted(live, manifests, previous) {
  try {
    const list = plannedChange(live, manifests, {previous});
    const [style, formats] = [styleFor({isTTY: false}, {}), DIFF_FORMATS];
    return JSON.stringify(
      formats.map((format) => diffView(list, {format, hasHeaders: true, stdout: style, stderr: style})),
    );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return error.message + error.nextStep;
  }
}

const kubeadmConfigSpec = {
  files: [{path: '/x', content: 'y'}],
  users: [{name: 'admin', passwd: 'x'}],
  initConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: 'v', value: '1'}]}},
};
const classy = inTopology({class: 'worker', replicas: 1});

test.each([
  ['Flux', onEveryPath(), 0],
  ['kubeadm', controlPlane(['a'], {patch: {spec: {kubeadmConfigSpec}}})('v1beta2'), 0],
  [
    'a topology',
    settled(
      ['a'],
      merge(classy, {cluster: {spec: {topology: {variables: [{name: 'auth', value: {user: 'x'}}]}}}}),
    )('v1beta2'),
    0,
  ],
  [
    'a ClusterClass',
    new Topology().objects.toSorted((a, b) => Number(a.kind === 'ClusterClass') - Number(b.kind === 'ClusterClass')),
    -1,
  ],
  ['Rancher', onRancher()('v1beta2'), -1],
  ['HyperShift', onHyperShift()('v1beta2'), -1],
  ['EKS Anywhere', onEksAnywhere()('v1beta2'), -1],
])('a secret at any place in a manifest of %s is never printed', (_, live, from) => {
  const old = manifestsOf(live.slice(from));
  const places = old
    .flatMap((manifest, index) => placesIn(manifest).map((path) => [index, ...path]))
    .filter((place) => !NAME.test(place.join('.')));
  const plantings = fc.record({
    how: fc.constantFrom(...Object.keys(PLANTINGS)),
    secret: fc.constantFrom(...FORMS),
    isRemoved: fc.boolean(),
  });
  for (const [seed, place] of places.entries()) {
    const property = fc.property(plantings, ({how, secret, isRemoved}) => {
      const planted = editedAt(old, place, (value) => PLANTINGS[how](value, secret));
      expect(isRemoved ? everythingPrinted(live, old, planted) : everythingPrinted(live, planted, old)).not.toContain(
        SECRET,
      );
    });
    fc.assert(property, {seed, numRuns: 6, examples: [[{how: 'value', secret: SECRET, isRemoved: false}]]});
  }
});

test.each([
  '!%s^x',
  '!%s',
  '*%s',
  '!%s!x y',
  '!<%s',
  '"%s',
  '"\\q%s"',
  '[%s',
  '|%s',
  '%s: a: b',
  '&%s &b',
  '!!int %s',
  '@%s',
])('the YAML error for %s does not quote it', (form) => {
  const parse = () => parseGoYaml(`password: ${form.replace('%s', SECRET)}\n`);
  expect(parse).toThrow(/at line \d/);
  expect(parse).not.toThrow(SECRET);
});
