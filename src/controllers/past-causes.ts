/** Why a Machine went. Cluster API records no reason, so this weighs what it does leave behind. */

import type {MachineEvent} from '../model/events.js';
import {isHeld} from '../model/hold-note.js';
import {ANNOTATION} from '../model/keys.js';
import {targetName} from '../model/kinds.js';
import {conditionOf, controllingReference, isGroup, type Machine} from '../model/objects.js';
import {Snapshot} from '../model/snapshot.js';
import {groupOf, machinesOf} from './groups.js';
import {controllerOf} from './registry.js';
import {deploymentOfSet, setsOfDeployment} from './workers/membership.js';
import {MACHINE_SET} from './workers/objects.js';

export interface PastCause {
  readonly code: 'health-check' | 'scale-down' | 'rollout' | 'direct-delete' | 'group-deleted';
  readonly isSure: boolean;
  /** A clause. */
  readonly evidence: string;
}

const cause = (code: PastCause['code'], isSure: boolean, evidence: string): PastCause => ({code, isSure, evidence});

/** A set sends its Event only for a surplus. A scale-down during a rollout looks like the rollout. */
function ofSurplus(
  snapshot: Snapshot,
  namespace: string,
  name: string,
  evidence: string,
  isProven: boolean,
): PastCause {
  const set = snapshot.get(MACHINE_SET, namespace, name);
  const deployment = set && deploymentOfSet(snapshot, set);
  const isOld =
    !set ||
    (deployment !== undefined && deployment.annotations[ANNOTATION.revision] !== set.annotations[ANNOTATION.revision]);
  if (isOld) return cause('rollout', false, `${evidence}, and is ${set ? 'an old one' : 'gone'}`);
  const isAlone = deployment
    ? setsOfDeployment(snapshot, deployment).every((one) => one === set || one.statusReplicas === 0)
    : !controllingReference(set);
  return cause('scale-down', isProven && isAlone, evidence);
}

function ofDeletionEvent(snapshot: Snapshot, events: readonly MachineEvent[]): PastCause | undefined {
  if (events.some(({reason}) => reason === 'MachineDeleted'))
    return cause('health-check', true, 'a health check reported deleting it');
  const {namespace = '', set} = events.find((event) => event.set) ?? {};
  return set ? ofSurplus(snapshot, namespace, set, `MachineSet ${set} reported deleting it`, true) : undefined;
}

function isRemediated(machine: Machine): boolean {
  const old = conditionOf(machine, 'oldStyle', 'OwnerRemediated');
  return (
    conditionOf(machine, 'newStyle', 'OwnerRemediated')?.reason === 'MachineDeleting' ||
    old?.status === 'True' ||
    old?.reason === 'RemediationInProgress'
  );
}

/** For a Machine that is still being deleted, with its own Events. Undefined if its owner was not read. */
export function causeOfDeleting(
  snapshot: Snapshot,
  machine: Machine,
  events: readonly MachineEvent[],
): PastCause | undefined {
  const {namespace, deletedAt = 0} = machine;
  const reported = ofDeletionEvent(
    snapshot,
    events.filter(({lastAt}) => lastAt >= (machine.createdAt ?? 0)),
  );
  if (reported) return reported;
  if (isRemediated(machine)) return cause('health-check', true, 'its owner reports remediating it');
  if (isHeld(machine)) return cause('direct-delete', true, 'this plugin deleted it');
  const reference = controllingReference(machine);
  const owner = reference && snapshot.get(reference, namespace, reference.name);
  const group = groupOf(snapshot, machine);
  const first = [snapshot.clusterOf(machine), group, owner].find((one) => (one?.deletedAt ?? Infinity) <= deletedAt);
  if (first) return cause('group-deleted', true, `${targetName(first)} was deleted`);
  if (reference && !owner && !group) {
    const isGone = snapshot.isKnownMissing(reference, namespace, reference.name);
    return isGone || snapshot.all(reference).length > 0
      ? cause('group-deleted', isGone, `its ${reference.kind} is gone`)
      : undefined;
  }
  if (isGroup(owner)) {
    const hasSurplus = machinesOf(snapshot, owner).length > owner.replicas;
    const surplus = `${targetName(owner)} has more Machines than its count`;
    const isOutdated =
      conditionOf(machine, 'newStyle', 'UpToDate')?.status === 'False' || machine.version !== owner.version;
    if (controllerOf(owner).role === 'control-plane' && isOutdated) return cause('rollout', false, 'it is outdated');
    if (hasSurplus)
      return owner.type === MACHINE_SET
        ? ofSurplus(snapshot, namespace, owner.name, surplus, false)
        : cause('scale-down', false, surplus);
  }
  return cause(
    'direct-delete',
    false,
    'nothing shows that its group did it, so a person or another controller may have',
  );
}

/** A Machine that is deleted for any reason loses its Node, and may fail its check only then. */
export function causeOfGone(snapshot: Snapshot, events: readonly MachineEvent[]): PastCause | undefined {
  const firstOf = (reason: MachineEvent['reason']): number =>
    Math.min(...events.filter((one) => one.reason === reason).map(({firstAt}) => firstAt));
  const marked = firstOf('MachineMarkedUnhealthy');
  const failedFirst = marked < Infinity && marked <= firstOf('SuccessfulDrainNode');
  return (
    ofDeletionEvent(snapshot, events) ??
    (failedFirst ? cause('health-check', false, 'it was marked as unhealthy before its drain') : undefined)
  );
}
