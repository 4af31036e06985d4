/** What an edit of its object does to the groups that it may own. */

import {topologyEntryName} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {effectsOfGuessedCount, type OwnerEdits} from '../count-effects.js';
import {KIND, referenceAbove} from './owner.js';

export const TANZU_EDITS: OwnerEdits = {
  isOwnKind: ({kind}) => kind === KIND,
  effectsOn: ({group, proposal}) => {
    const reference = referenceAbove(group, proposal.snapshot);
    const edit = reference && proposal.editOf(reference, group.namespace, reference.name);
    const name = topologyEntryName(group);
    const path = [
      'spec',
      'topology',
      ...(controllerOf(group).role === 'workers' ? ['nodePools', {name: name ?? ''}] : ['controlPlane']),
      'replicas',
    ];
    return edit
      ? effectsOfGuessedCount(
          edit,
          group,
          path,
          'Tanzu is closed source, so it is a guess that this count belongs to this group.',
        )
      : [];
  },
};
