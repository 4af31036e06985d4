/** Picks so that what is left is spread as evenly as can be. */

import {groupBy} from '../../util/collections.js';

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
  for (const [index, value] of a.entries()) if (value !== b[index]) return value - (b[index] ?? 0);
  return 0;
}

/** How many are left of each value of each label. The most even spread is the one with the least sum of their squares. */
class Tally {
  private readonly sizes: Map<string, number>[] = [];

  constructor(members: readonly (readonly string[])[]) {
    for (const values of members) this.change(values, 1);
  }

  change(values: readonly string[], by: number): void {
    values.forEach((value, label) =>
      (this.sizes[label] ??= new Map()).set(value, (this.sizes[label].get(value) ?? 0) + by),
    );
  }

  /** What taking this one adds to each sum that counts. */
  priceOf({values, costs}: Candidate<unknown>): number[] {
    return [...values.map((value, label) => 1 - 2 * (this.sizes[label]?.get(value) ?? 0)), ...costs];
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

function oneAtATime<Item>(
  cells: readonly (readonly Candidate<Item>[])[],
  count: number,
  tally: Tally,
): Candidate<Item>[] {
  const queues = cells.map((cell) => cell.toReversed());
  const picks: Candidate<Item>[] = [];
  // A price only ever rises, so one that is out of date is a lower bound, and only the cheapest needs a second look.
  const offers = queues
    .flatMap((queue) => queue.slice(-1).map((head) => ({queue, price: tally.priceOf(head)})))
    .sort((a, b) => compare(b.price, a.price));
  for (let offer = offers.pop(); offer && picks.length < count; offer = offers.pop()) {
    const {queue, price} = offer;
    const head = queue.at(-1);
    if (head && compare(tally.priceOf(head), price) === 0) {
      picks.push(head);
      tally.change(head.values, -1);
      queue.pop();
    }
    const next = queue.at(-1);
    if (!next) continue;
    const latest = tally.priceOf(next);
    offers.splice(offers.findLastIndex((other) => compare(other.price, latest) > 0) + 1, 0, {queue, price: latest});
  }
  return picks;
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
