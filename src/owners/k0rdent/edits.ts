/** What an edit of its object does to the groups that it may own. */

import {controllerOf} from '../../controllers/registry.js';
import {isSameKind} from '../../model/kinds.js';
import {fieldsOf} from '../../model/manifest-change.js';
import {valueAt} from '../../util/json.js';
import {helmReleasePlace} from '../appliers/flux.js';
import {effectsOfGuessedCount, type OwnerEdits} from '../count-effects.js';
import {CLUSTER_DEPLOYMENT} from './owner.js';

export const K0RDENT_EDITS: OwnerEdits = {
  isOwnKind: (kind) => isSameKind(kind, CLUSTER_DEPLOYMENT),
  effectsOn: ({group, proposal}) => {
    // The release has the name of its ClusterDeployment.
    const release = helmReleasePlace(group) ?? helmReleasePlace(proposal.snapshot.clusterOf(group) ?? group);
    if (!release) return [];
    const {before, after} = proposal.statesOf(CLUSTER_DEPLOYMENT, release.namespace, release.name);
    const edit = (before ?? after) && proposal.editOf(CLUSTER_DEPLOYMENT, release.namespace, release.name);
    const key = controllerOf(group).role === 'workers' ? 'workersNumber' : 'controlPlaneNumber';
    const doubt = `Only in k0rdent's stock charts is ${key} known to be the count of this group.`;
    // With no workers, a stock chart changes the control plane too.
    const others =
      valueAt(edit?.after, 'spec', 'config', 'workersNumber') === 0
        ? []
        : fieldsOf('spec.config', 'workersNumber controlPlaneNumber');
    return edit ? effectsOfGuessedCount(edit, group, ['spec', 'config', key], doubt, others) : [];
  },
};
