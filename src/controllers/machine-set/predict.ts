import {finding} from '../../model/findings.js';
import {isSameKind} from '../../model/kinds.js';
import {isDeleting, type Machine} from '../../model/objects.js';
import {acrossReleases} from '../common/across-releases.js';
import type {Prediction} from '../common/prediction.js';
import type {ScaleDown} from '../common/scale-down.js';
import {currentSetOf} from '../common/workers/current-set.js';
import {deploymentOfSet} from '../common/workers/membership.js';
import {MACHINE_DEPLOYMENT, type MachineSet} from '../common/workers/objects.js';
import {isRollingOut, outdatedAmong, rolloutFindings} from '../common/workers/rollout.js';
import {WORKER_RULES} from '../common/workers/rules.js';
import {workerWorld, type WorkerWorld} from '../common/workers/world.js';
import {entriesOf} from './entries.js';
import {setFindings} from './findings.js';
import {isCreationDisabled, MachineSetRun} from './run.js';
import {predictionOf, selectedIn, withStops, type WorkerStep} from './step.js';

export function predictSet(scaleDown: ScaleDown<MachineSet>): Prediction {
  return acrossReleases(WORKER_RULES, scaleDown.release, (rules) => {
    const step = (isResumed: boolean): WorkerStep => stepOfSet(scaleDown, workerWorld(scaleDown, rules, isResumed));
    return withStops(scaleDown, step(false), () => step(true));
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

function stepOfSet({group: set, desired, policy}: ScaleDown<MachineSet>, world: WorkerWorld): WorkerStep {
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
