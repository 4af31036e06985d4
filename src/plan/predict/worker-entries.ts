import {isDeleting, type Policy} from '../../model/objects.js';
import type {MachineSetRun, Verdict} from '../../rules/workers/machine-set.js';
import {moveTarget} from '../../rules/workers/moves.js';
import type {UnhealthySign} from '../../rules/workers/rules.js';
import {unhealthySign} from '../../rules/workers/score.js';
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
    const mark = effectiveMark(machine, world.rules);
    const fate = fateOf(verdict, role, run);
    const [reason, standing] = standingOf(world, run, verdict, mark);
    const rivals = verdict.latest - verdict.earliest;
    const remark = {
      deleting: undefined,
      delete: undefined,
      maybe: rivals > 0 ? `ties with ${counted(rivals, 'other')}` : undefined,
      later: 'the rollout will replace it',
      keep: run.isPaused ? 'paused' : role.whyKept,
    }[fate];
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
  const sign = unhealthySign(machine, world.rules);
  const byTier: Record<typeof tier, () => [Reason, string]> = {
    remediation: () => ['remediation', 'failed its health check, and is remediated whatever the count'],
    marked: () => ['marked', describeMark(mark, world.inventory.snapshot.now)],
    updating: () => ['updating', 'being updated in place'],
    unhealthy: () => ['unhealthy', `unhealthy: ${sign ? SIGN_WORDS[sign] : ''}`],
    name: () => ['name-order', 'healthy; Random goes by name'],
    age: () => [ageReason(policy), `healthy; the ${ageReason(policy)} goes first`],
    saturated: () => ['age-saturated', `healthy; past 374 days ${policy} goes by name, not age`],
    future: () => ['future-dated', 'healthy; its creation time is in the future, so it has no age'],
  };
  return byTier[tier]();
}

function ageReason(policy: Policy): 'oldest' | 'newest' {
  return policy === 'Oldest' ? 'oldest' : 'newest';
}
