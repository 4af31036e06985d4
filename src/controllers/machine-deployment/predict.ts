import {kubectlCommand, qualifiedName} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import type {Finding} from '../../model/findings.js';
import {isDeleting, type Machine, type MachineDeployment, type MachineSet} from '../../model/objects.js';
import {listed} from '../../util/words.js';
import {
  allOf,
  describeVictims,
  groupDeletingFinding,
  pausedFinding,
  stalledFinding,
  type Victims,
} from '../common/findings.js';
import {pauseOf} from '../common/pause.js';
import {machinesWith, PLAIN_PREDICTION, victimsIn, type Entry, type Prediction} from '../common/prediction.js';
import type {ScaleDown} from '../common/scale-down.js';
import {deploymentOfSet, machinesOfSet, setsOfDeployment} from '../common/workers/membership.js';
import type {WorkerRules} from '../common/workers/rules.js';
import type {WorkerWorld} from '../common/workers/world.js';
import {entriesOf} from '../machine-set/entries.js';
import {setFindings, STALL_WORDS} from '../machine-set/findings.js';
import {moveTarget} from '../machine-set/moves.js';
import {isCreationDisabled, MachineSetRun, toPolicy} from '../machine-set/run.js';
import type {PausedHold} from './paused-scaling.js';
import {currentSetOf, runDeployment, type DeploymentStep} from './run.js';

export type WorkerGroup = MachineDeployment | MachineSet;

interface Step {
  readonly prediction: Prediction;
  readonly runs: readonly MachineSetRun[];
  readonly hold?: PausedHold | undefined;
}

export function predictWorkers(scaleDown: ScaleDown<WorkerGroup>, rules: WorkerRules): Prediction {
  const {inventory, group} = scaleDown;
  const {prediction, runs, hold} = step(scaleDown, worldOf(scaleDown, rules, false));
  const isGroupPaused = pauseOf(inventory, group) !== undefined;
  const stopped = runs.filter((run) => run.counted.length > 0 && (run.isPaused || run.stall));
  if (!isGroupPaused && !hold && stopped.length === 0) return prediction;

  const resumedGroup = hold && group.kind === 'MachineDeployment' ? {...group, isRolloutPaused: false} : group;
  const resumed = step({...scaleDown, group: resumedGroup}, worldOf(scaleDown, rules, true)).prediction;
  const victims = victimsIn(resumed.entries);
  const causes = [
    ...(isGroupPaused ? [pausedFinding(scaleDown, group, victims)] : []),
    ...(hold && group.kind === 'MachineDeployment' ? [heldFinding(scaleDown, group, hold, victims)] : []),
    ...stopped.flatMap(({set, stall, isPaused}) => {
      if (!isPaused && stall) return [stalledFinding(set, STALL_WORDS[stall], victims)];
      return isGroupPaused ? [] : [pausedFinding(scaleDown, set, victims)];
    }),
  ];
  return {...prediction, goOnResuming: new Set(allOf(victims)), findings: [...prediction.findings, ...causes]};
}

/** The Machines that the controllers select at this count, were nothing paused. */
export function pendingWorkers(scaleDown: ScaleDown<WorkerGroup>, rules: WorkerRules): Machine[] {
  const {group, desired} = scaleDown;
  const world = worldOf(scaleDown, rules, true);
  if (group.kind === 'MachineDeployment' && isPlainlySettled(world, group, desired)) return [];
  const runs =
    group.kind === 'MachineSet'
      ? [runSet(world, group, desired, group.order)]
      : runDeployment(world, group, desired).sets.flatMap(({run}) => run ?? []);
  return runs
    .filter((run) => run.hasSelected && !isDeleting(run.set))
    .flatMap((run) => run.placings().filter(({isSelected}) => isSelected))
    .map(({machine}) => machine);
}

/** Most groups are, and running their controllers twice would double the cost of a plan. */
function isPlainlySettled(world: WorkerWorld, deployment: MachineDeployment, count: number): boolean {
  const current = currentSetOf(world, deployment);
  const hasNoSurplus = (set: MachineSet): boolean =>
    set.replicas === (set === current ? count : 0) && machinesOfSet(world.inventory, set).length <= set.replicas;
  return setsOfDeployment(world.inventory, deployment).every(hasNoSurplus);
}

function worldOf({inventory, release}: ScaleDown, rules: WorkerRules, isResumed: boolean): WorkerWorld {
  return {inventory, rules, featureGates: release.featureGates, isResumed};
}

function runSet(world: WorkerWorld, set: MachineSet, replicas: number, order: string | undefined): MachineSetRun {
  const run = new MachineSetRun(world, set);
  run.reconcile(replicas, order, !isCreationDisabled(set, world));
  return run;
}

function step(scaleDown: ScaleDown<WorkerGroup>, world: WorkerWorld): Step {
  const {group} = scaleDown;
  return group.kind === 'MachineSet'
    ? stepOfSet({...scaleDown, group}, world)
    : stepOfDeployment({...scaleDown, group}, world);
}

function isRollingOut({inventory, isResumed}: WorkerWorld, deployment: MachineDeployment): boolean {
  return (
    deployment.strategy === 'RollingUpdate' &&
    !deployment.isRolloutPaused &&
    (isResumed || !pauseOf(inventory, deployment))
  );
}

function common(
  world: WorkerWorld,
  entries: readonly Entry[],
  runs: readonly MachineSetRun[],
): Omit<Prediction, 'findings'> {
  return {
    ...PLAIN_PREDICTION,
    entries,
    markRules: world.rules,
    isTie: entries.some(({fate}) => fate === 'maybe'),
    isApproximate: runs.some(({remediation: {doubt}}) => doubt !== undefined && doubt !== 'same-age'),
  };
}

function stepOfSet({group: set, desired, policy}: ScaleDown<MachineSet>, world: WorkerWorld): Step {
  const run = runSet(world, set, desired, policy ?? set.order);
  const deployment = deploymentOfSet(world.inventory, set);
  const isOld = deployment !== undefined && currentSetOf(world, deployment) !== set;
  const entries = entriesOf(world, run, {isBeingReplaced: isOld && isRollingOut(world, deployment)});
  const findings = setFindings(world, run, entries, desired);
  if (isOld) findings.push(...rolloutFindings(deployment, entries));

  const ownerName = deployment ? undefined : set.owners.find(({kind}) => kind === 'MachineDeployment')?.name;
  const isOwnerUnread = ownerName !== undefined && !world.inventory.get('MachineDeployment', set.namespace, ownerName);
  if (isOwnerUnread) {
    const gap = world.inventory.gap('MachineDeployment');
    const message = `MachineDeployment ${ownerName} was not read, so a rollout that replaces these Machines would not show.`;
    findings.push(finding('info', 'not-checked', gap ? `${message} ${gap.remedy}` : message));
  }
  const base = common(world, entries, [run]);
  return {
    prediction: {...base, isApproximate: base.isApproximate || isOwnerUnread, policy: run.policy, findings},
    runs: [run],
  };
}

function stepOfDeployment(
  {group: deployment, desired, policy}: ScaleDown<MachineDeployment>,
  world: WorkerWorld,
): Step {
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
      mayBeUpdatedInPlace: mayUpdateInPlace && !isCurrent && !moveTarget(run.set, world.rules),
      whyKept: result.isPaused ? 'paused' : isSpared ? 'its MachineSet does not shrink' : undefined,
    });
    findings.push(...setFindings(world, run, ofSet, replicas));
    if (!isCurrent) for (const entry of ofSet) oldEntries.push(entry);
    return ofSet;
  });
  if (isDeleting(deployment) && !result.isPaused) {
    const doomed = {
      fate: 'delete',
      reason: 'group-deleting',
      explanation: 'its MachineDeployment is being deleted',
    } as const;
    entries = entries.map((entry) => (entry.fate === 'deleting' ? entry : {...entry, ...doomed}));
    findings.push(groupDeletingFinding(deployment, machinesWith(entries, 'delete')));
  }

  const isTimed = dependsOnTiming(result);
  findings.push(...rolloutFindings(deployment, oldEntries), ...timingFindings(deployment, isTimed, mayUpdateInPlace));
  const base = common(world, entries, runs);
  const deploymentPolicy = policy ?? toPolicy(deployment.order) ?? 'Random';
  const prediction: Prediction = {
    ...base,
    policy: result.sets.find(({isCurrent}) => isCurrent)?.run?.policy ?? deploymentPolicy,
    isApproximate: base.isApproximate || isTimed || mayUpdateInPlace,
    machineSets: oldFirst.map(({run, isCurrent, replicas}) => ({
      name: run?.set.name ?? null,
      role: isCurrent ? 'current' : 'old',
      policy: run?.policy ?? deploymentPolicy,
      replicas: {current: run?.set.replicas ?? 0, desired: replicas},
    })),
    findings,
  };
  return {prediction, runs, hold: result.hold};
}

/** A real cluster interleaves the controllers freely, which can matter as soon as two sets take part. */
function dependsOnTiming({sets, hasRested}: DeploymentStep): boolean {
  return !hasRested || sets.filter(({run}) => !run || run.set.replicas > 0 || run.counted.length > 0).length > 1;
}

function rolloutFindings(deployment: MachineDeployment, oldEntries: readonly Entry[]): Finding[] {
  if (deployment.strategy !== 'RollingUpdate' || oldEntries.length === 0) return [];
  const sets = [...new Set(oldEntries.flatMap(({machineSet}) => machineSet ?? []))];
  const state = deployment.isRolloutPaused
    ? 'A rollout is paused halfway. When it resumes, every'
    : 'A rollout is under way. Every';
  const message = `${state} Machine of ${listed(sets)} goes, marked or not. A mark only counts within its own MachineSet.`;
  return [finding('warning', 'rollout-in-progress', message, {machines: oldEntries.map(({machine}) => machine)})];
}

function timingFindings(deployment: MachineDeployment, isTimed: boolean, mayUpdateInPlace: boolean): Finding[] {
  const cases = [
    [
      isTimed,
      'timing-matters',
      'Several MachineSets take part, so timing and Machines that become ready can change which goes first.',
    ],
    [
      mayUpdateInPlace,
      'in-place-update',
      'InPlaceUpdates is on: an extension may update old Machines instead of deleting them.',
    ],
    [
      deployment.isRolloutPaused,
      'rollout-paused',
      'spec.paused stops rollouts only. A lower count still deletes Machines.',
    ],
  ] as const;
  return cases.filter(([applies]) => applies).map(([, code, message]) => finding('info', code, message));
}

function heldFinding(
  {inventory}: ScaleDown,
  deployment: MachineDeployment,
  hold: PausedHold,
  victims: Victims,
): Finding {
  const cause = {
    'controller-crash': 'the template was edited meanwhile, which this release of the controller crashes on',
    'on-delete': 'OnDelete then leaves several MachineSets as they are',
  }[hold];
  const message = `Nothing scales now: spec.paused is set, and ${cause}. On resuming, ${describeVictims(victims)}.`;
  const resume = ['patch', qualifiedName(deployment), '--type=merge', '-p', '{"spec":{"paused":false}}'];
  return finding('warning', 'paused', message, {
    machines: allOf(victims),
    fix: kubectlCommand(inventory, deployment.namespace, ...resume),
  });
}
