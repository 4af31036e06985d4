import {parentOf} from '../controllers/groups.js';
import {controllerNamedBy} from '../controllers/registry.js';
import {controllingReference, isGroup} from '../model/objects.js';
import {ownCountField} from './count-field.js';
import type {Owner} from './owner.js';

/** A MachineDeployment owns the counts of its MachineSets. */
export const parentGroupOwner: Owner = {
  detect: ({holder}, snapshot) => {
    if (!isGroup(holder)) return undefined;
    const parent = parentOf(snapshot, holder);
    const reference = controllingReference(holder);
    // One that was not read still owns the count, but nothing above it can be seen.
    const named = parent ? {kind: parent.type.kind, name: parent.name} : controllerNamedBy(reference) && reference;
    return (
      named && {
        owner: {kind: named.kind, name: named.name, writable: true},
        description: `${named.kind} ${named.name} owns the count.`,
        field: parent && ownCountField(parent),
        holder: parent,
        derivesCount: true,
      }
    );
  },
};
