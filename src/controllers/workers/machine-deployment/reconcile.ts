import {ANNOTATION} from '../../../model/keys.js';
import {isDeleting, type Policy} from '../../../model/objects.js';
import {countWhere, sumBy} from '../../../util/collections.js';
import {pauseOf} from '../../annotations.js';
import {inOrder, qualifiesAsCurrent} from '../current-set.js';
import {moveTarget} from '../machine-set/moves.js';
import {isCreationDisabled, MachineSetRun} from '../machine-set/reconcile.js';
import {machinesMatching, setsOfDeployment} from '../membership.js';
import {limitsOf, type MachineDeployment, type MachineSet} from '../objects.js';
import type {WorkerWorld} from '../world.js';
import {type Counts, shrinkForOnDelete, sizeCurrentSet} from './counts.js';
import {type PausedHold, scaleWhilePaused} from './paused-scaling.js';
import {shrinkForRollingUpdate} from './rolling-update.js';

interface SetState extends Counts {
  /** Undefined for the set that this step creates. */
  readonly run: MachineSetRun | undefined;
  readonly qualifies: boolean;
  readonly liveAtStart: number;
  order: string | undefined;
  mayCreate: boolean;
}

export interface SetResult {
  readonly run: MachineSetRun | undefined;
  readonly isCurrent: boolean;
  /** Its `spec.replicas` when the controllers rest. */
  readonly replicas: number;
}

export interface DeploymentRun {
  /** In creation order. */
  readonly sets: readonly SetResult[];
  readonly isPaused: boolean;
  readonly hold: PausedHold | undefined;
  /** False if the step was cut short, because what follows cannot be known. */
  readonly hasRested: boolean;
  /**
   * An in-place update moves Machines between the sets, and there are more than the count.
   * The surplus then goes from whichever set has it once enough have moved, so any Machine may go.
   */
  readonly shrinksAmidMoves: boolean;
}

/** Real steps take a handful of rounds. This only stops counts that would swing for ever. */
const MAX_ROUNDS = 200;

/** Runs the MachineDeployment's and the MachineSets' controllers in turn until neither changes anything. */
export function runDeployment(
  world: WorkerWorld,
  deployment: MachineDeployment,
  desired: number,
  policy?: Policy,
): DeploymentRun {
  const {snapshot, rules} = world;
  const isPaused = !world.isResumed && pauseOf(snapshot, deployment) !== undefined;
  const states = setsOfDeployment(snapshot, deployment).map((set) => stateOf(world, deployment, set, desired));
  if (policy && (rules.orderReaches === 'no-set' || isPaused)) for (const state of states) state.order = policy;
  const edited = {...deployment, order: policy ?? deployment.order};
  const isMoving = states.some(({run}) => run && moveTarget(run.set, rules));

  let hold: PausedHold | undefined;
  let hasRested = false;
  for (let round = 0; round < (isMoving ? 1 : MAX_ROUNDS) && !hasRested; round++) {
    const before = fingerprint(states);
    if (!isPaused) hold = reconcileDeployment(world, edited, states, desired);
    states.forEach(reconcileSet);
    hasRested = !isMoving && fingerprint(states) === before;
  }

  const current = currentOf(states, world);
  const sets = states.map((state) => ({run: state.run, isCurrent: state === current, replicas: state.spec}));
  const shrinksAmidMoves = isMoving && !isPaused && sumBy(states, ({liveAtStart}) => liveAtStart) > desired;
  return {sets, isPaused, hold, hasRested, shrinksAmidMoves};
}

function stateOf(world: WorkerWorld, deployment: MachineDeployment, set: MachineSet, desired: number): SetState {
  const countIn = (annotation: string): number | undefined =>
    /^\d+$/.test(set.annotations[annotation] ?? '') ? Number(set.annotations[annotation]) : undefined;
  const live = countWhere(machinesMatching(world.snapshot, set), (machine) => !isDeleting(machine));
  return {
    run: new MachineSetRun(world, set, desired),
    qualifies: qualifiesAsCurrent(world, deployment, set),
    order: set.order,
    mayCreate: !isCreationDisabled(set, world),
    spec: set.replicas,
    target: set.replicas,
    have: set.statusReplicas,
    available: set.availableReplicas[world.rules.conditions],
    live,
    liveAtStart: live,
    maxReplicas: countIn(ANNOTATION.maxReplicas),
    desiredReplicas: countIn(ANNOTATION.desiredReplicas),
  };
}

const NEW_SET: Readonly<SetState> = {
  run: undefined,
  qualifies: true,
  order: undefined,
  mayCreate: true,
  spec: 0,
  target: 0,
  have: 0,
  available: 0,
  live: 0,
  liveAtStart: 0,
  maxReplicas: undefined,
  desiredReplicas: undefined,
};

function currentOf(states: readonly SetState[], {rules}: WorkerWorld): SetState | undefined {
  return inOrder(states, rules.currentSetOrder).find(({qualifies}) => qualifies);
}

/** One pass. Upstream: `sync` while rollouts are paused, and otherwise `rolloutRollingUpdate` or `rolloutOnDelete`. */
function reconcileDeployment(
  world: WorkerWorld,
  deployment: MachineDeployment,
  states: SetState[],
  desired: number,
): PausedHold | undefined {
  const {rules} = world;
  if (!deployment.isRolloutPaused && !currentOf(states, world)) states.push({...NEW_SET});
  const current = currentOf(states, world);
  const old = states.filter((state) => state !== current);
  const pass = {rules, all: states, old, current, ...limitsOf(deployment, desired)};

  let hold: PausedHold | undefined;
  if (deployment.isRolloutPaused || !current) {
    hold = scaleWhilePaused(pass, deployment);
  } else {
    sizeCurrentSet({...pass, current});
    (deployment.strategy === 'OnDelete' ? shrinkForOnDelete : shrinkForRollingUpdate)({...pass, current});
    current.mayCreate = true;
    if (deployment.strategy === 'OnDelete') for (const state of old) state.mayCreate = false;
  }
  if (hold === 'controller-crash') return hold;

  for (const state of states) {
    const isCurrent = state === current;
    const getsOrder = {
      'no-set': false,
      'current-if-given': isCurrent && !!deployment.order,
      current: isCurrent,
      all: true,
    };
    if (getsOrder[rules.orderReaches]) state.order = deployment.order;
    state.spec = state.target;
  }
  return hold;
}

function reconcileSet(state: SetState): void {
  const {run} = state;
  if (!run) {
    state.have = Math.max(state.have, state.spec);
    state.live = state.spec;
  } else if (run.reconcile(state.spec, state.order, state.mayCreate)) {
    state.have = run.have;
    state.available = run.available;
    state.live = state.liveAtStart + run.created - run.deletedCount;
  }
}

function fingerprint(states: readonly SetState[]): string {
  return states
    .map(({spec, have, available, live, maxReplicas = ''}) => `${spec} ${have} ${available} ${live} ${maxReplicas}`)
    .join(';');
}
