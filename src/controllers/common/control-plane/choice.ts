import type {Machine} from '../../../model/objects.js';
import {groupBy} from '../../../util/collections.js';
import type {KubeadmRules, Tier} from '../../kubeadm/rules.js';

export interface Member {
  readonly machine: Machine;
  readonly isMarked: boolean;
  readonly isOutdated: boolean;
  readonly hasFailedComponent: boolean;
  /** The earliest releases write their choice on the Machine and stick to it. */
  readonly wasChosen: boolean;
  /** Its failure domain, if that is one the Cluster offers to its control plane. */
  readonly domain: string | undefined;
}

export interface Choice {
  readonly tier: Tier;
  /** Several when failure domains tie: the controller then draws one by chance. */
  readonly picks: readonly Member[];
}

const IN_TIER: Readonly<Record<Tier, (member: Member) => boolean>> = {
  chosen: ({wasChosen}) => wasChosen,
  'marked-outdated': ({isMarked, isOutdated}) => isMarked && isOutdated,
  marked: ({isMarked}) => isMarked,
  'outdated-unhealthy': ({isOutdated, hasFailedComponent}) => isOutdated && hasFailedComponent,
  outdated: ({isOutdated}) => isOutdated,
  any: () => true,
};

export function tierOf(member: Member, rules: KubeadmRules): Tier {
  return rules.tiers.find((tier) => IN_TIER[tier](member)) ?? 'any';
}

/** One choice of the controller: the eligible set, then the failure domain, then age. `members` are oldest first. */
export function choose(members: readonly Member[], rules: KubeadmRules): Choice {
  const tier = rules.tiers.find((candidate) => members.some(IN_TIER[candidate])) ?? 'any';
  const eligible = members.filter(IN_TIER[tier]);
  const outright = tier === 'chosen' ? eligible[0] : eligible.find(({domain}) => domain === undefined);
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
