/** The document that diff prints. */

import {type ChangeList, classCounts, totalsOf} from '../../diff/change-plan.js';
import {isOfClusterApi} from '../../model/kinds.js';
import type {UserFlags} from '../suggestions.js';
import {
  type ChangeDocument,
  type GroupName,
  type PlanDocument,
  planDocument,
  type PlanListDocument,
  planListDocument,
} from './plans.js';

export interface ChangePlanDocument extends PlanDocument {
  readonly change: ChangeDocument;
}

export interface ChangeListDocument extends PlanListDocument {
  readonly items: readonly ChangePlanDocument[];
  readonly diff: {
    /** `server`: every result is from a dry run. `local`: at least one was merged here. `manifests`: there was nothing else to go by. */
    readonly method: 'server' | 'local' | 'manifests';
    /** How many objects the change adds, edits or removes, by class. A file that could not be read counts as one that is unknown. */
    readonly classes: {readonly judged: number; readonly unrelated: number; readonly unknown: number};
    readonly changed: readonly (Required<GroupName> & {readonly class: 'judged' | 'unrelated' | 'unknown'})[];
    /** The objects that install a controller or a platform, and change. */
    readonly upgrades: readonly Required<GroupName>[];
    /** Each ClusterClass that changes, itself or in its templates: how many Clusters use it, and how many Machines in how many of them go. */
    readonly clusterClasses: readonly {
      readonly namespace: string;
      readonly name: string;
      /** Every namespace of a running cluster was searched. Otherwise more Clusters may use the class. */
      readonly isWhole: boolean;
      readonly clusters: number;
      readonly replaces: number;
      readonly replacesIn: number;
      readonly mayReplace: number;
      readonly mayReplaceIn: number;
    }[];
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

export function changeListDocument(list: ChangeList, flags: UserFlags): ChangeListDocument {
  const {method, objects, changed, upgrades, isPartial, unknownNamespaces} = list;
  const items = list.plans.map((plan) => {
    const {loss, atATime = null, causes} = plan;
    const change = {deletes: loss.sure, mayDelete: loss.atMost - loss.sure, replaces: loss.replaced, atATime, causes};
    return {...planDocument(plan, flags), change};
  });
  const clusterClasses = list.clusterClasses.map((one) => ({
    namespace: one.namespace,
    name: one.name,
    isWhole: one.isWhole,
    ...totalsOf(one),
  }));
  const newGroups = list.newGroups.map(({kind, apiGroup, namespace, name, replicas = null}) => ({
    kind,
    ...(isOfClusterApi({apiGroup}) ? {} : {apiGroup}),
    namespace,
    name,
    replicas,
  }));
  return {
    ...planListDocument({...list, plans: []}, flags),
    items,
    diff: {
      method,
      classes: classCounts(list),
      changed,
      upgrades,
      clusterClasses,
      objects,
      newGroups,
      isPartial,
      unknownNamespaces,
    },
  };
}
