/** The places, from 0, between which an item can be where the controller's order is open. */
export interface Span {
  readonly earliest: number;
  readonly latest: number;
}

/** Two age scores whose decays are this close are equal at some moments and not at others. */
const DECAY_RESOLUTION = 4.5e-16;

export function areTooClose(decay: number | undefined, other: number | undefined): boolean {
  return decay !== undefined && other !== undefined && Math.abs(decay - other) <= DECAY_RESOLUTION;
}

export function withSpans<Item, Placed>(
  sorted: readonly Item[],
  canSwap: (a: Item, b: Item) => boolean,
  place: (item: Item, span: Span) => Placed,
): Placed[] {
  const swapsWith = (item: Item, index: number): boolean =>
    index < sorted.length && canSwap(item, sorted[index] as Item);
  let [earliest, latest] = [0, 0];
  return sorted.map((item, index) => {
    while (earliest < index && !swapsWith(item, earliest)) earliest++;
    latest = Math.max(latest, index);
    while (swapsWith(item, latest + 1)) latest++;
    return place(item, {earliest, latest});
  });
}
