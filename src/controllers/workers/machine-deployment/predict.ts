import {allOf, FATES, type Victims} from '../../../model/fates.js';
import {type Finding, finding} from '../../../model/findings.js';
import {isDeleting, type Machine} from '../../../model/objects.js';
import {groupDeletingFinding, thenGoing} from '../../findings.js';
import {type Entry, machinesWith, type Prediction, type ScaleDown} from '../../prediction.js';
import {acrossReleases} from '../../release/across-releases.js';
import {currentSetOf, isRollingOut, outdatedAmong, rolloutFindings} from '../current-set.js';
import {entriesOf} from '../machine-set/entries.js';
import {setFindings} from '../machine-set/findings.js';
import {moveTarget} from '../machine-set/moves.js';
import {toPolicy} from '../machine-set/reconcile.js';
import {predictionOf, selectedIn, withStops, type WorkerResult} from '../machine-set/result.js';
import {machinesOfSet, setsOfDeployment} from '../membership.js';
import type {MachineDeployment, MachineSet} from '../objects.js';
import {WORKER_RULES} from '../rules.js';
import {workerWorld, type WorkerWorld} from '../world.js';
import type {PausedHold} from './paused-scaling.js';
import {type DeploymentRun, runDeployment} from './reconcile.js';

export function predictDeployment(scaleDown: ScaleDown<MachineDeployment>): Prediction {
  const {group, release} = scaleDown;
  const merged = acrossReleases(WORKER_RULES, release, (rules) => {
    const result = resultOfDeployment(scaleDown, workerWorld(scaleDown, rules, false));
    const resumed = {...scaleDown, group: result.hold ? {...group, isRolloutPaused: false} : group};
    return withStops(scaleDown, result, () => resultOfDeployment(resumed, workerWorld(scaleDown, rules, true)));
  });
  return {...merged, entries: merged.entries.toSorted((a, b) => FATES.indexOf(a.fate) - FATES.indexOf(b.fate))};
}

export function atRiskInDeployment(scaleDown: ScaleDown<MachineDeployment>): Machine[] {
  const {group, desired, release} = scaleDown;
  return WORKER_RULES.rulesDuring(release.range).flatMap((rules) => {
    const world = workerWorld(scaleDown, rules, true);
    if (isPlainlySettled(world, group, desired)) return [];
    const {sets, shrinksAmidMoves} = runDeployment(world, group, desired);
    const runs = sets.flatMap(({run}) => run ?? []);
    return shrinksAmidMoves ? runs.flatMap(({counted}) => counted.filter((one) => !isDeleting(one))) : selectedIn(runs);
  });
}

/** Most groups are, and running their controllers twice would double the cost of a plan. */
function isPlainlySettled(world: WorkerWorld, deployment: MachineDeployment, count: number): boolean {
  const current = currentSetOf(world, deployment);
  const hasNoSurplus = (set: MachineSet): boolean =>
    set.replicas === (set === current ? count : 0) && machinesOfSet(world.snapshot, set).length <= set.replicas;
  return setsOfDeployment(world.snapshot, deployment).every(hasNoSurplus);
}

function resultOfDeployment(
  {group: deployment, desired, policy}: ScaleDown<MachineDeployment>,
  world: WorkerWorld,
): WorkerResult {
  const result = runDeployment(world, deployment, desired, policy);
  const runs = result.sets.flatMap(({run}) => run ?? []);
  const hasOldMachines = result.sets.some(({run, isCurrent}) => !isCurrent && run && run.counted.length > 0);
  const mayUpdateInPlace = world.rules.moves !== 'none' && world.featureGates.InPlaceUpdates === true && hasOldMachines;
  const findings: Finding[] = [];
  const oldEntries: Entry[] = [];

  const oldFirst = result.sets.toSorted((a, b) => Number(a.isCurrent) - Number(b.isCurrent));
  let entries = oldFirst.flatMap(({run, isCurrent, replicas}) => {
    if (!run) return [];
    const isSpared = hasOldMachines && replicas >= run.set.replicas;
    const ofSet = entriesOf(world, run, {
      isBeingReplaced: !isCurrent && isRollingOut(world, deployment),
      shrinksAmidMoves: result.shrinksAmidMoves,
      mayBeUpdatedInPlace: mayUpdateInPlace && !isCurrent && !moveTarget(run.set, world.rules),
      whyKept: result.isPaused ? 'paused' : isSpared ? 'its MachineSet does not shrink' : undefined,
    });
    findings.push(...setFindings(world, run, ofSet, replicas));
    if (!isCurrent) for (const entry of ofSet) oldEntries.push(entry);
    return ofSet;
  });
  const isDoomed = isDeleting(deployment) && !result.isPaused;
  if (isDoomed) {
    const doomed = {
      fate: 'delete',
      reason: 'group-deleting',
      standing: 'its MachineDeployment is being deleted',
      remark: undefined,
    } as const;
    entries = entries.map((entry) => (entry.fate === 'deleting' ? entry : {...entry, ...doomed}));
    findings.push(groupDeletingFinding(deployment, machinesWith(entries, 'delete')));
  }

  const isTimed = dependsOnTiming(result);
  findings.push(...rolloutFindings(deployment, oldEntries), ...timingFindings(deployment, isTimed, mayUpdateInPlace));
  const base = predictionOf(entries, runs);
  const deploymentPolicy = policy ?? toPolicy(deployment.order) ?? 'Random';
  const prediction: Prediction = {
    findings,
    ...base,
    policy: result.sets.find(({isCurrent}) => isCurrent)?.run?.policy ?? deploymentPolicy,
    isApproximate: base.isApproximate || isTimed || mayUpdateInPlace,
    isDoomed,
    outdated: outdatedAmong(deployment, oldEntries),
    machineSets: oldFirst.map(({run, isCurrent, replicas}) => ({
      name: run?.set.name ?? null,
      role: isCurrent ? 'current' : 'old',
      policy: run?.policy ?? deploymentPolicy,
      replicas: {current: run?.set.replicas ?? 0, desired: replicas},
    })),
  };
  const {hold} = result;
  return {prediction, runs, hold: hold && ((victims) => heldFinding(hold, victims))};
}

/** A real cluster interleaves the controllers freely, which can matter as soon as two sets take part. */
function dependsOnTiming({sets, hasRested}: DeploymentRun): boolean {
  return !hasRested || sets.filter(({run}) => !run || run.set.replicas > 0 || run.counted.length > 0).length > 1;
}

function timingFindings(deployment: MachineDeployment, isTimed: boolean, mayUpdateInPlace: boolean): Finding[] {
  const cases = [
    [
      isTimed,
      'timing-matters',
      'The Machines are spread over several MachineSets. Which goes first can change with timing, and as new Machines become ready.',
    ],
    [
      mayUpdateInPlace,
      'in-place-update',
      'The feature gate InPlaceUpdates is on, so an extension may update old Machines instead of deleting them.',
    ],
    [
      deployment.isRolloutPaused,
      'rollout-paused',
      'spec.paused stops rollouts only. A lower count still deletes Machines.',
    ],
  ] as const;
  return cases.filter(([applies]) => applies).map(([, code, message]) => finding('info', code, message));
}

function heldFinding(hold: PausedHold, victims: Victims): Finding {
  const cause = {
    'controller-crash': 'the template was edited meanwhile, which this release of the controller crashes on',
    'on-delete': 'OnDelete then leaves several MachineSets as they are',
  }[hold];
  const message = `Nothing scales now: spec.paused is set, and ${cause}. On resuming, ${thenGoing(victims)}. Resuming also carries on with the rollout, so find out first why it was paused.`;
  return finding('warning', 'paused', message, {machines: allOf(victims)});
}
