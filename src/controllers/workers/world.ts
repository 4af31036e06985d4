import {isMarked} from '../../model/marks.js';
import {conditionOf, isDeleting, type Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {isUpdatingInPlace} from '../annotations.js';
import type {ScaleDown} from '../prediction.js';
import type {UnhealthySign, WorkerRules} from './rules.js';

/** What one release's controllers see in a Machine. */
export interface Traits {
  readonly isMarked: boolean;
  readonly isUpdating: boolean;
  readonly unhealthySign: UnhealthySign | undefined;
  /** A health check has asked for its remediation. */
  readonly isFlagged: boolean;
  readonly isAvailable: boolean;
}

type StatusOf = (type: string) => string | undefined;

/** Upstream: `isMachineHealthy`. */
const SIGNS: Readonly<Record<UnhealthySign, (machine: Machine, statusOf: StatusOf) => boolean>> = {
  'no-node': ({node}) => node === undefined,
  failure: ({hasFailure}) => hasFailure,
  'node-unhealthy': (_, statusOf) => statusOf('NodeHealthy') === 'False',
  'node-unknown': (_, statusOf) => statusOf('NodeHealthy') === 'Unknown',
  'health-check-failed': (_, statusOf) => statusOf('HealthCheckSucceeded') === 'False',
};

function examine(machine: Machine, rules: WorkerRules): Traits {
  const {remediationFlags, unhealthySigns, conditions, moves} = rules;
  const statusOf: StatusOf = (type) => conditionOf(machine, conditions, type)?.status;
  const isUpdating = moves !== 'none' && isUpdatingInPlace(machine);
  return {
    isMarked: isMarked(machine, rules),
    isUpdating,
    unhealthySign: unhealthySigns.find((sign) => SIGNS[sign](machine, statusOf)),
    isFlagged:
      !isDeleting(machine) &&
      remediationFlags.length > 0 &&
      remediationFlags.every((type) => statusOf(type) === 'False'),
    isAvailable: statusOf('Available') === 'True' && !isUpdating,
  };
}

/** What every worker rule may look at. */
export interface WorkerWorld {
  readonly snapshot: Snapshot;
  readonly rules: WorkerRules;
  readonly featureGates: Readonly<Record<string, boolean>>;
  /** Plans as if nothing were paused or stalled, to tell what happens on resuming. */
  readonly isResumed: boolean;
  readonly traitsOf: (machine: Machine) => Traits;
}

export function workerWorld(
  {snapshot, release}: Pick<ScaleDown, 'snapshot' | 'release'>,
  rules: WorkerRules,
  isResumed: boolean,
): WorkerWorld {
  // Kept with the Snapshot, because the TUI plans a whole group again for each key.
  const known = snapshot.memo(rules, () => new WeakMap<Machine, Traits>());
  const traitsOf = (machine: Machine): Traits => {
    let traits = known.get(machine);
    if (!traits) known.set(machine, (traits = examine(machine, rules)));
    return traits;
  };
  return {snapshot, rules, featureGates: release.featureGates, isResumed, traitsOf};
}
