import {ANNOTATION, LABEL} from '../../../model/keys.js';
import {conditionOf, hasAnnotation, isDeleting, type Machine} from '../../../model/objects.js';
import {byName, countWhere} from '../../../util/collections.js';
import {MACHINE_DEPLOYMENT, type MachineSet, scaled} from '../objects.js';
import {failedPreflight} from '../preflight.js';
import type {WorkerRules} from '../rules.js';
import type {WorkerWorld} from '../world.js';

/** The Machines that a MachineSet deletes for a failed health check, whatever the count and the marks. */
export interface Remediation {
  readonly flagged: readonly Machine[];
  readonly certain: ReadonlySet<Machine>;
  /** Up to `openCount` of these go as well. */
  readonly open: ReadonlySet<Machine>;
  readonly openCount: number;
  readonly doubt?: 'deployment-unread' | 'control-plane-unstable' | 'same-age';
}

export const NO_REMEDIATION: Remediation = {flagged: [], certain: new Set(), open: new Set(), openCount: 0};

/**
 * `deploymentReplicas` is the count that the set's MachineDeployment is about to get, if it changes.
 * Upstream: `reconcileUnhealthyMachines`.
 */
export function remediationOf(
  world: WorkerWorld,
  set: MachineSet,
  machines: readonly Machine[],
  deploymentReplicas?: number,
): Remediation {
  const {rules, snapshot} = world;
  const flagged = machines.filter((machine) => world.traitsOf(machine).isFlagged);
  if (flagged.length === 0) return NO_REMEDIATION;

  const deploymentName = rules.remediationFollowsDeployment ? set.labels[LABEL.deploymentName] : undefined;
  const deployment = deploymentName ? snapshot.get(MACHINE_DEPLOYMENT, set.namespace, deploymentName) : undefined;
  const inDoubt = (doubt: Remediation['doubt'], openCount: number): Remediation => ({
    ...NO_REMEDIATION,
    flagged,
    open: new Set(flagged),
    openCount,
    doubt,
  });
  if (deploymentName && !deployment) return inDoubt('deployment-unread', flagged.length);

  let limit = flagged.length;
  if (deployment && deployment.annotations[ANNOTATION.revision] !== set.annotations[ANNOTATION.revision]) {
    limit = 0;
  } else if (deployment?.maxRemediationsInFlight !== undefined) {
    const allowed = scaled(deployment.maxRemediationsInFlight, deploymentReplicas ?? deployment.replicas, Math.ceil);
    limit = Math.min(limit, allowed - countWhere(machines, (machine) => isInFlight(machine, rules)));
  }
  if (limit <= 0) return {...NO_REMEDIATION, flagged};
  return failedPreflight(world, set) ? inDoubt('control-plane-unstable', limit) : firstOf(flagged, limit, rules);
}

export function isInFlight(
  machine: Machine,
  {conditions, remediationInFlight: {status, reason}}: WorkerRules,
): boolean {
  const condition = conditionOf(machine, conditions, 'OwnerRemediated');
  return isDeleting(machine) && condition?.status === status && (reason === undefined || condition.reason === reason);
}

/** Upstream: `sortMachinesToRemediate`. */
function firstOf(flagged: readonly Machine[], limit: number, {remediationHasTotalOrder}: WorkerRules): Remediation {
  const isRequested = (machine: Machine): number =>
    Number(remediationHasTotalOrder && hasAnnotation(machine, ANNOTATION.remediate));
  const queue = flagged.toSorted(
    (a, b) => isRequested(b) - isRequested(a) || (b.createdAt ?? 0) - (a.createdAt ?? 0) || byName(a, b),
  );
  const [lastIn, firstOut] = [queue[limit - 1], queue[limit]];
  if (remediationHasTotalOrder || !firstOut || lastIn?.createdAt !== firstOut.createdAt) {
    return {...NO_REMEDIATION, flagged, certain: new Set(queue.slice(0, limit))};
  }
  const open = new Set(queue.filter(({createdAt}) => createdAt === firstOut.createdAt));
  const certain = new Set(queue.slice(0, limit).filter((machine) => !open.has(machine)));
  return {flagged, certain, open, openCount: limit - certain.size, doubt: 'same-age'};
}
