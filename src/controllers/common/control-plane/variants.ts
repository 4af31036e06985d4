import {countWhere} from '../../../util/collections.js';
import type {Freshness} from '../../kubeadm/outdated.js';
import type {Member} from './choice.js';

export interface Assessed extends Member {
  readonly freshness: Freshness;
}

export interface Variants {
  /** Every way the members could be outdated, the one with the fewest first. Undefined if there are too many. */
  readonly all: readonly (readonly Member[])[] | undefined;
  /** The controller's own count of up-to-date Machines rules out what was worked out here. */
  readonly contradictsCount: boolean;
}

const MAX_UNKNOWN = 9;

/** `upToDateCount` is the controller's own figure, where it can be trusted. */
export function outdatedVariants(members: readonly Assessed[], upToDateCount: number | undefined): Variants {
  const fitsCount = (variant: readonly Member[]): boolean =>
    upToDateCount === undefined || countWhere(variant, ({isOutdated}) => !isOutdated) === upToDateCount;

  const all = combinations(members, ({freshness}) => freshness.state === 'unknown');
  if (!all || all.some(fitsCount)) return {all: all?.filter(fitsCount), contradictsCount: false};

  // The comparison of kubeadm configurations is the one step that a client can get wrong.
  const doubted = combinations(
    members,
    ({freshness}) => freshness.state !== 'outdated' || freshness.cause === 'kubeadm-config',
  );
  return {all: doubted && [...all, ...doubted.filter(fitsCount)], contradictsCount: true};
}

function combinations(members: readonly Assessed[], isOpen: (member: Assessed) => boolean): Member[][] | undefined {
  const open = members.filter(isOpen);
  if (open.length > MAX_UNKNOWN) return undefined;
  return Array.from({length: 2 ** open.length}, (_, bits) =>
    members.map((member) =>
      open.includes(member) ? {...member, isOutdated: ((bits >> open.indexOf(member)) & 1) === 1} : member,
    ),
  );
}
