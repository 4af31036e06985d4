import type {Machine} from '../../model/objects.js';
import {countWhere} from '../../util/collections.js';
import {blocks, type Assessment} from './assessment.js';
import {choose, tiersOf, type Member, type Tier} from './choice.js';
import {reasonFromMarks, searchSequences, type Possibilities} from './search.js';
import {outdatedVariants} from './search.js';

/** One Machine's turn in a sequence that runs until none is left. */
export interface Turn {
  readonly member: Member;
  readonly tier: Tier | 'remediation';
  /** How many Machines the controller could have picked at this turn. */
  readonly pickCount: number;
}

export interface ControlPlaneRun extends Assessment {
  readonly stepCount: number;
  readonly sequence: readonly Turn[];
  readonly possibilities: Possibilities;
  /** A rollout replaces these. Where it is only known that some are outdated, all the suspects. */
  readonly outdated: ReadonlySet<Machine>;
  readonly firstPicks: readonly Machine[];
  readonly blockedPicks: readonly Machine[];
  readonly mayUpdateInPlace: boolean;
}

const COUNT_MISMATCH =
  "The controller's count of up-to-date Machines differs from the plugin's own, so the plan allows for either being right.";
const SEARCH_LIMIT = 'There are too many possible sequences to follow, so only the marks were taken into account.';

/**
 * The deletions that take a control plane down to `desired`, as if nothing paused or blocked them.
 * Upstream: `scaleDownControlPlane`, once for each Machine.
 */
export function runControlPlane(assessment: Assessment, desired: number): ControlPlaneRun {
  const {members, rules, obstacles, outdatedCount} = assessment;
  const stepCount = Math.max(members.length - desired, 0);
  const variants = outdatedVariants(assessment);
  const upToDate = countWhere(members, ({freshness}) => freshness.state === 'up-to-date');
  const mayUpdateInPlace = assessment.updatesInPlace && upToDate < members.length && upToDate < desired;
  const searched = mayUpdateInPlace ? undefined : variants.all && searchSequences(variants.all, stepCount, assessment);

  const isBlocked = (pick: Machine): boolean => obstacles.some((obstacle) => blocks(obstacle, pick));
  const everyVariant = variants.all ?? [members];
  const firstPicks = [
    ...new Set(everyVariant.flatMap((variant) => choose(variant, rules).picks.map(({machine}) => machine))),
  ];
  const isSuspect = ({isOutdated, freshness}: Member, index: number): boolean => {
    if (!outdatedCount || variants.contradictsCount) return isOutdated;
    if (!variants.all) return isOutdated || (outdatedCount.min > 0 && freshness.state === 'unknown');
    const isRollingOut = everyVariant.every((variant) => variant.some((one) => one.isOutdated));
    return isRollingOut && everyVariant.some((variant) => variant[index]?.isOutdated);
  };

  return {
    ...assessment,
    stepCount,
    sequence: oneSequence(assessment, everyVariant[0] ?? members, isBlocked),
    possibilities: searched ?? reasonFromMarks(assessment, stepCount),
    outdated: new Set(members.filter(isSuspect).map(({machine}) => machine)),
    firstPicks,
    blockedPicks: firstPicks.filter(isBlocked),
    mayUpdateInPlace,
    doubts: [
      ...(variants.contradictsCount ? [COUNT_MISMATCH] : []),
      ...assessment.doubts,
      ...(mayUpdateInPlace || searched ? [] : [SEARCH_LIMIT]),
    ],
  };
}

/** Each turn looks at every member. Past this many, far beyond any real control plane, the rest go by tier and age. */
const MAX_TURNS = 200;

/** Goes on past the desired count, so that survivors are ranked too. A blocked pick yields, since ties are redrawn. */
function oneSequence(
  {members, awaitingRemediation, rules}: Assessment,
  variant: readonly Member[],
  isBlocked: (pick: Machine) => boolean,
): Turn[] {
  const waiting = new Map(members.map((member) => [member.machine, member]));
  const turns: Turn[] = [];
  const take = (machine: Machine, tier: Turn['tier'], pickCount: number): void => {
    const member = waiting.get(machine);
    if (member) turns.push({member, tier, pickCount});
    waiting.delete(machine);
  };
  for (const machine of awaitingRemediation) take(machine, 'remediation', 1);

  const left = (): Member[] => variant.filter(({machine}) => waiting.has(machine));
  while (waiting.size > 0 && turns.length < MAX_TURNS) {
    const {tier, picks} = choose(left(), rules);
    const pick = picks.find(({machine}) => turns.length > 0 || !isBlocked(machine)) ?? picks[0];
    if (pick) take(pick.machine, tier, picks.length);
  }
  for (const tier of tiersOf(rules)) {
    for (const {machine} of left().filter(tier.includes)) take(machine, tier, 1);
  }
  return turns;
}
