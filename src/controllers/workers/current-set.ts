import {type Finding, finding} from '../../model/findings.js';
import {LABEL} from '../../model/keys.js';
import type {Machine} from '../../model/objects.js';
import {areEquivalent, isJsonObject, valueAt, without} from '../../util/json.js';
import {listed} from '../../util/words.js';
import {pauseOf} from '../annotations.js';
import type {Entry} from '../prediction.js';
import {setsOfDeployment} from './membership.js';
import type {MachineDeployment, MachineSet, Templated} from './objects.js';
import type {WorkerRules} from './rules.js';
import type {WorkerWorld} from './world.js';

/** The part of a Machine template whose change starts a rollout. Upstream: `MachineTemplateUpToDate`. */
const COMPARED: Readonly<Record<WorkerRules['templateComparison'], (object: Templated) => unknown>> = {
  whole: ({templateSpec, templateMetadata: {labels, annotations}}) => ({
    templateSpec,
    // Wrapped, because here an empty value differs from an absent one.
    metadata: [without(labels, LABEL.templateHash), annotations].map((map) => Object.entries(map).map(String).sort()),
  }),
  spec: ({templateSpec}) =>
    without(templateSpec, 'nodeDrainTimeout', 'nodeDeletionTimeout', 'nodeVolumeDetachTimeout', 'deletion'),
  identity: ({templateSpec: spec}) => [
    spec.version,
    spec.failureDomain,
    valueAt(spec.bootstrap, 'dataSecretName'),
    ...partsOf(valueAt(spec.bootstrap, 'configRef')),
    ...partsOf(spec.infrastructureRef),
  ],
};

function partsOf(reference: unknown): unknown[] {
  const {group, kind, name} = isJsonObject(reference) ? reference : {};
  return [group, kind, name];
}

export function hasSameTemplate({templateComparison}: WorkerRules, a: Templated, b: Templated): boolean {
  const compared = COMPARED[templateComparison];
  return areEquivalent(compared(a), compared(b));
}

/** Whether a set could be the current one. The revision annotation plays no part. Upstream: `FindNewAndOldMachineSets`. */
export function qualifiesAsCurrent(
  {rules, snapshot}: WorkerWorld,
  deployment: MachineDeployment,
  set: MachineSet,
): boolean {
  if (!hasSameTemplate(rules, deployment, set)) return false;
  const {rolloutAfter} = deployment;
  if (rolloutAfter === undefined || rolloutAfter > snapshot.now) return true;
  const createdAt = set.createdAt ?? 0;
  return {all: true, 'at-or-after': createdAt >= rolloutAfter, after: createdAt > rolloutAfter}[
    rules.rolloutAfterKeeps
  ];
}

/** The sort is stable, so equal sizes keep their creation order. */
export function inOrder<Set extends {readonly spec: number}>(
  sets: readonly Set[],
  order: 'creation' | 'size',
): readonly Set[] {
  return order === 'size' ? sets.toSorted((a, b) => b.spec - a.spec) : sets;
}

export function currentSetOf(world: WorkerWorld, deployment: MachineDeployment): MachineSet | undefined {
  const candidates = setsOfDeployment(world.snapshot, deployment)
    .filter((set) => qualifiesAsCurrent(world, deployment, set))
    .map((set) => ({set, spec: set.replicas}));
  return inOrder(candidates, world.rules.currentSetOrder)[0]?.set;
}

export function isRollingOut({snapshot, isResumed}: WorkerWorld, deployment: MachineDeployment): boolean {
  return (
    deployment.strategy === 'RollingUpdate' &&
    !deployment.isRolloutPaused &&
    (isResumed || !pauseOf(snapshot, deployment))
  );
}

/** Of the entries of old MachineSets. Under OnDelete, nothing replaces their Machines. */
export function outdatedAmong({strategy}: MachineDeployment, oldEntries: readonly Entry[]): Machine[] {
  return strategy === 'RollingUpdate' ? oldEntries.map(({machine}) => machine) : [];
}

export function rolloutFindings(deployment: MachineDeployment, oldEntries: readonly Entry[]): Finding[] {
  const machines = outdatedAmong(deployment, oldEntries);
  if (machines.length === 0) return [];
  const sets = [...new Set(oldEntries.flatMap(({machineSet}) => machineSet ?? []))];
  const state = deployment.isRolloutPaused
    ? 'A rollout is paused halfway. When it resumes, every'
    : 'A rollout is under way. Every';
  const message = `${state} Machine of ${listed(sets)} goes, marked or not. A mark moves a Machine ahead only of the others in its own MachineSet.`;
  return [finding('warning', 'rollout-in-progress', message, {machines})];
}
