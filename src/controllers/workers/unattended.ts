/** What MachineSets and MachineDeployments delete without being asked. */

import {ANNOTATION} from '../../model/keys.js';
import {targetName} from '../../model/kinds.js';
import {uidsOf} from '../../model/objects.js';
import {agreedBetween, type Prospect, SAME_PASS, weakened} from '../../model/prospects.js';
import {Snapshot} from '../../model/snapshot.js';
import {suggestPatch} from '../../model/suggestions.js';
import {countWhere} from '../../util/collections.js';
import {formatTime} from '../../util/time.js';
import {pauseOf, pauseSuggestion} from '../annotations.js';
import type {Unattended} from '../controller.js';
import {currentSetOf} from './current-set.js';
import {isInFlight, remediationOf} from './machine-set/remediation.js';
import {deploymentOfSet, machinesOfSet, setsOfDeployment} from './membership.js';
import {type MachineDeployment, type MachineSet, scaled, type Templated} from './objects.js';
import {failedPreflight} from './preflight.js';
import {WORKER_RULES} from './rules.js';
import {workerWorld, type WorkerWorld} from './world.js';

type SetsOf<G> = (snapshot: Snapshot, group: G) => readonly MachineSet[];

function remediating<G extends Templated>(setsOf: SetsOf<G>): Unattended<G>['remediate'] {
  return (standing, failing) => {
    const {snapshot, group, release} = standing;
    const answers = WORKER_RULES.rulesDuring(release.range).map((rules) =>
      setsOf(snapshot, group).flatMap((set) => {
        const uids = uidsOf(machinesOfSet(snapshot, set));
        return remediatedBy(
          workerWorld(standing, rules, false),
          set,
          failing.filter(({machine}) => uids.has(machine.uid)),
        );
      }),
    );
    return agreedBetween(answers, snapshot.now);
  };
}

/** Upstream: `reconcileUnhealthyMachines`. */
function remediatedBy(world: WorkerWorld, set: MachineSet, failing: readonly Prospect[]): Prospect[] {
  const {snapshot, rules} = world;
  if (failing.length === 0) return [];
  const deployment = rules.remediationFollowsDeployment ? deploymentOfSet(snapshot, set) : undefined;
  const limit =
    deployment?.maxRemediationsInFlight === undefined
      ? Infinity
      : scaled(deployment.maxRemediationsInFlight, deployment.replicas, Math.ceil);
  const machines = machinesOfSet(snapshot, set);
  const free = limit - countWhere(machines, (machine) => isInFlight(machine, rules));
  const preflight = failedPreflight(world, set);
  const controlPlane = snapshot.clusterOf(set)?.controlPlaneRef;
  const mayFailPreflight =
    rules.preflightChecks === 'on-by-default' &&
    controlPlane &&
    !snapshot.get(controlPlane, set.namespace, controlPlane.name);
  const held = [
    pauseOf(snapshot, set) && `${targetName(set)} or its Cluster is paused`,
    deployment &&
      deployment.annotations[ANNOTATION.revision] !== set.annotations[ANNOTATION.revision] &&
      'an old MachineSet does not remediate',
    limit === 0 && 'maxInFlight is 0',
    // An upgrade ends by itself.
    !preflight?.endsWith('ControlPlaneIsStable') && preflight,
  ].find((why) => typeof why === 'string');
  const times = failing
    .flatMap(({state, time = 0}) => (state === 'held' ? [] : Math.max(time, snapshot.now)))
    .sort((a, b) => a - b);
  // Whoever is due at about the same time may take the last free place.
  const crowdedFrom = (times[Math.max(free, 0)] ?? Infinity) - SAME_PASS;
  const first = remediationOf(world, set, machines).certain;
  return failing.map((prospect) => {
    const {machine, time = 0, prevention = pauseSuggestion(set)} = prospect;
    const mayWait = Math.max(time, snapshot.now) >= crowdedFrom && !first.has(machine);
    const wait = preflight ?? (mayWait ? `maxInFlight lets ${limit} go at a time` : undefined);
    const doubt = mayFailPreflight ? 'it waits if the control plane, which was not read, is upgrading' : undefined;
    return weakened(weakened(weakened({...prospect, prevention}, 'queued', wait), 'possible', doubt), 'held', held);
  });
}

export const SET_UNATTENDED: Unattended<MachineSet> = {remediate: remediating((_, set) => [set])};

export const DEPLOYMENT_UNATTENDED: Unattended<MachineDeployment> = {
  remediate: remediating(setsOfDeployment),
  scheduled: (standing) => {
    const {snapshot, group, release} = standing;
    const {rolloutAfter = 0, strategy} = group;
    const isAhead = rolloutAfter > snapshot.now;
    if (!isAhead && strategy !== 'OnDelete') return [];
    const worlds = WORKER_RULES.rulesDuring(release.range).map((rules) => workerWorld(standing, rules, true));
    return setsOfDeployment(snapshot, group).flatMap((set) => {
      const isOld = strategy === 'OnDelete' && worlds.every((world) => currentSetOf(world, group) !== set);
      const cause = isOld
        ? {why: 'it is outdated'}
        : {time: rolloutAfter, why: `a rollout is set for ${formatTime(rolloutAfter)}`};
      return isOld || isAhead
        ? machinesOfSet(snapshot, set).map((machine): Prospect => ({
            machine,
            cause: 'rollout',
            state: 'queued',
            ...cause,
          }))
        : [];
    });
  },
  whyNoRollout: ({strategy, isRolloutPaused}) =>
    strategy === 'OnDelete'
      ? 'under OnDelete it is replaced only when someone deletes it'
      : isRolloutPaused
        ? 'spec.paused stops the rollout'
        : undefined,
  stopRollout: (deployment) => suggestPatch(deployment, 'merge', {spec: {paused: true}}),
};
