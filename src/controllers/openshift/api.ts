/** kubectl's forced drain, with no pause, no timeout and no wait for volumes. Upstream: drain_controller.go, which was not run. */

import {conditionOf, hasAnnotation, isA, isDeleting, type Machine} from '../../model/objects.js';
import {suggestPatch} from '../../model/suggestions.js';
import {idOf} from '../../model/workload.js';
import {OPENSHIFT_HEALTH_CHECK} from '../health/objects.js';
import {type DeletionPath, type Hold, hookHold, type MachineApi} from '../machine/api.js';
import {OPENSHIFT_GROUP, OPENSHIFT_MACHINE, type OpenShiftMachine} from './objects.js';

const EXCLUDE_DRAIN = `${OPENSHIFT_GROUP}/exclude-node-draining`;

export const OPENSHIFT_API: MachineApi = {
  type: OPENSHIFT_MACHINE,
  healthCheck: OPENSHIFT_HEALTH_CHECK,
  otherKinds: [],
  hasClusters: false,
  holdOf: holdOnOpenShift,
  deletionPaths: () => [deletionPathOf],
  drainReads: ({namespace}) => [{type: OPENSHIFT_MACHINE, filter: {namespace}}],
  nodeAnnotations: (machine) => ({[`${OPENSHIFT_GROUP}/machine`]: idOf(machine)}),
  excludeDrain: EXCLUDE_DRAIN,
  hookRemoval: (machine, hook) => {
    const {preDrain, preTerminate} = hooksOf(machine);
    const path = `/spec/lifecycleHooks/${preDrain.includes(hook) ? `preDrain/${preDrain.indexOf(hook)}` : `preTerminate/${preTerminate.indexOf(hook)}`}`;
    return suggestPatch(machine, 'json', [
      {op: 'test', path: `${path}/name`, value: hook.name},
      {op: 'remove', path},
    ]);
  },
};

function hooksOf(machine: Machine): OpenShiftMachine['hooks'] {
  return isA(machine, OPENSHIFT_MACHINE) ? machine.hooks : {preDrain: [], preTerminate: []};
}

function deletionPathOf(machine: Machine): DeletionPath {
  const {preDrain, preTerminate} = hooksOf(machine);
  const excluded = hasAnnotation(machine, EXCLUDE_DRAIN) ? `it has the annotation ${EXCLUDE_DRAIN}` : undefined;
  const isDrained = conditionOf(machine, 'oldStyle', 'Drained')?.status === 'True';
  const whyNotDrained =
    machine.node === undefined ? 'it has no Node' : (excluded ?? (isDrained ? 'its drain is over' : undefined));
  return {
    rules: {isOwnDrain: false, canWait: false, sparesUnreachable: true},
    pause: undefined,
    preDrainHooks: whyNotDrained ? [] : preDrain,
    preTerminateHooks: preTerminate,
    whyNotDrained,
    waitsForVolumes: false,
    gaps: [],
  };
}

function holdOnOpenShift(machine: Machine): Hold | undefined {
  const {preDrainHooks, preTerminateHooks, whyNotDrained} = deletionPathOf(machine);
  const report = conditionOf(machine, 'oldStyle', 'Drained')?.message;
  const drain =
    isDeleting(machine) && !whyNotDrained
      ? ({stage: 'drain', description: 'the drain of its Node', report} as const)
      : undefined;
  const provider = isDeleting(machine)
    ? ({stage: 'infrastructure', description: 'the infrastructure provider'} as const)
    : undefined;
  return (
    hookHold('pre-drain-hook', preDrainHooks) ?? drain ?? hookHold('pre-terminate-hook', preTerminateHooks) ?? provider
  );
}
