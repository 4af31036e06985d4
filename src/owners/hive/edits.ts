/** What an edit of its object does to the groups that it may own. */

import {type ApiKind, isSameKind} from '../../model/kinds.js';
import {effectsOfDependency} from '../../model/manifest-change.js';
import {textAt} from '../../util/json.js';
import type {OwnerEdits} from '../count-effects.js';
import {HIVE_POOL, POOL_LABEL} from './owner.js';

function isHivePool(kind: ApiKind): boolean {
  return isSameKind(kind, HIVE_POOL);
}

export const HIVE_EDITS: OwnerEdits = {
  isOwnKind: isHivePool,
  groupNamespaces: (object) => (isHivePool(object) ? ['openshift-machine-api'] : undefined),
  effectsOn: ({group, proposal}) => {
    const pool = group.labels[POOL_LABEL];
    if (pool === undefined) return [];
    return proposal
      .editsWhere(isHivePool)
      .filter(({before, after}) => textAt(after ?? before, 'spec', 'name') === pool)
      .flatMap((edit) => effectsOfDependency(edit));
  },
};
