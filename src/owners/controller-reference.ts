import {controllerNamedBy} from '../controllers/registry.js';
import {effectsOfDependency, removalEffect} from '../model/edits.js';
import {isSameKind} from '../model/kinds.js';
import {CLUSTER, controllingReference, isA, isGroup, type ApiObject, type Reference} from '../model/objects.js';
import type {Read} from '../model/reads.js';
import type {Owner} from './owner.js';

/** The metadata of an object that another refers to. That is enough to see who applies it in turn. */
export function referredObjectReads(referrer: ApiObject, reference: Reference | undefined): Read[] {
  return reference
    ? [{type: reference, filter: {namespace: referrer.namespace, name: reference.name}, takesAnyKind: true}]
    : [];
}

/** Some operator that is not modelled made the group, or the Cluster whose topology has the count, and will put that back. */
export const controllerReferenceOwner: Owner = {
  edits: {
    effectsOn: ({group, proposal}) =>
      [group, proposal.snapshot.clusterOf(group)].flatMap((holder) => {
        const reference = holder && strangerControlling(holder);
        const edit = reference && proposal.editOf(reference, group.namespace, reference.name);
        if (!edit || edit.isPlatforms) return [];
        return edit.after ? effectsOfDependency(edit) : [removalEffect(edit)];
      }),
  },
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
