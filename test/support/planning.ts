import {allMachines} from '../../src/controllers/groups.js';
import {Inventory} from '../../src/model/inventory.js';
import {planMarks} from '../../src/operations/marks/mark-plan.js';
import {planRemoval} from '../../src/operations/removal/removal-plan.js';
import {recheck} from '../../src/operations/removal/second-look.js';
import {assignmentOfNamed} from '../../src/operations/replacement/errand.js';
import {planReplacement} from '../../src/operations/replacement/replacement-plan.js';
import {explain} from '../../src/plan/explain.js';
import {parseTarget} from '../../src/plan/targets/parse.js';
import {snapshotOf} from '../../src/snapshot/from-objects.js';
import {parseVersion} from '../../src/util/version.js';
import {apiOf, NOW} from './builders.js';

export function inventoryOf(objects, {now = NOW, namespace, flags = {}} = {}) {
  const found = JSON.parse(JSON.stringify(objects)).map((raw) => ({raw, file: 'dump'}));
  return new Inventory(snapshotOf(found, {isLive: false, description: 'dump', namespace, flags}, Date.parse(now)));
}

/** Plans in process. `release: null` leaves it to be detected, and the target defaults to the first group built. */
export function plan(build, {release = 'v1.13.4', api = apiOf(release ?? 'v1.13.4'), target, ...request} = {}) {
  const objects = typeof build === 'function' ? build(api) : build;
  const group = objects.find(({kind}) => /^(MachineDeployment|MachineSet|MachinePool|KubeadmControlPlane)$/.test(kind));
  return planIn(inventoryOf(objects, request), {
    ...request,
    release,
    target: target ?? `${group.kind}/${group.metadata.name}`,
  });
}

/** For objects that are decoded already. Without a release, it is detected. */
export function planIn(inventory, {release, target, ...request}) {
  return explain(inventory, {
    ...request,
    target: parseTarget([target]),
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

const machinesCalled = (inventory, names) =>
  names.split(' ').map((name) => allMachines(inventory).find((machine) => machine.name === name));

/** What `remove NAMES` would do, with no server. */
export function removal(build, names, {release = 'v1.13.4', ...request} = {}) {
  const inventory = inventoryOf(build(apiOf(release)), request);
  const terms = {allow: [], noScale: false, capiVersion: parseVersion(release), ...request};
  const plan = planRemoval(inventory, machinesCalled(inventory, names), terms);
  return {...plan, secondLookAt: (later) => recheck(inventoryOf(later(apiOf(release))), plan.groups[0])};
}

/** What `replace NAMES` would do, with no server. */
export function replacement(build, names, {release = 'v1.13.4', ...request} = {}) {
  const inventory = inventoryOf(build(apiOf(release)), request);
  const terms = {allow: [], noSurge: false, capiVersion: parseVersion(release), ...request};
  return planReplacement(inventory, assignmentOfNamed(inventory, machinesCalled(inventory, names)), terms);
}

/** What `mark NAMES` would do, with no server. */
export function marking(build, names, operation = 'mark') {
  const inventory = inventoryOf(build('v1beta2'));
  return planMarks(inventory, machinesCalled(inventory, names), {operation, capiVersion: parseVersion('v1.13.4')});
}

export const refusalCodes = ({refusals}) => refusals.map(({code}) => code).sort();
