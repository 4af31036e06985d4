import {isDeleting} from '../../model/objects.js';
import type {MachineSetRun, Verdict} from '../../rules/workers/machine-set.js';
import {moveTarget} from '../../rules/workers/moves.js';
import type {UnhealthySign} from '../../rules/workers/rules.js';
import {traitsOf} from '../../rules/workers/traits.js';
import type {World} from '../../rules/workers/world.js';
import {describeMark, effectiveMark} from '../mark-details.js';
import type {Fate, Reason} from '../types.js';
import {counted} from '../words.js';
import type {Entry} from './prediction.js';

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
  /** Added to the explanation of a Machine that stays. */
  readonly whyKept?: string | undefined;
}

/** One set's Machines, in the controller's order. */
export function entriesOf(world: World, run: MachineSetRun, role: SetRole): Entry[] {
  return run.verdicts().map((verdict) => {
    const {machine} = verdict;
    const mark = traitsOf(machine, world.rules).isMarked ? effectiveMark(machine, world.rules) : null;
    const fate = fateOf(verdict, role, run);
    const [reason, standing] = standingOf(world, run, verdict, mark);
    const remark = fate === 'keep' ? (run.isPaused ? 'paused' : role.whyKept) : remarkOn(fate, verdict);
    return {
      machine,
      machineSet: run.set.name,
      mark,
      fate,
      reason,
      explanation: remark ? `${standing}; ${remark}` : standing,
    };
  });
}

function remarkOn(fate: Fate, {earliest, latest}: Verdict): string | undefined {
  if (fate === 'later') return 'the rollout will replace it';
  return fate === 'maybe' && latest > earliest ? `ties with ${counted(latest - earliest, 'other')}` : undefined;
}

function fateOf({machine, outcome, isSelected}: Verdict, role: SetRole, run: MachineSetRun): Fate {
  if (isDeleting(machine)) return 'deleting';
  if (outcome === 'deleted') return role.mayBeUpdatedInPlace && isSelected ? 'maybe' : 'delete';
  if (outcome === 'maybe-deleted') return 'maybe';
  return outcome === 'kept' && role.isBeingReplaced && !run.isPaused ? 'later' : 'keep';
}

function standingOf(world: World, run: MachineSetRun, verdict: Verdict, mark: Entry['mark']): [Reason, string] {
  const {machine, tier, outcome} = verdict;
  const {policy, set} = run;
  if (tier === 'deleting') return ['deleting', 'already being deleted'];
  if (isDeleting(set)) return ['group-deleting', 'its MachineSet is being deleted'];
  if (outcome === 'moved')
    return ['moved', `moves to MachineSet ${moveTarget(set, world.rules) ?? ''} for an in-place update`];
  if (run.remediation.open.has(machine)) return ['remediation', 'failed its health check, and may be remediated first'];
  switch (tier) {
    case 'remediation':
      return ['remediation', 'failed its health check, and is remediated whatever the count'];
    case 'marked':
      return ['marked', describeMark(mark, world.inventory.snapshot.now)];
    case 'updating':
      return ['updating', 'being updated in place'];
    case 'unhealthy':
      return ['unhealthy', `unhealthy: ${SIGN_WORDS[traitsOf(machine, world.rules).unhealthySign ?? 'no-node']}`];
    case 'name':
      return ['name-order', 'healthy; Random goes by name'];
    case 'age':
      return policy === 'Oldest'
        ? ['oldest', 'healthy; the oldest goes first']
        : ['newest', 'healthy; the newest goes first'];
    case 'saturated':
      return ['age-saturated', `healthy; past 374 days ${policy} goes by name, not age`];
    case 'future':
      return ['future-dated', 'healthy; its creation time is in the future, so it has no age'];
  }
}
