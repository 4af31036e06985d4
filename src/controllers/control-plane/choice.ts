/** One choice of a control plane that picks as kubeadm's does. Providers differ in their tiers and their use of domains. */
import type {Reason} from '../../model/fates.js';
import type {Cluster, Machine} from '../../model/objects.js';
import {groupBy} from '../../util/collections.js';
import {isMarked, type MarkRules} from '../../model/marks.js';
import type {Freshness} from './freshness.js';

export interface Member {
  readonly machine: Machine;
  readonly isMarked: boolean;
  readonly freshness: Freshness;
  /** Where its freshness is unknown, both values are tried. */
  readonly isOutdated: boolean;
  /** In the sense that this provider's tiers give to ill health. */
  readonly isAiling: boolean;
  /** Its failure domain, if that is one the Cluster offers to its control plane. */
  readonly domain: string | undefined;
}

export interface Tier {
  /** Undefined where only the failure domain and age are left to decide. */
  readonly reason: Reason | undefined;
  readonly includes: (member: Member) => boolean;
  readonly describe: (facts: {readonly mark: string; readonly freshness: string}) => string;
  /** Its oldest Machine goes, in whichever failure domain. */
  readonly ignoresDomains?: boolean;
}

export const MARKED_OUTDATED_TIER: Tier = {
  reason: 'marked-outdated',
  includes: ({isMarked, isOutdated}) => isMarked && isOutdated,
  describe: ({mark, freshness}) => `${mark}, and ${freshness}`,
};
export const MARKED_TIER: Tier = {reason: 'marked', includes: ({isMarked}) => isMarked, describe: ({mark}) => mark};
export const OUTDATED_TIER: Tier = {
  reason: 'outdated',
  includes: ({isOutdated}) => isOutdated,
  describe: ({freshness}) => freshness,
};
const LAST_TIER: Tier = {reason: undefined, includes: () => true, describe: ({freshness}) => freshness};

export interface ChoiceRules extends MarkRules {
  /** The first tier that has a Machine is the eligible set. After these, all Machines are. */
  readonly tiers: readonly Tier[];
  /** Which Machines of a failure domain are counted to rank it, and what breaks a tie. Empty if domains play no part. */
  readonly domainRanking: readonly ('eligible' | 'all')[];
}

export interface Choice {
  readonly tier: Tier;
  /** Several when failure domains tie: the controller then draws one by chance. */
  readonly picks: readonly Member[];
}

export function memberOf(
  machine: Machine,
  cluster: Cluster,
  rules: ChoiceRules,
  freshness: Freshness,
  isAiling: boolean,
): Member {
  return {
    machine,
    isMarked: isMarked(machine, rules),
    freshness,
    isOutdated: freshness.state === 'outdated',
    isAiling,
    domain: domainsInPlay(cluster, rules).find((domain) => domain === machine.failureDomain),
  };
}

export function domainsInPlay({controlPlaneDomains}: Cluster, {domainRanking}: ChoiceRules): readonly string[] {
  return domainRanking.length > 0 ? controlPlaneDomains : [];
}

export function tiersOf({tiers}: ChoiceRules): Tier[] {
  return [...tiers, LAST_TIER];
}

/**
 * The eligible set, then the failure domain, then age. `members` are oldest first.
 * Upstream: `selectMachineForInPlaceUpdateOrScaleDown`, then `FailureDomainWithMostMachines` and `failuredomains.PickMost`.
 */
export function choose(members: readonly Member[], rules: ChoiceRules): Choice {
  const tier = rules.tiers.find(({includes}) => members.some(includes)) ?? LAST_TIER;
  const eligible = members.filter(tier.includes);
  const outright = eligible.find(({domain}) => tier.ignoresDomains || domain === undefined);
  if (outright) return {tier, picks: [outright]};

  const byDomain = {eligible: groupBy(eligible, ({domain}) => domain), all: groupBy(members, ({domain}) => domain)};
  let domains = [...byDomain.eligible.keys()];
  for (const counted of rules.domainRanking) {
    const size = (domain: string | undefined): number => byDomain[counted].get(domain)?.length ?? 0;
    const largest = Math.max(...domains.map(size));
    domains = domains.filter((domain) => size(domain) === largest);
  }
  return {tier, picks: domains.flatMap((domain) => byDomain.eligible.get(domain)?.[0] ?? [])};
}
