/** What `marks` and `deletions` print as JSON. Scripts depend on it: add fields freely, never rename or remove one. */

import type {Stage} from '../../controllers/machine/api.js';
import type {PastCause} from '../../controllers/past-causes.js';
import type {Forecast} from '../../drain/types.js';
import type {MarkDetails} from '../../model/mark-details.js';
import {isMachine} from '../../model/objects.js';
import type {RemovalRecord} from '../../model/records.js';
import type {Snapshot} from '../../model/snapshot.js';
import {suggest} from '../../model/suggestions.js';
import {type Deletion, recordsInScope} from '../../plan/deletion-list.js';
import type {FoundMark, ListingRequest, MarkEffect} from '../../plan/mark-list.js';
import {goneMachines} from '../../plan/past-deletions.js';
import {lostBefore, stuckOwners} from '../../plan/stuck-owners.js';
import {formatTime} from '../../util/time.js';
import {offer, type UserFlags} from '../suggestions.js';
import {type ListedMachine, listedMachine} from './listed-machine.js';
import {API_VERSION, foreignApiGroup, type GroupName, groupName, type PlanDocument} from './plans.js';

export interface ListedMark extends MarkDetails {
  readonly type: 'mark' | 'label' | 'ignored-key' | 'template' | 'replace-note' | 'hold';
  /** Only for a Machine that is not Cluster API's. */
  readonly apiGroup?: string;
  readonly namespace: string;
  /** Null for a mark in a template. */
  readonly machine: string | null;
  readonly node: string | null;
  readonly cluster: string;
  readonly group: GroupName | null;
  /**
   * The next scale-down would take the Machine (`next`), might (`maybe-next`) or would not (`parked`). `spent`: it is being deleted.
   * `unknown`: its group cannot be ranked. `ignored`: no controller reads the key. `marks-all`: it is in a template.
   */
  readonly effect: MarkEffect;
  readonly explanation: string;
  /** Clears a mark, or puts a look-alike right. Where that could do harm, it only shows the object. */
  readonly fix: string;
}

export interface MarkListDocument {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'MarkList';
  readonly evaluatedAt: string;
  readonly items: readonly ListedMark[];
}

export interface WayOutDocument {
  readonly action: string;
  readonly cost: string;
  /** Null where it has to be done in the workload cluster, or is too harmful to paste. */
  readonly command: string | null;
}

export interface ListedDeletion extends ListedMachine {
  readonly deletedAt: string;
  /** Null if nothing tells. */
  readonly cause: PastCause | null;
  /** What it needs, and was deleted before it. */
  readonly deletedFirst: readonly string[];
  readonly phase: Stage;
  readonly heldBy: string;
  /** A normal deletion would be past this phase by now. */
  readonly overdue: boolean;
  readonly hooks: readonly {readonly name: string; readonly owner: string | null}[];
  /** The controller's own words. */
  readonly report: string | null;
  readonly timeoutAt: string | null;
  readonly waysOut: readonly WayOutDocument[];
  readonly drain?: Forecast;
  readonly workload?: PlanDocument['workload'];
}

/** A Cluster or a group that is being deleted, although none of its Machines is. */
export interface StuckDocument {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly deletedAt: string;
  readonly report: string | null;
  readonly deletedFirst: readonly string[];
  /** It shows the object, with its finalizers. */
  readonly command: string | null;
}

export interface GoneDocument {
  readonly namespace: string;
  readonly name: string;
  readonly node: string | null;
  readonly time: string;
  readonly cause: PastCause | null;
}

export interface DeletionListDocument {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'DeletionList';
  readonly evaluatedAt: string;
  readonly items: readonly ListedDeletion[];
  readonly stuck: readonly StuckDocument[];
  /** The Machines that Events show to have gone in the last hour, newest first, without those in `recent`. */
  readonly gone: readonly GoneDocument[];
  /** The removals and replacements whose Events the server still has, newest first. */
  readonly recent: readonly RemovalRecord[];
}

export function markListDocument(snapshot: Snapshot, marks: readonly FoundMark[], flags: UserFlags): MarkListDocument {
  const items = marks.map(({type, holder, group, details, effect, explanation, suggestion}): ListedMark => {
    const machine = isMachine(holder) ? holder : undefined;
    return {
      type,
      ...(machine && foreignApiGroup(machine.type)),
      namespace: holder.namespace,
      machine: machine?.name ?? null,
      node: machine?.node ?? null,
      cluster: holder.clusterName,
      group: group ? groupName(group) : null,
      ...details,
      effect,
      explanation,
      fix: offer(suggestion, {snapshot}, flags) ?? '',
    };
  });
  return {apiVersion: API_VERSION, kind: 'MarkList', evaluatedAt: formatTime(snapshot.now), items};
}

export function deletionListDocument(
  snapshot: Snapshot,
  request: ListingRequest,
  deletions: readonly Deletion[],
  flags: UserFlags,
): DeletionListDocument {
  const recent = recordsInScope(snapshot, request);
  const items = deletions.map(
    ({machine, group, hold, isOverdue, cause = null, lost, waysOut, drain, workload}): ListedDeletion => {
      return {
        ...listedMachine(machine, group),
        deletedAt: formatTime(machine.deletedAt ?? snapshot.now),
        cause,
        deletedFirst: lost,
        phase: hold.stage,
        heldBy: hold.description,
        overdue: isOverdue,
        hooks: (hold.hooks ?? []).map(({name, owner = null}) => ({name, owner})),
        report: hold.report ?? null,
        timeoutAt: hold.endsAt === undefined ? null : formatTime(hold.endsAt),
        waysOut: waysOut.map(({action, cost, suggestion}) => ({
          action,
          cost,
          command: offer(suggestion, {snapshot}, flags),
        })),
        drain,
        workload,
      };
    },
  );
  const stuck = stuckOwners(snapshot, request).map(({object, report = null}): StuckDocument => {
    const {type, namespace, name, deletedAt = snapshot.now} = object;
    const command = offer(suggest('describe', [object]), {snapshot}, flags);
    return {
      kind: type.kind,
      namespace,
      name,
      deletedAt: formatTime(deletedAt),
      report,
      deletedFirst: lostBefore(snapshot, object),
      command,
    };
  });
  const gone = goneMachines(snapshot, request, snapshot.events ?? [], recent).map(
    ({namespace, name, node = null, time, cause = null}) => ({namespace, name, node, time: formatTime(time), cause}),
  );
  return {
    apiVersion: API_VERSION,
    kind: 'DeletionList',
    evaluatedAt: formatTime(snapshot.now),
    items,
    stuck,
    gone,
    recent,
  };
}
