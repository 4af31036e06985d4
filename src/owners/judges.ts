/** What the owners say of a change. It is apart from their registry so that only `diff` loads it. */

import type {ApplyRules, KindRules} from '../model/applying.js';
import type {ApiKind} from '../model/kinds.js';
import {ARGO_CD_APPLY, ARGO_CD_EDITS} from './appliers/argo-cd-edits.js';
import {FLEET_APPLY, FLEET_EDITS} from './appliers/fleet-edits.js';
import {
  FLUX_HELM_APPLY,
  FLUX_HELM_EDITS,
  FLUX_KUSTOMIZATION_APPLY,
  FLUX_KUSTOMIZATION_EDITS,
} from './appliers/flux-edits.js';
import {HELM_APPLY, HELM_EDITS} from './appliers/helm-edits.js';
import {PLAIN_APPLY} from './appliers/plain-edits.js';
import type {OwnerEdits} from './count-effects.js';
import {EKS_ANYWHERE_EDITS} from './eks-anywhere/edits.js';
import {HIVE_EDITS} from './hive/edits.js';
import {HYPERSHIFT_EDITS} from './hypershift/edits.js';
import {K0RDENT_EDITS} from './k0rdent/edits.js';
import {RANCHER_EDITS} from './rancher/edits.js';
import {TANZU_EDITS} from './tanzu/edits.js';
import {TOPOLOGY_EDITS} from './topology/edits.js';
import {topologyEffects} from './topology/topology-effects.js';

export const OWNER_EDITS: readonly OwnerEdits[] = [
  RANCHER_EDITS,
  HYPERSHIFT_EDITS,
  EKS_ANYWHERE_EDITS,
  HIVE_EDITS,
  TANZU_EDITS,
  K0RDENT_EDITS,
  {...TOPOLOGY_EDITS, effectsOn: topologyEffects},
  FLUX_KUSTOMIZATION_EDITS,
  FLUX_HELM_EDITS,
  ARGO_CD_EDITS,
  FLEET_EDITS,
  HELM_EDITS,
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

const KIND_RULES = OWNER_EDITS.flatMap(({kinds = []}) => kinds);

export function kindRulesOf(kind: ApiKind): KindRules | undefined {
  return KIND_RULES.find(({isFor}) => isFor(kind));
}
