import type {Inventory} from '../../../model/inventory.js';
import {ANNOTATION} from '../../../model/keys.js';
import {CORE_GROUP} from '../../../model/kinds.js';
import {
  hasAnnotation,
  isDeleting,
  type Cluster,
  type KubeadmControlPlane,
  type Machine,
} from '../../../model/objects.js';
import {countWhere} from '../../../util/collections.js';
import {blocks, failedComponent, preflightObstacles, remediationQueue, type Obstacle} from '../../kubeadm/health.js';
import {membership} from '../../kubeadm/membership.js';
import {freshnessOf} from '../../kubeadm/outdated.js';
import type {KubeadmRules, Tier} from '../../kubeadm/rules.js';
import {isMarked} from '../marks.js';
import {pauseOf} from '../pause.js';
import {choose, tierOf, type Member} from './choice.js';
import {reasonFromMarks, searchSequences, type Possibilities} from './search.js';
import {outdatedVariants, type Assessed} from './variants.js';

export interface ControlPlaneWorld {
  readonly inventory: Inventory;
  readonly controlPlane: KubeadmControlPlane;
  readonly cluster: Cluster;
  readonly rules: KubeadmRules;
  readonly featureGates: Readonly<Record<string, boolean>>;
}

/** One Machine's turn in a sequence that runs until none is left. */
export interface Turn {
  readonly member: Assessed;
  readonly tier: Tier | 'remediation';
  /** How many Machines the controller could have picked at this turn. */
  readonly pickCount: number;
}

export type Stall = 'no-owner' | 'mixed-ownership' | 'no-infrastructure' | 'no-endpoint';
export type Doubt = 'count-mismatch' | 'unrecorded-release' | 'in-place-updates' | 'search-limit';

export interface ControlPlaneStep {
  readonly deleting: readonly Machine[];
  readonly strangers: readonly Machine[];
  readonly stepCount: number;
  readonly sequence: readonly Turn[];
  readonly possibilities: Possibilities;
  /** A rollout replaces these. Where it is only known that some are outdated, all the suspects. */
  readonly outdated: ReadonlySet<Machine>;
  readonly awaitingRemediation: readonly Machine[];
  readonly firstPicks: readonly Machine[];
  readonly obstacles: readonly Obstacle[];
  readonly blockedPicks: readonly Machine[];
  readonly stall: Stall | undefined;
  readonly doubts: readonly Doubt[];
}

/** The deletions that take a control plane down to `desired`, as if nothing paused or blocked them. */
export function runControlPlane(world: ControlPlaneWorld, desired: number): ControlPlaneStep {
  const {inventory, controlPlane, cluster, rules} = world;
  const {members: machines, strangers} = membership(inventory, controlPlane, rules);
  const living = machines.filter((machine) => !isDeleting(machine));
  const members = living.map((machine) => assess(world, machine));
  const stepCount = Math.max(living.length - desired, 0);
  const awaitingRemediation = remediationQueue(world, living);

  const upToDateCount = trustedUpToDateCount(world, members, machines.length);
  const variants = outdatedVariants(members, upToDateCount);
  const likely = variants.all?.[0] ?? members;
  const mayUpdateInPlace =
    rules.updatesInPlace &&
    world.featureGates.InPlaceUpdates === true &&
    members.some(({freshness}) => freshness.state !== 'up-to-date') &&
    countWhere(members, ({freshness}) => freshness.state === 'up-to-date') < desired;
  const searched = mayUpdateInPlace
    ? undefined
    : variants.all && searchSequences(variants.all, stepCount, awaitingRemediation, rules);

  const obstacles = preflightObstacles(world, cluster, machines);
  const isBlocked = (pick: Machine): boolean => obstacles.some((obstacle) => blocks(obstacle, pick));
  const everyVariant = variants.all ?? [members];
  const firstPicks = [
    ...new Set(everyVariant.flatMap((variant) => choose(variant, rules).picks.map(({machine}) => machine))),
  ];
  const isRollingOut = everyVariant.every((variant) => variant.some(({isOutdated}) => isOutdated));
  const isSuspect = (index: number): boolean =>
    upToDateCount === undefined || variants.contradictsCount
      ? members[index]?.isOutdated === true
      : isRollingOut && everyVariant.some((variant) => variant[index]?.isOutdated);

  const doubts: Record<Doubt, boolean> = {
    'count-mismatch': variants.contradictsCount,
    'unrecorded-release':
      !rules.isComparisonRecorded && (upToDateCount === undefined || rules.tiers.includes('chosen')),
    'in-place-updates': mayUpdateInPlace,
    'search-limit': !mayUpdateInPlace && !searched,
  };
  return {
    deleting: machines.filter(isDeleting),
    strangers,
    stepCount,
    sequence: oneSequence(members, likely, awaitingRemediation, isBlocked, rules),
    possibilities: searched ?? reasonFromMarks(members, stepCount, awaitingRemediation),
    outdated: new Set(living.filter((_, index) => isSuspect(index))),
    awaitingRemediation,
    firstPicks,
    obstacles,
    blockedPicks: firstPicks.filter(isBlocked),
    stall: stallOf(world, strangers),
    doubts: (Object.keys(doubts) as Doubt[]).filter((doubt) => doubts[doubt]),
  };
}

function assess(world: ControlPlaneWorld, machine: Machine): Assessed {
  const freshness = freshnessOf(world, machine);
  return {
    machine,
    freshness,
    isOutdated: freshness.state === 'outdated',
    isMarked: isMarked(machine, world.rules),
    hasFailedComponent: failedComponent(world, machine) !== undefined,
    wasChosen: hasAnnotation(machine, ANNOTATION.chosenForScaleDown),
    domain: world.cluster.controlPlaneDomains.find((domain) => domain === machine.failureDomain),
  };
}

/** The count in the status, if it describes these very Machines and there is a recomputation to check. */
function trustedUpToDateCount(
  world: ControlPlaneWorld,
  members: readonly Assessed[],
  machineCount: number,
): number | undefined {
  const {inventory, controlPlane, rules} = world;
  const followsClock = ({freshness}: Assessed): boolean =>
    freshness.state === 'outdated' && ['rollout-time', 'certificates'].includes(freshness.cause);
  const isCurrent =
    controlPlane.hasObservedSpec &&
    !pauseOf(inventory, controlPlane) &&
    controlPlane.statusReplicas === machineCount &&
    members.length === machineCount &&
    !members.some(followsClock);
  return isCurrent && !rules.reportsUpToDate ? controlPlane.upToDateReplicas : undefined;
}

/** Goes on past the desired count, so that survivors are ranked too. A blocked pick yields, since ties are redrawn. */
function oneSequence(
  members: readonly Assessed[],
  variant: readonly Member[],
  awaitingRemediation: readonly Machine[],
  isBlocked: (pick: Machine) => boolean,
  rules: KubeadmRules,
): Turn[] {
  const assessed = new Map(members.map((member) => [member.machine, member]));
  const turns: Turn[] = [];
  const take = (machine: Machine, tier: Turn['tier'], pickCount: number): void => {
    const member = assessed.get(machine);
    if (member) turns.push({member, tier, pickCount});
    assessed.delete(machine);
  };
  for (const machine of awaitingRemediation) take(machine, 'remediation', 1);

  const left = (): Member[] => variant.filter(({machine}) => assessed.has(machine));
  while (assessed.size > 0 && turns.length < MAX_TURNS) {
    const {tier, picks} = choose(left(), rules);
    const pick = picks.find(({machine}) => turns.length > 0 || !isBlocked(machine)) ?? picks[0];
    if (pick) take(pick.machine, tier, picks.length);
  }
  for (const tier of rules.tiers) {
    for (const member of left()) if (tierOf(member, rules) === tier) take(member.machine, tier, 1);
  }
  return turns;
}

/** Each turn looks at every member. Past this many, far beyond any real control plane, the rest go by tier and age. */
const MAX_TURNS = 200;

function stallOf({controlPlane, cluster, rules}: ControlPlaneWorld, strangers: readonly Machine[]): Stall | undefined {
  if (!controlPlane.owners.some(({kind, group}) => kind === 'Cluster' && group === CORE_GROUP)) return 'no-owner';
  if (!cluster.hasInfrastructure) return 'no-infrastructure';
  if (!cluster.hasEndpoint) return 'no-endpoint';
  return rules.refusesMixedOwnership && strangers.length > 0 ? 'mixed-ownership' : undefined;
}
