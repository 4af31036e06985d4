import type {ConditionType} from '../../model/conditions.js';
import {conditionOf, isDeleting, type Machine} from '../../model/objects.js';
import {isUpdatingInPlace} from '../common/in-place.js';
import {isMarked} from '../common/marks.js';
import type {UnhealthySign, WorkerRules} from '../common/workers/rules.js';

/** What one release's controllers see in a Machine. */
export interface Traits {
  readonly isMarked: boolean;
  readonly isUpdating: boolean;
  readonly unhealthySign: UnhealthySign | undefined;
  /** A health check has asked for its remediation. */
  readonly isFlagged: boolean;
  readonly isAvailable: boolean;
}

type StatusOf = (type: ConditionType) => string | undefined;

const SIGNS: Readonly<Record<UnhealthySign, (machine: Machine, statusOf: StatusOf) => boolean>> = {
  'no-node': ({node}) => node === undefined,
  failure: ({hasFailure}) => hasFailure,
  'node-unhealthy': (_, statusOf) => statusOf('NodeHealthy') === 'False',
  'node-unknown': (_, statusOf) => statusOf('NodeHealthy') === 'Unknown',
  'health-check-failed': (_, statusOf) => statusOf('HealthCheckSucceeded') === 'False',
};

/** Machines never change, and the TUI plans a whole group again for each key. */
const known = new Map<WorkerRules, WeakMap<Machine, Traits>>();

export function traitsOf(machine: Machine, rules: WorkerRules): Traits {
  let underRules = known.get(rules);
  if (!underRules) known.set(rules, (underRules = new WeakMap()));
  let traits = underRules.get(machine);
  if (!traits) underRules.set(machine, (traits = examine(machine, rules)));
  return traits;
}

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
