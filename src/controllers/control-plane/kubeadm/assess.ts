import {isDeleting} from '../../../model/objects.js';
import {listed} from '../../../util/words.js';
import {whyNotStarted, type Assessment} from '../assessment.js';
import {memberOf, type Member} from '../choice.js';
import {pauseOf} from '../../annotations.js';
import type {Release} from '../../release/detect.js';
import {failedComponent, preflightObstacles, remediationQueue} from './health.js';
import {membership} from './membership.js';
import {freshnessOf} from './outdated.js';
import {CHOSEN_TIER} from './rules.js';
import type {KubeadmWorld} from './membership.js';

const UNRECORDED = 'Before v1.4, which Machines are outdated can only be approximated.';

export function assessKubeadm(world: KubeadmWorld, {featureGates}: Pick<Release, 'featureGates'>): Assessment {
  const {snapshot, controlPlane, cluster, rules} = world;
  const {members: machines, strangers} = membership(snapshot, controlPlane, rules);
  const living = machines.filter((machine) => !isDeleting(machine));
  const members = living.map((machine) =>
    memberOf(machine, cluster, rules, freshnessOf(world, machine), failedComponent(world, machine) !== undefined),
  );
  const outdatedCount = trustedOutdatedCount(world, members, machines.length);
  const isMixed = rules.refusesMixedOwnership && strangers.length > 0;
  return {
    rules,
    members,
    deleting: machines.filter(isDeleting),
    outdatedCount,
    obstacles: preflightObstacles(world, machines),
    probesWorkload: rules.componentChecks === 'live-probe',
    awaitingRemediation: remediationQueue(world, living),
    updatesInPlace: rules.updatesInPlace && featureGates.InPlaceUpdates === true,
    stall:
      whyNotStarted(controlPlane, cluster) ?? (isMixed ? `something else controls ${listed(strangers)}` : undefined),
    doubts: !rules.isComparisonRecorded && (!outdatedCount || rules.tiers.includes(CHOSEN_TIER)) ? [UNRECORDED] : [],
  };
}

/** From the count in the status, if that describes these very Machines and there is a recomputation to check. */
function trustedOutdatedCount(
  {snapshot, controlPlane, rules}: KubeadmWorld,
  members: readonly Member[],
  machineCount: number,
): Assessment['outdatedCount'] {
  const {hasObservedSpec, statusReplicas, upToDateReplicas} = controlPlane;
  const isCurrent =
    hasObservedSpec &&
    !pauseOf(snapshot, controlPlane) &&
    statusReplicas === machineCount &&
    members.length === machineCount &&
    !members.some(({freshness}) => freshness.state === 'outdated' && freshness.followsClock);
  if (!isCurrent || rules.reportsUpToDate || upToDateReplicas === undefined) return undefined;
  return {min: machineCount - upToDateReplicas, max: machineCount - upToDateReplicas};
}
