/** Picks so that what is left is spread as evenly as can be. */

import {groupBy, remember} from '../../util/collections.js';

export interface Candidate<Item> {
  readonly item: Item;
  /** Its value of each label, the one that counts most first. */
  readonly values: readonly string[];
  /** Among equally even picks, the lowest sums of these win, the first before the second. */
  readonly costs: readonly number[];
}

/** Ways to share the picks out among combinations of values. With more than this, they are picked one at a time. */
const SEARCH_LIMIT = 100_000;

function compare(a: readonly number[], b: readonly number[]): number {
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return (a[index] ?? 0) - (b[index] ?? 0);
  return 0;
}

/** How many are left of one value of one label. */
interface Share {
  size: number;
}

/** How many are left of each value of each label. The most even spread is the one with the least sum of their squares. */
class Tally {
  private readonly shares: Map<string, Share>[] = [];

  constructor(members: readonly (readonly string[])[]) {
    for (const values of members) this.change(values, 1);
  }

  change(values: readonly string[], by: number): void {
    for (const share of this.sharesOf(values)) share.size += by;
  }

  sharesOf(values: readonly string[]): Share[] {
    return values.map((value, label) => remember((this.shares[label] ??= new Map()), value, () => ({size: 0})));
  }

  /** What taking this one adds to each sum that counts. */
  priceOf({values, costs}: Candidate<unknown>): number[] {
    return [...this.sharesOf(values).map(({size}) => 1 - 2 * size), ...costs];
  }
}

/** `members` are the values of all who are still there, the candidates included. */
export function mostEven<Item>(
  candidates: readonly Candidate<Item>[],
  count: number,
  members: readonly (readonly string[])[],
): Item[] {
  const cheapestFirst = candidates.toSorted((a, b) => compare(a.costs, b.costs));
  const cells = [...groupBy(cheapestFirst, ({values}) => JSON.stringify(values)).values()];
  // For one label, picking one at a time is exact. For several it is so only in the first.
  const exact = (candidates[0]?.values.length ?? 0) > 1 ? searched(cells, count, new Tally(members)) : undefined;
  return (exact ?? oneAtATime(cells, count, new Tally(members))).map(({item}) => item);
}

/** Candidates with the same values, and which of them is next. */
interface Queue<Item> {
  readonly shares: readonly Share[];
  readonly waiting: Candidate<Item>[];
}

/** It goes by the fuller value of each label in turn, and then by the costs. */
function goesBefore<Item>(a: Queue<Item>, b: Queue<Item>): boolean {
  for (let label = 0; label < a.shares.length; label++) {
    const lead = (a.shares[label]?.size ?? 0) - (b.shares[label]?.size ?? 0);
    if (lead !== 0) return lead > 0;
  }
  return compare(a.waiting.at(-1)?.costs ?? [], b.waiting.at(-1)?.costs ?? []) < 0;
}

/** Queues that one pick compares. Up to a thousand Machines, that is all of those with the fullest first label. */
const MAX_RIVALS = 1000;

function oneAtATime<Item>(
  cells: readonly (readonly Candidate<Item>[])[],
  count: number,
  tally: Tally,
): Candidate<Item>[] {
  const queues = cells.map((cell) => ({shares: tally.sharesOf(cell[0]?.values ?? []), waiting: cell.toReversed()}));
  const byFirst = groupBy(queues, ({shares}) => shares[0]);
  // The values of the first label, by how many are left of each. A pick moves one of them down by one.
  const levels: Set<Queue<Item>[]>[] = [];
  const file = (row: Queue<Item>[]): void => {
    if (row[0]) (levels[row[0].shares[0]?.size ?? 0] ??= new Set()).add(row);
  };
  for (const row of byFirst.values()) file(row);

  const picks: Candidate<Item>[] = [];
  for (let level = levels.length - 1; level >= 0 && picks.length < count;) {
    const best = bestIn(levels[level] ?? []);
    const pick = best?.queue.waiting.pop();
    if (!best || !pick) {
      level--;
      continue;
    }
    picks.push(pick);
    tally.change(pick.values, -1);
    if (best.queue.waiting.length === 0) best.row.splice(best.row.indexOf(best.queue), 1);
    levels[level]?.delete(best.row);
    file(best.row);
  }
  return picks;
}

function bestIn<Item>(rows: Iterable<Queue<Item>[]>): {row: Queue<Item>[]; queue: Queue<Item>} | undefined {
  let [best, left]: [ReturnType<typeof bestIn<Item>>, number] = [undefined, MAX_RIVALS];
  for (const row of rows) {
    for (const queue of row) {
      if (!best || goesBefore(queue, best.queue)) best = {row, queue};
      if (--left === 0) return best;
    }
  }
  return best;
}

function searched<Item>(
  cells: readonly (readonly Candidate<Item>[])[],
  count: number,
  tally: Tally,
): Candidate<Item>[] | undefined {
  let best: {picks: Candidate<Item>[]; price: readonly number[]} | undefined;
  let budget = SEARCH_LIMIT;
  const picks: Candidate<Item>[] = [];
  const visit = (cell: number, taken: number, price: readonly number[]): void => {
    if (picks.length === count) best = !best || compare(price, best.price) < 0 ? {picks: [...picks], price} : best;
    if (picks.length === count || cell === cells.length || budget-- < 0) return;
    const next = cells[cell]?.[taken];
    if (next) {
      const total = tally.priceOf(next).map((part, index) => part + (price[index] ?? 0));
      tally.change(next.values, -1);
      picks.push(next);
      visit(cell, taken + 1, total);
      picks.pop();
      tally.change(next.values, 1);
    }
    visit(cell + 1, 0, price);
  };
  if (cells.length + count <= 200) visit(0, 0, []);
  return budget < 0 ? undefined : best?.picks;
}
