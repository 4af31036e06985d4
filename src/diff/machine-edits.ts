/** Judges the objects that point at Machines or groups, and to which no path from a group leads: Machines, their hosts, health checks and scalers. */

import * as v from 'valibot';
import {allGroups, allMachines, groupOf, machinesOf} from '../controllers/groups.js';
import {machineApis} from '../controllers/registry.js';
import {tracedOf} from '../model/applying.js';
import {labelSelector} from '../model/decode/metadata.js';
import {isOfClusterApi, isSameKind} from '../model/kinds.js';
import {
  describeEdited,
  type Edit,
  type Effect,
  effectsByRules,
  effectsOfDependency,
  type FieldRules,
  fieldsOf,
  keyOf,
  unknownEffect,
} from '../model/manifest-change.js';
import {type Group, isMachine, type Machine, type Reference, uidsOf} from '../model/objects.js';
import {referencesIn} from '../model/references.js';
import {selects} from '../model/selector.js';
import {append, groupBy} from '../util/collections.js';
import {containsAll, textAt, valueAt} from '../util/json.js';
import {Change} from './change.js';
import {Survey} from './effects.js';
import {isMachineKind, isUnchanged, type Submission} from './submissions.js';

/** The kinds of hosts, with the kind of infrastructure machine that takes one, and where a host names that. */
const HOSTS = [
  {apiGroup: 'metal3.io', kind: 'BareMetalHost', user: 'Metal3Machine', path: ['spec', 'consumerRef', 'name']},
  {
    apiGroup: 'tinkerbell.org',
    kind: 'Hardware',
    user: 'TinkerbellMachine',
    path: ['metadata', 'labels', 'v1alpha1.tinkerbell.org/ownerName'],
  },
];

export interface MachineEdits {
  readonly byGroup: ReadonlyMap<Group, readonly Effect[]>;
  /** The Machines whose marks or other metadata change, as they would be. */
  readonly edited: readonly Machine[];
}

export function machineEdits(survey: Survey): MachineEdits {
  const {change} = survey;
  const {snapshot} = change;
  const byGroup = new Map<Group, Effect[]>();
  const edited: Machine[] = [];
  for (const submission of change.submissions.filter((one) => !survey.reached.has(keyOf(one)))) {
    const watched = watchedBy(submission, change);
    const edit = watched && change.editOf(submission);
    if (!watched || !edit) continue;
    survey.reached.add(keyOf(edit));
    const decoded = isMachineKind(edit) && edit.differences.length > 0 ? survey.decode(edit) : undefined;
    if (decoded && isMachine(decoded)) edited.push(decoded);
    const uids = uidsOf(watched.machines);
    const effects = (watched.isCheck ? checkEffects(edit) : effectsOn(edit, watched)).map((effect) =>
      effect.type === 'unknown' ? {...effect, spares: ({uid}: Machine) => !uids.has(uid)} : effect,
    );
    for (const group of new Set(watched.machines.flatMap((machine) => groupOf(snapshot, machine) ?? [])))
      for (const effect of effects) append(byGroup, group, effect);
  }
  return {byGroup, edited};
}

interface Watched {
  readonly machines: readonly Machine[];
  /** It acts on them for as long as it exists, so removing it is harmless and adding it is not. */
  readonly isWatcher?: boolean;
  readonly isCheck?: boolean;
}

const CHECK_RULES: FieldRules = [
  [
    'nothing',
    'metadata',
    ...fieldsOf(
      'spec',
      'clusterName selector nodeStartupTimeout unhealthyConditions unhealthyMachineConditions maxUnhealthy unhealthyRange remediationTemplate',
    ),
  ],
  [
    'nothing',
    ...fieldsOf('spec.checks', 'nodeStartupTimeoutSeconds unhealthyNodeConditions unhealthyMachineConditions'),
  ],
  [
    'nothing',
    ...fieldsOf('spec.remediation', 'triggerIf.unhealthyLessThanOrEqualTo triggerIf.unhealthyInRange templateRef'),
  ],
];

/** What the check then takes is for the plan to say. */
function checkEffects(edit: Edit): Effect[] {
  if (isUnchanged(edit) || (edit.before && edit.after && edit.differences.length === 0)) return [];
  return [{edit, type: 'health-check', id: edit, raw: edit.after}, ...effectsByRules(edit, CHECK_RULES)];
}

function effectsOn(edit: Edit, {isWatcher}: Watched): Effect[] {
  if (isUnchanged(edit) || (isWatcher && !edit.after)) return [];
  if (!edit.before && !edit.isUnseen) return [unknownEffect(edit, `${describeEdited(edit)} is new.`)];
  // A mark can come through Git too, and decides a scale-down that is waiting.
  return effectsOfDependency(edit, isMachineKind(edit) ? [['nothing', 'metadata']] : []);
}

/** Undefined for an object that points at nothing. */
function watchedBy(submission: Submission, change: Change): Watched | undefined {
  const {snapshot} = change;
  const {namespace, name} = submission;
  const written = [submission.manifest, submission.previous].filter((raw) => raw !== undefined);
  const inNamespace = (): readonly Machine[] =>
    snapshot.memo(watchedBy, () => groupBy(allMachines(snapshot), (one) => one.namespace)).get(namespace) ?? [];
  const some = (machines: readonly Machine[], isWatcher = false): Watched | undefined =>
    machines.length > 0 ? {machines, isWatcher} : undefined;

  if (isMachineKind(submission)) {
    const machine = snapshot.get<Machine>(submission, namespace, name);
    if (machine) return {machines: [machine]};
    // A set or a control plane that adopts a new Machine has one too many.
    const {labels} = tracedOf(submission, submission.manifest);
    const isSibling = (other: Machine): boolean => Object.keys(labels).length > 1 && containsAll(other.labels, labels);
    return submission.manifest && some(inNamespace().filter(isSibling));
  }
  if (machineApis().some(({healthCheck}) => isSameKind(healthCheck, submission))) {
    const specs = [...written, change.before(submission)].flatMap((raw) => (raw ? [raw.spec] : []));
    const machines = inNamespace().filter((machine) => specs.some((spec) => isChecked(machine, spec)));
    return machines.length > 0 ? {machines, isCheck: true} : undefined;
  }

  const host = HOSTS.find((one) => isSameKind(one, submission));
  if (host) {
    const live = change.present.get(submission, submission.version);
    const mayUse = ({infrastructureRef: user}: Machine): boolean =>
      user?.kind === host.user &&
      (live ? user.name === textAt(live, ...host.path) : change.present.isUnseen(submission));
    return some(allMachines(snapshot).filter(mayUse));
  }
  const scaled = written.flatMap((raw) => referencesIn(valueAt(raw, 'spec', 'scaleTargetRef')));
  if (scaled.length > 0) {
    const groups = allGroups(snapshot).filter(
      (group) =>
        group.namespace === namespace && scaled.some((one) => one.kind === group.type.kind && one.name === group.name),
    );
    return some(
      groups.flatMap((group) => machinesOf(snapshot, group)),
      true,
    );
  }
  const isOwn = (reference: Reference | undefined): boolean =>
    reference?.name === name && isSameKind(reference, submission);
  const isPerMachine = isOfClusterApi(submission) && /(Machine|Config)$/.test(submission.kind);
  return isPerMachine
    ? some(inNamespace().filter(({infrastructureRef, configRef}) => isOwn(infrastructureRef) || isOwn(configRef)))
    : undefined;
}

/** A selector that cannot be read is taken to match. */
function isChecked(machine: Machine, spec: unknown): boolean {
  const selector = v.safeParse(labelSelector, valueAt(spec, 'selector'));
  return (
    [undefined, machine.clusterName].includes(textAt(spec, 'clusterName')) &&
    (!selector.success || selects(selector.output, machine.labels))
  );
}
