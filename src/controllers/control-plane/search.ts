import type {Machine} from '../../model/objects.js';
import {countWhere} from '../../util/collections.js';
import type {Assessment} from './assessment.js';
import {choose, type Member} from './choice.js';

export interface Possibilities {
  readonly always: ReadonlySet<Machine>;
  readonly sometimes: ReadonlySet<Machine>;
  /** Who can go at each step. Empty when only the marks were reasoned about. */
  readonly steps: readonly ReadonlySet<Machine>[];
}

/** Members looked at before the search gives up. Nine Machines in nine domains need under 3,000. */
const SEARCH_BUDGET = 400_000;

/**
 * Follows every way the ties can fall, for each variant of the members (they differ in who is outdated).
 * Sequences that leave the same survivors are followed once. Undefined if that is too much work.
 */
export function searchSequences(
  variants: readonly (readonly Member[])[],
  stepCount: number,
  {awaitingRemediation, remediatesInAnyOrder, rules}: Assessment,
): Possibilities | undefined {
  const steps = Array.from({length: stepCount}, () => new Set<Machine>());
  const survivals = new Map<Machine, number>();
  let [outcomeCount, budget] = [0, SEARCH_BUDGET];

  for (const members of variants) {
    const bits = new Map(members.map(({machine}, index) => [machine, 1n << BigInt(index)]));
    let states = new Map([[0n, members]]);
    for (const candidates of steps) {
      const next = new Map<bigint, readonly Member[]>();
      for (const [deleted, remaining] of states) {
        const picks = choose(remaining, rules).picks.map(({machine}) => machine);
        // A remediation may or may not come first, and uses up a step if it does.
        const flagged = awaitingRemediation.filter((one) => (deleted & (bits.get(one) ?? 0n)) === 0n);
        for (const pick of [...(remediatesInAnyOrder ? flagged : flagged.slice(0, 1)), ...picks]) {
          candidates.add(pick);
          const key = deleted | (bits.get(pick) ?? 0n);
          if (next.has(key)) continue;
          if ((budget -= remaining.length) < 0) return undefined;
          next.set(
            key,
            remaining.filter(({machine}) => machine !== pick),
          );
        }
      }
      states = next;
    }
    outcomeCount += states.size;
    for (const {machine} of [...states.values()].flat()) survivals.set(machine, (survivals.get(machine) ?? 0) + 1);
  }

  const machines = (variants[0] ?? []).map(({machine}) => machine);
  return {
    always: new Set(machines.filter((machine) => !survivals.has(machine))),
    sometimes: new Set([...machines.filter((one) => (survivals.get(one) ?? 0) < outcomeCount), ...awaitingRemediation]),
    steps,
  };
}

/** What holds whatever else is unknown: marked Machines go before all others, remediation aside. */
export function reasonFromMarks({members, awaitingRemediation}: Assessment, stepCount: number): Possibilities {
  const marks = countWhere(members, ({isMarked}) => isMarked);
  const where = (test: (member: Member) => boolean): Machine[] => members.filter(test).map(({machine}) => machine);
  return {
    always: new Set(
      where(
        ({isMarked}) => stepCount >= members.length || (isMarked && marks + awaitingRemediation.length <= stepCount),
      ),
    ),
    sometimes: new Set([...where(({isMarked}) => stepCount > (isMarked ? 0 : marks)), ...awaitingRemediation]),
    steps: [],
  };
}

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
