import {serverSideOwner} from './appliers/applier.js';
import {argoCdOwner} from './appliers/argo-cd.js';
import {fleetOwner} from './appliers/fleet.js';
import {fluxHelmReleaseOwner} from './appliers/flux-helm-release.js';
import {fluxKustomizationOwner} from './appliers/flux-kustomization.js';
import {helmOwner} from './appliers/helm.js';
import {controllerReferenceOwner} from './controller-reference.js';
import {eksAnywhereOwner} from './eks-anywhere/owner.js';
import {externalPoolOwner} from './external-pool.js';
import {hiveOwner} from './hive.js';
import {hyperShiftOwner} from './hypershift.js';
import {k0rdentOwner} from './k0rdent.js';
import {magnumOwner} from './magnum.js';
import type {Owner} from './owner.js';
import {parentGroupOwner} from './parent-group.js';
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
