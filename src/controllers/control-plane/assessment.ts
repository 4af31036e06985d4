/** What one release of a provider makes of a control plane. The search and the wording that follow are shared. */
import {hasLostInfrastructure} from '../../model/health.js';
import {conditionOf, type ConditionStyle} from '../../model/objects.js';
import {isSameKind} from '../../model/kinds.js';
import {CLUSTER, isDeleting, type Cluster, type Group, type Machine} from '../../model/objects.js';
import {isUpdatingInPlace} from '../annotations.js';
import {isFlagged} from '../quorum.js';
import type {ChoiceRules, Member} from './choice.js';

export interface Obstacle {
  readonly machine?: Machine;
  readonly problem: string;
  /** Deleting that very Machine is still allowed. */
  readonly sparesItself: boolean;
}

export interface Assessment {
  readonly rules: ChoiceRules;
  /** Those that are not being deleted, oldest first. */
  readonly members: readonly Member[];
  readonly deleting: readonly Machine[];
  /** How many members are outdated by the controller's own account, where that can be trusted and is needed. */
  readonly outdatedCount: {readonly min: number; readonly max: number} | undefined;
  /** What the preflight checks find. The controller picks first and checks afterwards, with no second choice. */
  readonly obstacles: readonly Obstacle[];
  /** Its checks ask the workload cluster, so their result cannot be known here. */
  readonly probesWorkload?: boolean;
  /** In the controller's order, unless `remediatesInAnyOrder`. Whether it goes ahead depends on live etcd state. */
  readonly awaitingRemediation: readonly Machine[];
  readonly remediatesInAnyOrder?: boolean;
  /** An extension may update an outdated Machine instead of deleting it. */
  readonly updatesInPlace: boolean;
  /** Why the controller does nothing, other than a pause. */
  readonly stall: string | undefined;
  /** Sentences on why the prediction can only be approximate. */
  readonly doubts: readonly string[];
}

export function blocks({machine, sparesItself}: Obstacle, pick: Machine): boolean {
  return !(sparesItself && machine === pick);
}

/** A member in this state holds up every deletion. */
export function busyObstacle(machine: Machine, waitsForInPlace: boolean): Obstacle | undefined {
  if (isDeleting(machine)) return {machine, problem: 'is still being deleted', sparesItself: false};
  return waitsForInPlace && isUpdatingInPlace(machine)
    ? {machine, problem: 'is being updated in place', sparesItself: false}
    : undefined;
}

/** Upstream: `collections.IsUnhealthyAndOwnerRemediated`. */
export function awaitsRemediation(machine: Machine, style: ConditionStyle): boolean {
  return ['HealthCheckSucceeded', 'OwnerRemediated'].every(
    (type) => conditionOf(machine, style, type)?.status === 'False',
  );
}

/** Why a member awaits remediation, to complete "the Machine ...". */
export function whyGoesFirst(machine: Machine): string {
  return hasLostInfrastructure(machine) && !isFlagged(machine)
    ? 'lost its infrastructure machine'
    : 'failed a health check';
}

/** What makes a control plane's controller return before it looks at any Machine. */
export function whyNotStarted(controlPlane: Group, cluster: Cluster): string | undefined {
  if (!controlPlane.owners.some((owner) => isSameKind(owner, CLUSTER))) return 'it has no owner reference to a Cluster';
  if (!cluster.hasInfrastructure) return "its Cluster's infrastructure is not ready";
  return cluster.hasEndpoint ? undefined : 'its Cluster has no control plane endpoint';
}
