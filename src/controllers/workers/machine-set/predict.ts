import {finding} from '../../../model/findings.js';
import {isSameKind} from '../../../model/kinds.js';
import {isDeleting, type Machine} from '../../../model/objects.js';
import type {Prediction, ScaleDown} from '../../prediction.js';
import {acrossReleases} from '../../release/across-releases.js';
import {currentSetOf, isRollingOut, outdatedAmong, rolloutFindings} from '../current-set.js';
import {deploymentOfSet} from '../membership.js';
import {MACHINE_DEPLOYMENT, type MachineSet} from '../objects.js';
import {WORKER_RULES} from '../rules.js';
import {workerWorld, type WorkerWorld} from '../world.js';
import {entriesOf} from './entries.js';
import {setFindings} from './findings.js';
import {isCreationDisabled, MachineSetRun} from './reconcile.js';
import {predictionOf, selectedIn, withStops, type WorkerResult} from './result.js';

export function predictSet(scaleDown: ScaleDown<MachineSet>): Prediction {
  return acrossReleases(WORKER_RULES, scaleDown.release, (rules) => {
    const result = (isResumed: boolean): WorkerResult =>
      resultOfSet(scaleDown, workerWorld(scaleDown, rules, isResumed));
    return withStops(scaleDown, result(false), () => result(true));
  });
}

export function atRiskInSet(scaleDown: ScaleDown<MachineSet>): Machine[] {
  const {group, desired, release} = scaleDown;
  return WORKER_RULES.rulesDuring(release.range).flatMap((rules) =>
    selectedIn([runSet(workerWorld(scaleDown, rules, true), group, desired, group.order)]),
  );
}

function runSet(world: WorkerWorld, set: MachineSet, replicas: number, order: string | undefined): MachineSetRun {
  const run = new MachineSetRun(world, set);
  run.reconcile(replicas, order, !isCreationDisabled(set, world));
  return run;
}

function resultOfSet({group: set, desired, policy}: ScaleDown<MachineSet>, world: WorkerWorld): WorkerResult {
  const run = runSet(world, set, desired, policy ?? set.order);
  const deployment = deploymentOfSet(world.snapshot, set);
  const isOld = deployment !== undefined && currentSetOf(world, deployment) !== set;
  const entries = entriesOf(world, run, {isBeingReplaced: isOld && isRollingOut(world, deployment)});
  const findings = setFindings(world, run, entries, desired);
  if (isOld) findings.push(...rolloutFindings(deployment, entries));

  const ownerName = deployment ? undefined : set.owners.find((owner) => isSameKind(owner, MACHINE_DEPLOYMENT))?.name;
  const isOwnerUnread = ownerName !== undefined && !world.snapshot.get(MACHINE_DEPLOYMENT, set.namespace, ownerName);
  if (isOwnerUnread) {
    const gap = world.snapshot.gap(MACHINE_DEPLOYMENT);
    const message = `MachineDeployment ${ownerName} was not read, so a rollout that replaces these Machines would not show.`;
    findings.push(finding('info', 'not-checked', gap ? `${message} ${gap.remedy}` : message));
  }
  const base = predictionOf(entries, [run]);
  return {
    prediction: {
      ...base,
      isApproximate: base.isApproximate || isOwnerUnread,
      isDoomed: isDeleting(set) && !run.isPaused && !run.stall,
      outdated: isOld ? outdatedAmong(deployment, entries) : [],
      policy: run.policy,
      findings,
    },
    runs: [run],
  };
}
