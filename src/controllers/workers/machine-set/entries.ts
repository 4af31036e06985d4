import type {Fate, Reason} from '../../../model/fates.js';
import {nodeTrouble} from '../../../model/health.js';
import {describeMarkOn, effectiveMark} from '../../../model/mark-details.js';
import {isDeleting} from '../../../model/objects.js';
import {counted} from '../../../util/words.js';
import {ALREADY_DELETING, type Entry} from '../../prediction.js';
import type {UnhealthySign} from '../rules.js';
import type {WorkerWorld} from '../world.js';
import {moveTarget} from './moves.js';
import type {MachineSetRun, Placing} from './reconcile.js';

const SIGN_WORDS: Readonly<Record<UnhealthySign, string>> = {
  'no-node': 'has no Node yet',
  failure: 'its provider reports a failure',
  'node-unhealthy': 'NodeHealthy is False',
  'node-unknown': 'NodeHealthy is Unknown',
  'health-check-failed': 'failed its health check',
};

export interface SetRole {
  /** A rollout under way will replace whatever this step leaves. */
  readonly isBeingReplaced: boolean;
  /** The set's surplus may be updated in place instead of deleted. */
  readonly mayBeUpdatedInPlace?: boolean;
  /** Its group has a surplus while an in-place update moves Machines between the sets. */
  readonly shrinksAmidMoves?: boolean;
  /** Added to the explanation of a Machine that stays. */
  readonly whyKept?: string | undefined;
}

/** One set's Machines, in the controller's order. */
export function entriesOf(world: WorkerWorld, run: MachineSetRun, role: SetRole): Entry[] {
  return run.placings().map((placing) => {
    const {machine} = placing;
    const mark = world.traitsOf(machine).isMarked ? effectiveMark(machine, world.rules) : null;
    const fate = fateOf(placing, role, run);
    const [reason, standing] = standingOf(world, run, placing, mark);
    const remark = fate === 'keep' ? (run.isPaused ? 'paused' : role.whyKept) : remarkOn(fate, placing);
    return {
      machine,
      machineSet: run.set.name,
      mark,
      fate,
      reason,
      standing,
      remark,
    };
  });
}

function remarkOn(fate: Fate, {earliest, latest}: Placing): string | undefined {
  if (fate === 'later') return 'the rollout will replace it';
  return fate === 'maybe' && latest > earliest ? `ties with ${counted(latest - earliest, 'other')}` : undefined;
}

function fateOf({machine, outcome, isSelected}: Placing, role: SetRole, run: MachineSetRun): Fate {
  if (isDeleting(machine)) return 'deleting';
  if (outcome === 'deleted') return role.mayBeUpdatedInPlace && isSelected ? 'maybe' : 'delete';
  if (outcome === 'maybe-deleted' || role.shrinksAmidMoves) return 'maybe';
  return outcome === 'kept' && role.isBeingReplaced && !run.isPaused ? 'later' : 'keep';
}

function standingOf(world: WorkerWorld, run: MachineSetRun, placing: Placing, mark: Entry['mark']): [Reason, string] {
  const {machine, tier, outcome} = placing;
  const {policy, set} = run;
  if (tier === 'deleting') return ['deleting', ALREADY_DELETING.standing];
  if (isDeleting(set)) return ['group-deleting', 'its MachineSet is being deleted'];
  if (outcome === 'moved')
    return ['moved', `moves to MachineSet ${moveTarget(set, world.rules) ?? ''} for an in-place update`];
  if (run.remediation.open.has(machine))
    return ['remediation', 'failed its health check, and may be deleted first for that'];
  // Not every release counts every kind of trouble, and such a Machine must not be called healthy.
  const trouble = nodeTrouble(machine, world.snapshot.now);
  const health = trouble ? `${trouble}, which the controller ignores` : 'healthy';
  const inTies = world.rules.breaksTiesByName ? 'by name' : 'by chance';
  switch (tier) {
    case 'remediation':
      return ['remediation', 'failed its health check, and is deleted for that whatever the count'];
    case 'named':
      return ['named', 'named; it is deleted before the count falls'];
    case 'marked':
      return ['marked', describeMarkOn(machine, mark, world.snapshot.now)];
    case 'updating':
      return ['updating', 'being updated in place'];
    case 'unhealthy':
      return ['unhealthy', `unhealthy: ${SIGN_WORDS[world.traitsOf(machine).unhealthySign ?? 'no-node']}`];
    case 'name':
      return ['name-order', `${health}; the Random policy picks ${inTies}`];
    case 'age':
      return policy === 'Oldest'
        ? ['oldest', `${health}; the oldest goes first`]
        : ['newest', `${health}; the newest goes first`];
    case 'saturated':
      return ['age-saturated', `${health}; over 374 days old, so ${policy} picks ${inTies} and not by age`];
    case 'future':
      return ['future-dated', `${health}; its creation time is in the future, so it has no age`];
  }
}
