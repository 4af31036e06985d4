import {autoscalerBounds} from '../../controllers/annotations.js';
import {controllerOf} from '../../controllers/registry.js';
import {qualifiedName} from '../../model/kinds.js';
import {type Group, hasAnnotation, hasLabel, isA, isGroup} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {type Claim, leftAsItIs, type Owner} from '../owner.js';
import {outOfReach, type Platform, unread, writableClaim} from '../platform.js';
import {EKS_CLUSTER, EKS_DECODER, EKS_GROUP, isEksManager} from './cluster.js';

const EKS: Platform = {
  title: 'EKS Anywhere',
  bypass:
    'Scaling the group directly seems to hold, but the Machine comes back with the next edit or upgrade, perhaps months later. Put the new count in your cluster file too, because eksctl anywhere upgrade applies that file again.',
};

export const NAMESPACE = 'eksa-system';

/** Only Snow's objects have these. */
const [NAME_LABEL, NAMESPACE_LABEL] = [`cluster.${EKS_GROUP}/cluster-name`, `cluster.${EKS_GROUP}/cluster-namespace`];

export const eksAnywhereOwner: Owner = {
  decoders: [EKS_DECODER],
  reads: (holder, known) => {
    if (!isGroup(holder) || !(holder.namespace === NAMESPACE || isAppliedByEks(holder))) return [];
    const {namespace, name} = placeOf(holder);
    // Someone who may not search all namespaces may still read the usual one.
    const places = namespace === undefined && known.gap(EKS_CLUSTER) ? [undefined, 'default'] : [namespace];
    return places.map((place) => ({type: EKS_CLUSTER, filter: {namespace: place, name}}));
  },
  detect: (below, snapshot) => {
    const {holder, field} = below;
    if (isGroup(holder)) return claimOnGroup(below, holder, snapshot);
    if (!isA(holder, EKS_CLUSTER) || holder.gitOpsName === undefined) return undefined;
    return {
      owner: {kind: 'Flux', name: holder.gitOpsName, writable: false},
      description: 'That object has a gitOpsRef, so Flux applies it from Git.',
      bypass:
        'Scaling the group directly deletes a Machine at once, and Flux puts the count back at its next interval.',
      field,
      holder: undefined,
    };
  },
  nameOf: ({namespace, name, clusterName}) =>
    namespace === NAMESPACE && name.startsWith(`${clusterName}-`) ? name.slice(clusterName.length + 1) : undefined,
};

export function isAppliedByEks(group: Group): boolean {
  return hasLabel(group, NAME_LABEL) || group.provenance.objectManagers.some(isEksManager);
}

export function placeOf({labels, clusterName}: Group): {namespace: string | undefined; name: string} {
  return {namespace: labels[NAMESPACE_LABEL], name: labels[NAME_LABEL] ?? clusterName};
}

function claimOnGroup(below: Claim, group: Group, snapshot: Snapshot): Claim | undefined {
  const isApplied = isAppliedByEks(group);
  if (!isApplied && group.namespace !== NAMESPACE) return undefined;
  const place = placeOf(group);
  const [cluster, another] = snapshot
    .all(EKS_CLUSTER)
    .filter(({namespace, name}) => name === place.name && namespace === (place.namespace ?? namespace));
  // Up to v0.18, and always on Snow, the count is applied to an autoscaled group too.
  const appliesCount =
    cluster?.isOnSnow === true || hasLabel(group, NAME_LABEL) || group.provenance.managers.some(isEksManager);
  const wanted = {type: EKS_CLUSTER, ...place};
  if (another) return outOfReach(EKS, wanted, 'Several namespaces have one of that name.');
  if (!cluster) {
    if (!isApplied && snapshot.isComplete(EKS_CLUSTER)) return undefined;
    return autoscalerBounds(group) && !appliesCount ? leftAsItIs(below) : unread(EKS, wanted, snapshot);
  }
  const isControlPlane = controllerOf(group).role === 'control-plane';
  // Upstream: `MachineDeploymentName`.
  const index = cluster.workers.findIndex(({name}) => `${cluster.name}-${name}` === group.name);
  const workers = isControlPlane ? undefined : cluster.workers[index];
  if (workers?.isAutoscaled && !appliesCount) return leftAsItIs(below);
  const entry = isControlPlane ? cluster.controlPlane : workers;
  if (entry?.count === undefined) {
    const problem =
      'It has no count for this group alone. On Nutanix, one count is divided among the groups of several failure domains.';
    return outOfReach(EKS, cluster, problem);
  }
  const path = [
    'spec',
    ...(isControlPlane ? ['controlPlaneConfiguration'] : ['workerNodeGroupConfigurations', index]),
    'count',
  ];
  const field = {object: cluster, path, entryName: workers?.name, replicas: entry.count, provenance: entry.provenance};
  const pauseKey = `${EKS_GROUP}/paused`;
  return {
    ...writableClaim(EKS, field, [
      cluster.hasFailure && 'its status has a failureMessage',
      cluster.hasPendingEdit && 'it has not finished with an earlier edit',
      hasAnnotation(cluster, `${EKS_GROUP}/managed-by-cli`) && 'eksctl anywhere is at work on it',
      cluster.isControlPlaneUnready && !isControlPlane && 'the control plane is not ready',
    ]),
    pause:
      cluster.annotations[pauseKey] === 'true' ? `${qualifiedName(cluster)} has the annotation ${pauseKey}` : undefined,
  };
}
