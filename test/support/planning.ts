import {allMachines} from '../../src/controllers/groups.js';
import {plainData} from '../../src/library/options.js';
import {Snapshot} from '../../src/model/snapshot.js';
import {findingDocuments, planListDocument} from '../../src/output/documents/plans.js';
import {refusedOn} from '../../src/output/suggestions.js';
import {planGroups} from '../../src/plan/explain.js';
import {parseTarget} from '../../src/plan/targets/parse.js';
import {snapshotOf} from '../../src/read/objects/snapshot-of.js';
import {parseVersion} from '../../src/util/version.js';
import {planMarks} from '../../src/write/mark/plan.js';
import {planRemove} from '../../src/write/remove/plan.js';
import {recheck} from '../../src/write/remove/second-look.js';
import {planReplace} from '../../src/write/replace/plan.js';
import {resumeStateOfNamed} from '../../src/write/replace/resume.js';
import {apiOf, NOW} from './builders.js';

export function snapshotFrom(objects, {now = NOW, namespace, release, capiCluster} = {}) {
  const found = JSON.parse(JSON.stringify(objects)).map((raw) => ({raw, file: 'dump'}));
  const origin = {isLive: false, description: 'dump', namespace, connection: []};
  return snapshotOf(found, {origin, now: Date.parse(now), releaseFlag: parseVersion(release ?? ''), capiCluster});
}

/** What `explain -o json` prints. */
export const explain = (snapshot, {flags = {}, ...request}) =>
  plainData(planListDocument(planGroups(snapshot, request), flags));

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

/** A WritePlan, with its findings as they are printed. */
function shown(plan, {flags = {}, allow, noScale, noSurge}) {
  const printed = (findings) =>
    findingDocuments(findings, refusedOn(plan.snapshot), {allow, 'no-scale': noScale, 'no-surge': noSurge, ...flags});
  return {...plan, refusals: printed(plan.refusals), risks: printed(plan.risks), findings: printed(plan.findings)};
}

/** For someone who may not delete Machines. */
export const BY_MARKS = {deletionRefusal: 'you may not delete Machines'};

/** What `remove NAMES` would do, with no server. */
export function removal(build, names, {release = 'v1.13.4', ...request} = {}) {
  const snapshot = snapshotFrom(build(apiOf(release)), {...request, release});
  const plan = planRemove(snapshot, machinesCalled(snapshot, names), {allow: [], noScale: false, ...request});
  const groups = plan.steps.at(-1).removals;
  const secondLookAt = (later) => {
    const seen = snapshotFrom(later(apiOf(release)), {release});
    return {refusals: findingDocuments(recheck(seen, groups[0]).refusals, refusedOn(seen), {})};
  };
  return {...shown(plan, request), groups, secondLookAt};
}

/** What `replace NAMES` would do, with no server. */
export function replacement(build, names, {release = 'v1.13.4', ...request} = {}) {
  const snapshot = snapshotFrom(build(apiOf(release)), {...request, release});
  const resumeState = resumeStateOfNamed(snapshot, machinesCalled(snapshot, names));
  return shown(planReplace(snapshot, resumeState, {allow: [], noSurge: false, ...request}), request);
}

/** What `mark NAMES` would do, with no server. */
export function marking(build, names, operation = 'mark') {
  const snapshot = snapshotFrom(build('v1beta2'), {release: 'v1.13.4'});
  const plan = planMarks(snapshot, machinesCalled(snapshot, names), {operation});
  return {...shown(plan, {}), edits: plan.steps[0].edits};
}

export const refusalCodes = ({refusals}) => refusals.map(({code}) => code).sort();
