import {countWhere} from '../../../util/collections.js';
import type {Assessment} from './assessment.js';
import type {Member} from './choice.js';

export interface Variants {
  /** Every way the members could be outdated, the one with the fewest first. Undefined if there are too many. */
  readonly all: readonly (readonly Member[])[] | undefined;
  /** The controller's own count of up-to-date Machines rules out what was worked out here. */
  readonly contradictsCount: boolean;
}

const MAX_UNKNOWN = 9;

export function outdatedVariants({members, outdatedCount}: Assessment): Variants {
  const {min = 0, max = Infinity} = outdatedCount ?? {};
  const fitsCount = (variant: readonly Member[]): boolean => {
    const count = countWhere(variant, ({isOutdated}) => isOutdated);
    return count >= min && count <= max;
  };

  const all = combinations(members, ({freshness}) => freshness.state === 'unknown');
  if (!all || all.some(fitsCount)) return {all: all?.filter(fitsCount), contradictsCount: false};

  const doubted = combinations(
    members,
    ({freshness}) => freshness.state !== 'outdated' || freshness.caveat !== undefined,
  );
  return {all: doubted && [...all, ...doubted.filter(fitsCount)], contradictsCount: true};
}

function combinations(members: readonly Member[], isOpen: (member: Member) => boolean): Member[][] | undefined {
  const open = members.filter(isOpen);
  if (open.length > MAX_UNKNOWN) return undefined;
  return Array.from({length: 2 ** open.length}, (_, bits) =>
    members.map((member) =>
      open.includes(member) ? {...member, isOutdated: ((bits >> open.indexOf(member)) & 1) === 1} : member,
    ),
  );
}
