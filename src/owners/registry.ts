import {allGroups, isOpaque, parentOf, topologyEntryName} from '../controllers/groups.js';
import type {ObjectType} from '../model/kinds.js';
import type {Group} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {type Target, typesOf} from '../model/targets.js';
import {serverSideOwner} from './appliers/applier.js';
import {argoCdOwner} from './appliers/argo-cd.js';
import {fleetOwner} from './appliers/fleet.js';
import {fluxHelmReleaseOwner, fluxKustomizationOwner} from './appliers/flux.js';
import {helmOwner} from './appliers/helm.js';
import {controllerReferenceOwner, externalPoolOwner, parentGroupOwner} from './cluster-api.js';
import {eksAnywhereOwner} from './eks-anywhere/owner.js';
import {hiveOwner} from './hive/owner.js';
import {hyperShiftOwner} from './hypershift/owner.js';
import {k0rdentOwner} from './k0rdent/owner.js';
import {magnumOwner} from './magnum.js';
import type {Owner} from './owner.js';
import {rancherOwner} from './rancher/owner.js';
import {tanzuOwner} from './tanzu/owner.js';
import {topologyOwner} from './topology/owner.js';

/** At each link of a chain, the first of these that makes a claim is the next link. */
export const OWNERS: readonly Owner[] = [
  parentGroupOwner,
  // Platforms that make the group, or the Cluster whose topology has its count.
  rancherOwner,
  hyperShiftOwner,
  eksAnywhereOwner,
  hiveOwner,
  magnumOwner,
  tanzuOwner,
  k0rdentOwner,
  controllerReferenceOwner,
  externalPoolOwner,
  topologyOwner,
  // Programs that apply a manifest. Most of them leave Helm's trace as well as their own.
  fluxKustomizationOwner,
  fluxHelmReleaseOwner,
  argoCdOwner,
  fleetOwner,
  helmOwner,
  serverSideOwner,
];

/** The groups that a target could mean: by their own names, or by those that their owners give them. */
export function groupsCalled(snapshot: Snapshot, target: Target): Group[] {
  const {type, name} = target;
  const owners = OWNERS.filter((owner) => !type || owner.target?.type === type);
  const hasOwnersName = (group: Group): boolean =>
    owners.some(({nameOf}) => nameOf?.(group) === name) && !parentOf(snapshot, group);
  // The kind of an opaque control plane is known only as the user spelled it.
  const hasType = (group: Group): boolean =>
    !type ||
    typesOf(target).some(
      (wanted) =>
        group.type === wanted || (isOpaque(group) && group.type.kind.toLowerCase() === wanted.kind.toLowerCase()),
    );
  const named = allGroups(snapshot).filter(
    (group) => (group.name === name && hasType(group)) || (!type && topologyEntryName(group) === name),
  );
  return named.length > 0 ? named : allGroups(snapshot).filter(hasOwnersName);
}

export function ownerTypes(): ObjectType[] {
  return OWNERS.flatMap(({target}) => target?.type ?? []);
}

export function ownerTargetOf(target: Target | undefined): Owner['target'] {
  return target?.type && OWNERS.find((owner) => owner.target?.type === target.type)?.target;
}
