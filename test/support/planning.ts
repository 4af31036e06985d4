import {snapshotOf} from '../../src/files/read-dump.js';
import {Inventory} from '../../src/model/inventory.js';
import {parseTarget} from '../../src/model/target.js';
import {parseVersion} from '../../src/model/version.js';
import {explain} from '../../src/plan/explain.js';
import {apiOf, NOW} from './builders.js';

export function inventoryOf(objects, {now = NOW, namespace} = {}) {
  const found = JSON.parse(JSON.stringify(objects)).map((raw) => ({raw, file: 'dump'}));
  return new Inventory(snapshotOf(found, {paths: ['dump'], namespace, now: Date.parse(now)}));
}

/** Plans in process. `release: null` leaves it to be detected, and the target defaults to the first group built. */
export function plan(build, {release = 'v1.13.4', api = apiOf(release ?? 'v1.13.4'), target, ...question} = {}) {
  const objects = typeof build === 'function' ? build(api) : build;
  const group = objects.find(({kind}) => /^(MachineDeployment|MachineSet|MachinePool|KubeadmControlPlane)$/.test(kind));
  return explain(inventoryOf(objects, question), {
    ...question,
    target: parseTarget([target ?? `${group.kind}/${group.metadata.name}`]),
    capiVersion: release ? parseVersion(release) : undefined,
  }).items[0];
}

export const ranking = ({machines}) => machines.map(({name}) => name);
export const named = ({machines}, fate) =>
  machines
    .filter((machine) => machine.fate === fate)
    .map(({name}) => name)
    .sort();
export const fates = ({machines}) => Object.fromEntries(machines.map(({name, fate}) => [name, fate]));
export const codes = ({findings}) => findings.map(({code}) => code);
export const findingOf = ({findings}, code) => findings.find((finding) => finding.code === code);
