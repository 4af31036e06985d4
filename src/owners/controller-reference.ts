import {isSameKind} from '../model/kinds.js';
import {CLUSTER, controllingReference, isGroup} from '../model/objects.js';
import type {Owner} from './owner.js';

/** Some operator that is not modelled made the group, and will put its count back. */
export const controllerReferenceOwner: Owner = {
  detect: ({holder}) => {
    const reference = isGroup(holder) ? controllingReference(holder) : undefined;
    if (!reference || isSameKind(reference, CLUSTER)) return undefined;
    const {kind, name} = reference;
    return {
      owner: {kind, name, writable: false},
      description: `${kind} ${name} controls this group: change the count there.`,
      field: undefined,
      holder: undefined,
    };
  },
};
