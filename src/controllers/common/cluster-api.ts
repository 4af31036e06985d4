import {conditionOf} from '../../model/conditions.js';
import {ANNOTATION} from '../../model/keys.js';
import {hasAnnotation, isDeleting, MACHINE, type Machine} from '../../model/objects.js';
import type {Hold, MachineApi} from '../machine-api.js';

export const CLUSTER_API: MachineApi = {type: MACHINE, hasClusters: true, holdOf: holdInClusterApi};

function holdInClusterApi(machine: Machine, isRoutineHook: (key: string) => boolean): Hold | undefined {
  if (hasAnnotation(machine, ANNOTATION.paused))
    return {stage: 'pause', description: `the annotation ${ANNOTATION.paused}`};
  const hook = (prefix: string): Hold | undefined => {
    const key = Object.keys(machine.annotations).find((one) => one.startsWith(prefix) && !isRoutineHook(one));
    const owner = key && machine.annotations[key];
    return key === undefined ? undefined : {stage: 'hook', description: `the hook ${key}${owner ? ` (${owner})` : ''}`};
  };
  const waitsFor = (reason: string, oldCondition: string): boolean =>
    isDeleting(machine) &&
    (conditionOf(machine, 'newStyle', 'Deleting')?.reason === reason ||
      conditionOf(machine, 'oldStyle', oldCondition)?.status === 'False');

  // Without a Node there is no drain, and so no hook before it.
  const beforeDrain = machine.node === undefined ? undefined : hook(ANNOTATION.preDrainHook);
  if (beforeDrain) return beforeDrain;
  if (waitsFor('DrainingNode', 'DrainingSucceeded')) return {stage: 'drain', description: 'the drain of its Node'};
  if (waitsFor('WaitingForVolumeDetach', 'VolumeDetachSucceeded'))
    return {stage: 'volumes', description: 'volumes that are still attached'};
  return hook(ANNOTATION.preTerminateHook);
}
