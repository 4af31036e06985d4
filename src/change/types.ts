/** What `diff -o json` adds to a PlanList. Scripts depend on it: add fields freely, never rename or remove one. */

import type {GroupName, Plan, PlanList} from '../plan/types.js';

export interface Cause {
  readonly effect: 'count' | 'dropped-count' | 'removal' | 'rollout' | 'unknown';
  /** The object whose manifest does it. */
  readonly object: Required<GroupName>;
  readonly field: string | null;
  readonly summary: string;
}

/** Numbers of Machines. They hold even where it is open which ones go. */
export interface Change {
  readonly deletes: number;
  /** At most this many more may be deleted or replaced. */
  readonly mayDelete: number;
  readonly replaces: number;
  /** How many a rollout that this change starts replaces at a time. */
  readonly atATime: number | null;
  readonly causes: readonly Cause[];
}

export interface ChangePlan extends Plan {
  readonly change: Change;
}

export interface ChangeList extends PlanList {
  readonly items: readonly ChangePlan[];
  readonly diff: {
    /** `server`: every result is from a dry run. `local`: at least one was merged here. */
    readonly method: 'server' | 'local';
    /** How many objects of the manifests concern Machines, changed or not. */
    readonly objects: number;
    /** Groups that do not exist yet. */
    readonly newGroups: readonly (GroupName & {readonly replicas: number | null})[];
    /** Set if some of the change could not be held against any Machines. A gate does not pass then. */
    readonly isPartial: boolean;
    /** Namespaces of the manifests in which a dump has nothing at all. */
    readonly unknownNamespaces?: readonly string[];
  };
}
