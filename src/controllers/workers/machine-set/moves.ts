/** In-place updates hand Machines from one MachineSet to another instead of deleting them. */
import {ANNOTATION} from '../../../model/keys.js';
import {hasAnnotation, type Machine} from '../../../model/objects.js';
import {countWhere} from '../../../util/collections.js';
import {listedIn} from '../../annotations.js';
import {MACHINE_SET, type MachineSet} from '../objects.js';
import type {WorkerRules} from '../rules.js';
import type {WorkerWorld} from '../world.js';
import type {Ranked} from './ranking.js';

/** The set that gets this one's surplus. */
export function moveTarget(set: MachineSet, rules: WorkerRules): string | undefined {
  return (rules.moves !== 'none' && set.annotations[ANNOTATION.moveTo]) || undefined;
}

/** Upstream: the checks at the start of `startMoveMachines`. */
export function isMoveRefused({snapshot, rules}: WorkerWorld, set: MachineSet): boolean {
  const name = moveTarget(set, rules);
  if (name === undefined) return false;
  const target = snapshot.get(MACHINE_SET, set.namespace, name);
  return !target || !listedIn(target, ANNOTATION.receiveFrom).includes(set.name);
}

/** Machines that have arrived but are not yet in the receiving set's count. Upstream: `syncReplicas`. */
export function countUnacknowledged(set: MachineSet, machines: readonly Machine[], rules: WorkerRules): number {
  if (rules.moves === 'none' || !set.annotations[ANNOTATION.receiveFrom]) return 0;
  const acknowledged = new Set(listedIn(set, ANNOTATION.acknowledgedMove));
  return countWhere(
    machines,
    (one) => hasAnnotation(one, ANNOTATION.pendingAcknowledgeMove) && !acknowledged.has(one.name),
  );
}

/** Upstream: `startMoveMachines`. */
export function spendSurplusOnMoves(
  ranking: readonly Ranked[],
  surplus: number,
  {rules, traitsOf}: WorkerWorld,
): Map<Machine, 'moved' | 'deleted'> {
  const outcomes = new Map<Machine, 'moved' | 'deleted'>();
  let quota = surplus;
  for (const {machine, tier} of ranking) {
    if (quota <= 0) break;
    const isLeaving = tier === 'deleting' || tier === 'remediation';
    const {isUpdating, isFlagged} = traitsOf(machine);
    const isUnready = isUpdating || machine.node === undefined;
    const settlesFirst = rules.moves === 'deleting-flagged' && (isLeaving || isFlagged);
    if (isUnready && !settlesFirst) continue;
    quota--;
    if (!isLeaving) outcomes.set(machine, settlesFirst ? 'deleted' : 'moved');
  }
  return outcomes;
}
