import type {Finding, FindingCode} from '../../model/findings.js';
import type {Group, Machine} from '../../model/objects.js';
import type {CountField} from '../../owners/count-field.js';
import type {Ownership} from '../../owners/ownership.js';
import type {Plan} from '../../plan/types.js';
import {countWhere} from '../../util/collections.js';
import {isWrite, type MarkEdit} from '../marks/edits.js';

export interface RemovalRequest {
  /** States the final count. */
  readonly replicas?: number | undefined;
  /** The findings to go ahead despite, where their guard allows that. */
  readonly allow: readonly FindingCode[];
  /** Someone else lowers the count. */
  readonly noScale: boolean;
  /** The most Machines that may be named. */
  readonly maxDeletions?: number | undefined;
  /** How many Machines of a group go at a time. */
  readonly batch?: number | undefined;
  /** It ends a surge. The count goes up and down again, so each write is tied to the very version that was read. */
  readonly replacing?: boolean;
  readonly reason?: string | undefined;
}

/** What it takes to remove the named Machines of one group. */
export interface Removal {
  readonly request: RemovalRequest;
  readonly group: Group;
  readonly named: readonly Machine[];
  /** Those that must be left: neither named nor deleting. */
  readonly survivors: readonly Machine[];
  /** Those of the named that go without any write, as after an earlier run has lowered the count. */
  readonly leaving: readonly Machine[];
  readonly ownership: Ownership;
  /** Where the count is written. Undefined for a group that is not modelled. */
  readonly field: CountField | undefined;
  readonly count: {readonly from: number; readonly to: number};
  readonly edits: readonly MarkEdit[];
  readonly scales: boolean;
  /** As if the named Machines were marked and the count set. */
  readonly plan: Plan;
  /** Set if the Machines go a few at a time. */
  readonly batches?: readonly Pick<Removal, 'named' | 'count'>[];
}

export interface GuardedRemoval extends Removal {
  readonly refusals: readonly Finding[];
}

export function writeCount({edits, scales}: Removal): number {
  return countWhere(edits, isWrite) + Number(scales);
}
