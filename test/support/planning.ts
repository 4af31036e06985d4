import {allMachines} from '../../src/controllers/groups.js';
import {Snapshot} from '../../src/model/snapshot.js';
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

export function snapshotFrom(objects, {now = NOW, namespace, flags = {}, release, capiCluster} = {}) {
  const found = JSON.parse(JSON.stringify(objects)).map((raw) => ({raw, file: 'dump'}));
  const origin = {isLive: false, description: 'dump', namespace, flags};
  return snapshotOf(found, {origin, now: Date.parse(now), releaseFlag: parseVersion(release ?? ''), capiCluster});
}

/** Plans in process. `release: null` leaves it to be detected, and the target defaults to the first group built. */
export function plan(build, {release = 'v1.13.4', api = apiOf(release ?? 'v1.13.4'), target, ...request} = {}) {
  const objects = typeof build === 'function' ? build(api) : build;
  const group = objects.find(({kind}) => /^(MachineDeployment|MachineSet|MachinePool|KubeadmControlPlane)$/.test(kind));
  return planIn(snapshotFrom(objects, request), {
    ...request,
    release,
    target: target ?? `${group.kind}/${group.metadata.name}`,
  });
}

/** For objects that are decoded already. Without a release, it is detected. */
export function planIn(snapshot, {release, target, ...request}) {
  return explain(under(snapshot, release), {...request, target: parseTarget([target])}).items[0];
}

/** The same objects, as if the user had stated this release. */
export const under = (snapshot, release) => new Snapshot({...snapshot, releaseFlag: parseVersion(release ?? '')});

export const ranking = ({machines}) => machines.map(({name}) => name);
export const named = ({machines}, fate) =>
  machines
    .filter((machine) => machine.fate === fate)
    .map(({name}) => name)
    .sort();
export const fates = ({machines}) => Object.fromEntries(machines.map(({name, fate}) => [name, fate]));
export const codes = ({findings}) => findings.map(({code}) => code);
export const findingOf = ({findings}, code) => findings.find((finding) => finding.code === code);

const machinesCalled = (snapshot, names) =>
  names.split(' ').map((name) => allMachines(snapshot).find((machine) => machine.name === name));

/** What `remove NAMES` would do, with no server. */
export function removal(build, names, {release = 'v1.13.4', ...request} = {}) {
  const snapshot = snapshotFrom(build(apiOf(release)), {...request, release});
  const terms = {allow: [], noScale: false, ...request};
  const plan = planRemoval(snapshot, machinesCalled(snapshot, names), terms);
  return {...plan, secondLookAt: (later) => recheck(snapshotFrom(later(apiOf(release)), {release}), plan.groups[0])};
}

/** What `replace NAMES` would do, with no server. */
export function replacement(build, names, {release = 'v1.13.4', ...request} = {}) {
  const snapshot = snapshotFrom(build(apiOf(release)), {...request, release});
  const terms = {allow: [], noSurge: false, ...request};
  return planReplacement(snapshot, assignmentOfNamed(snapshot, machinesCalled(snapshot, names)), terms);
}

/** What `mark NAMES` would do, with no server. */
export function marking(build, names, operation = 'mark') {
  const snapshot = snapshotFrom(build('v1beta2'), {release: 'v1.13.4'});
  return planMarks(snapshot, machinesCalled(snapshot, names), {operation});
}

export const refusalCodes = ({refusals}) => refusals.map(({code}) => code).sort();
