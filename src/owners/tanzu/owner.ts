import {controllerOf} from '../../controllers/registry.js';
import {LABEL} from '../../model/keys.js';
import {qualifiedName, typeReferredTo} from '../../model/kinds.js';
import {type ApiObject, CLUSTER, hasLabel, isA, isGroup, type Reference} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {referredObjectReads} from '../cluster-api.js';
import type {Owner} from '../owner.js';
import {describeObject, platformOwner} from '../platform.js';

export const KIND = 'TanzuKubernetesCluster';

/** The vSphere Supervisor is closed source, so all of this comes from its manual. */
export const tanzuOwner: Owner = {
  reads: (holder, known) => referredObjectReads(holder, referenceAbove(holder, known)),
  detect: ({holder, field}, snapshot) => {
    const reference = referenceAbove(holder, snapshot);
    // A topology that leaves this count out leaves it to the autoscaler.
    if (!reference || (isGroup(holder) && hasLabel(holder, LABEL.topologyOwned))) return undefined;
    const {namespace} = holder;
    const object = {type: typeReferredTo(reference), namespace, name: reference.name};
    const isControlPlane = isGroup(holder)
      ? controllerOf(holder).role === 'control-plane'
      : field?.entryName === undefined;
    const pool =
      field?.entryName === undefined ? 'this group' : `this group, which may be the one called "${field.entryName}"`;
    return {
      owner: platformOwner(object, false),
      neverRun: 'Tanzu',
      description: `Tanzu keeps the count in ${describeObject(object)}.`,
      bypass: 'Scaling the group directly deletes a Machine at once, and Tanzu may put the count back at any time.',
      field,
      holder: snapshot.get(reference, namespace, reference.name),
      change: ({from, to}) =>
        isControlPlane
          ? 'leave the count as it is: Tanzu does not support shrinking a control plane.'
          : `change replicas from ${from} to ${to} under spec.topology.nodePools of ${qualifiedName(object)}, in the node pool of ${pool}.`,
    };
  },
};

/** It need not be a controller reference. */
export function referenceAbove(holder: ApiObject, snapshot: Snapshot): Reference | undefined {
  const cluster = isGroup(holder) ? snapshot.clusterOf(holder) : isA(holder, CLUSTER) ? holder : undefined;
  return cluster?.owners.find(({kind}) => kind === KIND);
}
