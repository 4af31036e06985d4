import {type Finding, finding} from '../../../model/findings.js';
import type {Machine} from '../../../model/objects.js';
import {listed} from '../../../util/words.js';
import {pauseOf} from '../pause.js';
import type {Entry} from '../prediction.js';
import type {MachineDeployment} from './objects.js';
import type {WorkerWorld} from './world.js';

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
