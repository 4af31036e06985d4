/** What a removal is asked for, and consists of. */

import type {Finding} from '../../model/findings.js';
import type {Group, Machine} from '../../model/objects.js';
import type {CountField} from '../../owners/count-field.js';
import type {Ownership} from '../../owners/ownership.js';
import type {PlanRequest} from '../../plan/plan-group.js';
import type {Plan} from '../../plan/plan.js';
import type {GuardTerms} from '../guards.js';
import type {MarkEdit} from '../mark/annotations.js';

export interface RemovalRequest extends GuardTerms, Pick<PlanRequest, 'labels' | 'chosen'> {
  /** States the final count. */
  readonly replicas?: number | undefined;

  /** Someone else lowers the count. */
  readonly noScale: boolean;
  /** The most Machines that may be named. */
  readonly maxDeletions?: number | undefined;
  /** How many Machines of a group go at a time. */
  readonly batch?: number | undefined;
  /** Why the server would not let the Machines be deleted directly, to complete "because ...". */
  readonly deletionRefusal?: string | undefined;
  /** It ends a surge. */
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
  /** Undefined if the Machines are held and deleted before the count falls. */
  readonly whyByMarks: string | undefined;
  /** The holds, or the marks. */
  readonly edits: readonly MarkEdit[];
  readonly scales: boolean;
  /** As if the named Machines were deleted or marked, and the count set. */
  readonly plan: Plan;
}

export interface GuardedRemoval extends Removal {
  readonly refusals: readonly Finding[];
}

/** A change of a group's count, for the sake of these Machines. */
export type CountWrite = Pick<Removal, 'group' | 'named' | 'field' | 'count'>;
