import {ANNOTATION} from '../../model/keys.js';
import {conditionOf, hasAnnotation, isDeleting, type Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {type DeletionContext, type Hold, hookHold, type Stage} from './api.js';
import type {Hook} from './hook.js';

export function hooksOn({annotations}: Machine, prefix: string, isWanted: (key: string) => boolean): Hook[] {
  return Object.keys(annotations)
    .filter((key) => key.startsWith(prefix) && isWanted(key))
    .map((name) => ({name, owner: annotations[name] || undefined}));
}

export function deletionPause(machine: Machine, snapshot: Snapshot): string | undefined {
  if (hasAnnotation(machine, ANNOTATION.paused)) return `the annotation ${ANNOTATION.paused}`;
  return snapshot.clusterOf(machine)?.isPaused ? `the pause of Cluster ${machine.clusterName}` : undefined;
}

/** When a phase's timeout runs out, if it has one and has begun. Before v1.9 only a condition tells when that was. */
export function deadlineOf(machine: Machine, phase: 'drain' | 'volumes'): number | undefined {
  const {drainTimeout, drainStartedAt, volumeTimeout, volumeWaitStartedAt} = machine.deletion;
  const [timeout, start] = phase === 'drain' ? [drainTimeout, drainStartedAt] : [volumeTimeout, volumeWaitStartedAt];
  const startedAt = start ?? conditionOf(machine, 'oldStyle', OLD_CONDITIONS[phase])?.since;
  return timeout === undefined || startedAt === undefined ? undefined : startedAt + timeout;
}

const OLD_CONDITIONS = {drain: 'DrainingSucceeded', volumes: 'VolumeDetachSucceeded'} as const;

const STAGES_BY_REASON = new Map<string | undefined, Stage>([
  ['DrainingNode', 'drain'],
  ['WaitingForVolumeDetach', 'volumes'],
  ['WaitingForPreTerminateHook', 'etcd'],
  ['WaitingForInfrastructureDeletion', 'infrastructure'],
  ['WaitingForBootstrapDeletion', 'bootstrap'],
  ['DeletingNode', 'node'],
  ['InternalError', 'error'],
]);

/** As far as its conditions tell. A wait for a pre-terminate hook is given as `etcd`, whichever hook it is. */
export function reportedStage(machine: Machine, now: number): Stage | undefined {
  if (!isDeleting(machine)) return undefined;
  const reason = conditionOf(machine, 'newStyle', 'Deleting')?.reason;
  // The old conditions stay False after a timeout.
  if (STAGES_BY_REASON.has(reason)) return STAGES_BY_REASON.get(reason);
  const isFalse = (type: string): boolean => conditionOf(machine, 'oldStyle', type)?.status === 'False';
  const waiting = (['drain', 'volumes'] as const).find(
    (phase) => isFalse(OLD_CONDITIONS[phase]) && (deadlineOf(machine, phase) ?? Infinity) > now,
  );
  if (waiting) return waiting;
  if (isFalse('PreTerminateDeleteHookSucceeded')) return 'etcd';
  return conditionOf(machine, 'oldStyle', 'InfrastructureReady')?.reason === 'Deleting' ? 'infrastructure' : undefined;
}

/** Upstream: `reconcileDelete` in machine_controller.go. */
export function holdInClusterApi(machine: Machine, {snapshot, isEtcdHook}: DeletionContext): Hold | undefined {
  const pause = deletionPause(machine, snapshot);
  if (pause) return {stage: 'pause', description: pause};
  const stage = reportedStage(machine, snapshot.now);
  const report =
    stage &&
    (
      conditionOf(machine, 'newStyle', 'Deleting') ??
      conditionOf(machine, 'oldStyle', OLD_CONDITIONS[stage === 'volumes' ? stage : 'drain'])
    )?.message;
  // Without a Node there is no drain, and so no hook before it.
  const beforeDrain =
    !stage &&
    machine.node !== undefined &&
    hookHold(
      'pre-drain-hook',
      hooksOn(machine, ANNOTATION.preDrainHook, () => true),
    );
  if (beforeDrain) return beforeDrain;
  if (stage === 'drain')
    return {stage, description: 'the drain of its Node', report, endsAt: deadlineOf(machine, stage)};
  if (stage === 'volumes')
    return {stage, description: 'volumes that are still attached', report, endsAt: deadlineOf(machine, stage)};
  const beforeTermination = hookHold(
    'pre-terminate-hook',
    hooksOn(machine, ANNOTATION.preTerminateHook, (key) => !isEtcdHook(key)),
  );
  if (beforeTermination && (!stage || stage === 'etcd')) return beforeTermination;
  const etcdHooks = hooksOn(machine, ANNOTATION.preTerminateHook, isEtcdHook);
  if (stage === 'etcd' && etcdHooks.length > 0)
    return {stage, description: 'the removal of its etcd member', hooks: etcdHooks, report};
  return isDeleting(machine) ? {...laterHold(machine, stage), report} : undefined;
}

function laterHold({deletion: {nodeTimeout = 10_000}, deletedAt = 0}: Machine, stage: Stage | undefined): Hold {
  if (stage === 'infrastructure') return {stage, description: 'the infrastructure provider'};
  if (stage === 'bootstrap') return {stage, description: 'the bootstrap provider'};
  if (stage === 'error') return {stage, description: 'an error in the Machine controller'};
  if (stage === 'node')
    return {
      stage,
      description: 'the removal of its Node',
      endsAt: nodeTimeout > 0 ? deletedAt + nodeTimeout : undefined,
    };
  return {stage: 'unknown', description: 'something that the Machine does not report'};
}
