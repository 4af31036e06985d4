import {controllerOf} from '../../controllers/registry.js';
import {type ApiKind, qualifiedName, typeReferredTo} from '../../model/kinds.js';
import {type ApiObject, isA, isGroup, type Reference} from '../../model/objects.js';
import {HELM_RELEASE} from '../appliers/flux.js';
import {referredObjectReads} from '../cluster-api.js';
import type {Owner} from '../owner.js';
import {describeObject, platformOwner} from '../platform.js';

export const CLUSTER_DEPLOYMENT: ApiKind = {apiGroup: 'k0rdent.mirantis.com', kind: 'ClusterDeployment'};

/** k0rdent makes a Flux HelmRelease from each ClusterDeployment, without drift detection. */
export const k0rdentOwner: Owner = {
  reads: (holder) => referredObjectReads(holder, deploymentOf(holder)),
  detect: ({holder, field}, snapshot) => {
    const reference = deploymentOf(holder);
    if (!reference) return undefined;
    const {namespace} = holder;
    const object = {type: typeReferredTo(reference), namespace, name: reference.name};
    const isControlPlane = isGroup(field?.object) && controllerOf(field.object).role === 'control-plane';
    const trap =
      ' In the chart aws-standalone-cp, 0 workers also removes the group and changes the control plane, which replaces its Machines.';
    return {
      owner: platformOwner(object, false),
      neverRun: 'k0rdent',
      description: `k0rdent makes that HelmRelease from ${describeObject(object)}.`,
      bypass:
        'Scaling the group directly deletes a Machine at once, and lasts until an upgrade of the release sets the count again.',
      field,
      holder: snapshot.get(reference, namespace, reference.name),
      change: ({from, to}) =>
        `change the count from ${from} to ${to} under spec.config of ${qualifiedName(object)}. The stock charts call it ${isControlPlane ? 'controlPlaneNumber' : 'workersNumber'}.${to === 0 ? trap : ''}`,
    };
  },
};

function deploymentOf(holder: ApiObject): Reference | undefined {
  return isA(holder, HELM_RELEASE) ? holder.owners.find(({kind}) => kind === CLUSTER_DEPLOYMENT.kind) : undefined;
}
