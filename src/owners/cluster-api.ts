/** The owners that Cluster API's own conventions show: a controller's reference, a parent group, and a pool that is scaled from outside. */
import {parentOf} from '../controllers/groups.js';
import {controllerNamedBy} from '../controllers/registry.js';
import {MACHINE_POOL} from '../controllers/workers/machine-pool.js';
import {ANNOTATION} from '../model/keys.js';
import {isSameKind} from '../model/kinds.js';
import {type ApiObject, CLUSTER, controllingReference, isA, isGroup, type Reference} from '../model/objects.js';
import type {Read} from '../model/reads.js';
import {ownCountField} from './count-field.js';
import type {Owner} from './owner.js';

/** The metadata of an object that another refers to. That is enough to see who applies it in turn. */
export function referredObjectReads(referrer: ApiObject, reference: Reference | undefined): Read[] {
  return reference
    ? [{type: reference, filter: {namespace: referrer.namespace, name: reference.name}, takesAnyKind: true}]
    : [];
}

/** Some operator that is not modelled made the group, or the Cluster whose topology has the count, and will put that back. */
export const controllerReferenceOwner: Owner = {
  reads: (holder) => referredObjectReads(holder, strangerControlling(holder)),
  detect: ({holder, field}, snapshot) => {
    const reference = strangerControlling(holder);
    if (!reference) return undefined;
    const {kind, name} = reference;
    return {
      owner: {kind, name, writable: false},
      description: `${kind} ${name} controls ${isGroup(holder) ? 'this group' : 'that Cluster'}, and so has the last word on the count.`,
      bypass:
        'Scaling the group directly deletes a Machine at once, and that controller is likely to put the count back soon.',
      field,
      holder: snapshot.get(reference, holder.namespace, name),
      change: ({from, to}) => `change the count from ${from} to ${to} in ${kind} ${name}.`,
    };
  },
};

function strangerControlling(holder: ApiObject): Reference | undefined {
  const reference = isGroup(holder) || isA(holder, CLUSTER) ? controllingReference(holder) : undefined;
  return reference && !isSameKind(reference, CLUSTER) && !controllerNamedBy(reference) ? reference : undefined;
}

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

/** A MachinePool can leave its size to the cloud's own autoscaler. */
export const externalPoolOwner: Owner = {
  detect: ({holder}) => {
    const name = isA(holder, MACHINE_POOL) ? holder.annotations[ANNOTATION.replicasManagedBy] : undefined;
    if (name === undefined || name === 'false') return undefined;
    return {
      owner: {kind: 'External', name, writable: false},
      description: `Something outside Cluster API${name ? ` (${name})` : ''} sizes this pool.`,
      field: undefined,
      holder: undefined,
    };
  },
};
