import {conditionOf} from '../../../model/conditions.js';
import {isDeleting, type Machine} from '../../../model/objects.js';
import {isUpdatingInPlace} from '../in-place.js';
import {isMarked} from '../marks.js';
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

export function examine(machine: Machine, rules: WorkerRules): Traits {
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
