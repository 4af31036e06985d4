/** What a change of a ClusterClass, or of its templates, adds up to over all the Clusters that use it. */

import {LABEL} from '../model/keys.js';
import {isTemplateKind} from '../model/kinds.js';
import type {Edit} from '../model/manifest-change.js';
import {hasLabel} from '../model/objects.js';
import {Snapshot} from '../model/snapshot.js';
import {groupBy} from '../util/collections.js';
import type {ChangePlan, ClassReach} from './change-plan.js';
import type {Touched} from './effects.js';
import {isSharedKind} from './submissions.js';
import type {Extent} from './unmatched-edits.js';

export function classReaches(
  snapshot: Snapshot,
  touched: readonly Touched[],
  plans: readonly ChangePlan[],
  extent: Extent,
): ClassReach[] {
  const isWhole = extent === 'everything' && snapshot.origin.isLive && snapshot.capiCluster === undefined;
  const reached = touched.flatMap(({group, effects}, index) => {
    const [place, plan] = [snapshot.clusterOf(group)?.topology?.clusterClass, plans[index]];
    const isOfClass = (edit: Edit): boolean =>
      isSharedKind(edit) && edit.namespace === place?.namespace && (isTemplateKind(edit) || edit.name === place.name);
    return place && plan && hasLabel(group, LABEL.topologyOwned) && effects.some(({edit}) => isOfClass(edit))
      ? {place, plan}
      : [];
  });
  return [...groupBy(reached, ({place}) => `${place.namespace}/${place.name}`).values()].flatMap((ofClass) =>
    ofClass
      .slice(0, 1)
      .map(({place: {namespace, name}}) => ({namespace, name, isWhole, plans: ofClass.map(({plan}) => plan)})),
  );
}
