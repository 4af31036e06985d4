import {allGroups, isOpaque, parentOf, topologyEntryName} from '../controllers/groups.js';
import type {ApplyRules, KindRules} from '../model/applying.js';
import type {ApiKind, ObjectType} from '../model/kinds.js';
import type {Group} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {type Target, typesOf} from '../model/targets.js';
import {PLAIN_APPLY, serverSideOwner} from './appliers/applier.js';
import {ARGO_CD_APPLY, argoCdOwner} from './appliers/argo-cd.js';
import {FLEET_APPLY, fleetOwner} from './appliers/fleet.js';
import {
  FLUX_HELM_APPLY,
  FLUX_KUSTOMIZATION_APPLY,
  fluxHelmReleaseOwner,
  fluxKustomizationOwner,
} from './appliers/flux.js';
import {HELM_APPLY, helmOwner} from './appliers/helm.js';
import {controllerReferenceOwner, externalPoolOwner, parentGroupOwner} from './cluster-api.js';
import {eksAnywhereOwner} from './eks-anywhere/owner.js';
import {hiveOwner} from './hive.js';
import {hyperShiftOwner} from './hypershift/owner.js';
import {k0rdentOwner} from './k0rdent.js';
import {magnumOwner} from './magnum.js';
import type {Owner} from './owner.js';
import {rancherOwner} from './rancher/owner.js';
import {tanzuOwner} from './tanzu.js';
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

/** The first whose trace an object has is the one that applies it. */
export const APPLIERS: readonly ApplyRules[] = [
  FLUX_KUSTOMIZATION_APPLY,
  FLUX_HELM_APPLY,
  ARGO_CD_APPLY,
  FLEET_APPLY,
  HELM_APPLY,
  PLAIN_APPLY,
];

export function kindRulesOf(kind: ApiKind): KindRules | undefined {
  return OWNERS.flatMap(({edits}) => edits?.kinds ?? []).find(({isFor}) => isFor(kind));
}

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
