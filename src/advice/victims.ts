import type {Machine} from '../model/objects.js';
import {listed} from '../util/words.js';

/** Who would go: for certain, and perhaps. */
export interface Victims<Item = Machine> {
  readonly sure: readonly Item[];
  readonly possible: readonly Item[];
}

/** Empty if there are none. */
export function describeVictims({sure, possible}: Victims<string | {readonly name: string}>): string {
  return [
    ...(sure.length > 0 ? [`${listed(sure)} would go`] : []),
    ...(possible.length > 0 ? [`${listed(possible, 'or')} might go`] : []),
  ].join(', and ');
}

export function allOf({sure, possible}: Victims): Machine[] {
  return [...sure, ...possible];
}
