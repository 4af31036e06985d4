import {holdOf, isOverdue, reportOf} from '../drain/holds.js';
import type {Forecast} from '../drain/types.js';
import {conditionOf} from '../model/objects.js';
import {isDeleting, type Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';

export interface MachineProgress {
  readonly name: string;
  readonly uid: string | null;
  readonly state: 'waiting' | 'deleting' | 'gone';
  readonly phase: string | null;
  readonly heldBy: string | null;
  /** The Pods, budgets or volumes concerned, where those are known. */
  readonly detail?: string;
  /** A normal deletion would be further by now. */
  readonly overdue?: true;
}

/** `drain` names what is in the way where the controller does not. */
export function progressOf(snapshot: Snapshot, old: Machine, drain?: Forecast): MachineProgress {
  const {name, uid} = old;
  const machine = snapshot.find(old);
  if (!machine) return {name, uid, state: 'gone', phase: null, heldBy: null};
  const phase = machine.phase ?? null;
  if (!isDeleting(machine)) return {name, uid, state: 'waiting', phase, heldBy: null};
  const hold = holdOf(snapshot, machine);
  if (!hold) return {name, uid, state: 'deleting', phase, heldBy: null};
  const isAtNode = hold.stage === 'drain' || hold.stage === 'volumes';
  const foreseen =
    drain?.blockers
      .filter(({pods}) => pods.length > 0)
      .slice(0, 2)
      .map(({message}) => message) ?? [];
  const report = conditionOf(machine, 'newStyle', 'Deleting') && isAtNode ? reportOf(hold) : undefined;
  const detail =
    report ??
    (isAtNode || hold.stage === 'unknown'
      ? foreseen.length > 0
        ? `The forecast was: ${foreseen.join(' ')}`
        : reportOf(hold)
      : undefined);
  const overdue = isOverdue(machine, hold, snapshot.now);
  return {
    name,
    uid,
    state: 'deleting',
    phase,
    heldBy: hold.stage === 'unknown' ? null : hold.description,
    ...(detail ? {detail} : {}),
    ...(overdue ? {overdue} : {}),
  };
}
