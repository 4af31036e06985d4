/** What `diff` adds to a Plan and to a list of them. */

import {clusterKeyOf, isOpaque} from '../controllers/groups.js';
import type {Finding} from '../model/findings.js';
import type {ApiKind} from '../model/kinds.js';
import type {ObjectId} from '../model/manifest-change.js';
import type {Group, Identity} from '../model/objects.js';
import {type Reach, reachOfPlans} from '../plan/gates.js';
import type {Plan, PlanList} from '../plan/plan.js';
import {countWhere, sumBy} from '../util/collections.js';

export interface Cause {
  readonly effect: 'count' | 'dropped-count' | 'drift' | 'held' | 'removal' | 'rollout' | 'unattended' | 'unknown';
  /** The object whose manifest does it. */
  readonly object: ApiKind & Identity;
  readonly field: string | null;
  readonly summary: string;
}

export interface ChangePlan extends Plan {
  /** How many Machines a rollout that this change starts replaces at a time. */
  readonly atATime: number | undefined;
  readonly causes: readonly Cause[];
  /** Each sentence on what is not known, with the Machines that it leaves in doubt. */
  readonly doubts: readonly Pick<Finding, 'code' | 'message' | 'machines'>[];
}

export interface NewGroup extends ApiKind, Identity {
  readonly replicas: number | undefined;
}

/** A ClusterClass that changes, itself or in its templates. */
export interface ClassReach extends Identity {
  /** Every namespace was searched for its Clusters. A dump does not show that. */
  readonly isWhole: boolean;
  /** Those of every group that it reaches. */
  readonly plans: readonly ChangePlan[];
}

export function totalsOf({
  plans,
}: ClassReach): Record<'clusters' | 'replaces' | 'replacesIn' | 'mayReplace' | 'mayReplaceIn', number> {
  const clustersOf = (some: readonly ChangePlan[]): number => new Set(some.map(({group}) => clusterKeyOf(group))).size;
  const [sure, open] = [
    ({loss}: ChangePlan): number => loss.replaced,
    ({loss}: ChangePlan): number => loss.atMost - loss.sure,
  ];
  return {
    clusters: clustersOf(plans),
    replaces: sumBy(plans, sure),
    replacesIn: clustersOf(plans.filter(sure)),
    mayReplace: sumBy(plans, open),
    mayReplaceIn: clustersOf(plans.filter(open)),
  };
}

export const CLASSES = ['judged', 'unrelated', 'unknown'] as const;

export interface ChangedObject extends ObjectId {
  readonly class: (typeof CLASSES)[number];
}

export interface ChangeList extends PlanList<ChangePlan> {
  /** `server`: every result is from a dry run. `local`: at least one was merged here. `manifests`: there was nothing else to go by. */
  readonly method: 'server' | 'local' | 'manifests';
  readonly changed: readonly ChangedObject[];
  /** How many files or objects could not be read at all. They count as unknown. */
  readonly unread: number;
  /** The objects that install a controller or a platform, and change. */
  readonly upgrades: readonly ObjectId[];
  readonly clusterClasses: readonly ClassReach[];
  /** How many objects of the manifests concern Machines, changed or not. */
  readonly objects: number;
  readonly newGroups: readonly NewGroup[];
  /** Some of the change could not be held against any Machines. */
  readonly isPartial: boolean;
  /** The server would not take a manifest. */
  readonly isRefused: boolean;
  /** Namespaces of the manifests in which a dump has nothing at all. */
  readonly unknownNamespaces?: readonly string[];
}

export function reachOfChange(list: ChangeList, allowsEmpty: boolean): Reach {
  const isEmpty = !allowsEmpty && (list.objects === 0 || list.unknownNamespaces !== undefined);
  return {
    lack: isEmpty
      ? ['nothing', 'Check the files and the namespace. If that is as it should be, pass --allow-empty.']
      : undefined,
    isPartial: list.isPartial || reachOfPlans(list).isPartial,
    mayReplace: list.upgrades.length > 0,
  };
}

export function classCounts({changed, unread}: ChangeList): Record<ChangedObject['class'], number> {
  const countOf = (name: ChangedObject['class']): number => countWhere(changed, (one) => one.class === name);
  return {judged: countOf('judged'), unrelated: countOf('unrelated'), unknown: countOf('unknown') + unread};
}

/** Without a cluster, only a manifest can say how many Machines a group has. */
export function hasKnownCount(group: Group): boolean {
  return group.statesCount && !isOpaque(group);
}
