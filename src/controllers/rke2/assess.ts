import {conditionOf} from '../../model/conditions.js';
import {isDeleting, type Cluster, type Machine} from '../../model/objects.js';
import {listed} from '../../util/words.js';
import {
  awaitsRemediation,
  busyObstacle,
  unmetCondition,
  whyNotStarted,
  type Assessment,
  type Obstacle,
} from '../common/control-plane/assessment.js';
import {memberOf} from '../common/control-plane/choice.js';
import {controlPlaneMachines, isOwnedBy} from '../common/control-plane/members.js';
import {pauseOf} from '../common/pause.js';
import type {ScaleDown} from '../common/scale-down.js';
import type {Rke2ControlPlane} from './objects.js';
import {reportedOutdatedCount, rke2Freshness} from './outdated.js';
import type {Rke2Rules} from './rules.js';

/** Upstream: `reconcileNormal`. */
export function assessRke2(
  {inventory, group: controlPlane, release}: ScaleDown<Rke2ControlPlane>,
  cluster: Cluster,
  rules: Rke2Rules,
): Assessment {
  const {conditions: style, preflightConditions} = rules;
  const machines = controlPlaneMachines(inventory, controlPlane);
  const living = machines.filter((machine) => !isDeleting(machine));
  const members = living.map((machine) => {
    const isNotReady = conditionOf(machine, style, 'Ready')?.status !== 'True';
    return memberOf(machine, cluster, rules, rke2Freshness(inventory, controlPlane, machine, rules), isNotReady);
  });
  const obstacleOf = (machine: Machine): Obstacle[] => {
    const busy = busyObstacle(machine, rules.updatesInPlace);
    const problem = unmetCondition(machine, style, preflightConditions);
    return busy ? [busy] : problem ? [{machine, problem, sparesItself: true}] : [];
  };
  // It adopts nothing.
  const strangers = machines.filter((machine) => !isOwnedBy(controlPlane, machine));
  const needsCount = members.some(({freshness}) => freshness.state === 'unknown') && !pauseOf(inventory, controlPlane);
  return {
    rules,
    members,
    deleting: machines.filter(isDeleting),
    outdatedCount: needsCount ? reportedOutdatedCount(controlPlane, members.length) : undefined,
    obstacles: machines.flatMap(obstacleOf),
    awaitingRemediation:
      rules.remediates && living.length > 1 ? living.filter((one) => awaitsRemediation(one, style)) : [],
    // `pickMachineToBeRemediated` is not a consistent order for Machines that have Nodes.
    remediatesInAnyOrder: true,
    updatesInPlace: rules.updatesInPlace && release.featureGates.InPlaceUpdates === true,
    stall:
      whyNotStarted(controlPlane, cluster) ??
      (strangers.length > 0 ? `it does not own ${listed(strangers)}` : undefined),
    doubts: [],
  };
}
