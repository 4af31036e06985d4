/** The RKE2 control plane provider, by its own releases. */
import {hasLostNode} from '../../../model/health.js';
import {ANNOTATION} from '../../../model/keys.js';
import {MARK_KEY} from '../../../model/marks.js';
import {conditionOf, type ConditionStyle, hasAnnotation, isDeleting, type Machine} from '../../../model/objects.js';
import {releases} from '../../../util/version.js';
import {memberProblem, reportsOnEtcd, whyStaysInEtcd} from '../../quorum.js';
import {FUTURE} from '../../release/cluster-api.js';
import type {Release} from '../../release/detect.js';
import {lastPatchesIn, type Provider, Timeline} from '../../release/provider.js';
import {MARKED_OUTDATED_TIER, MARKED_TIER, OUTDATED_TIER, type Tier} from '../choice.js';
import {controlPlaneMachines} from '../members.js';
import {defineProviderControlPlane, type ProviderRules, unmetPreflight} from './define.js';
import {providerType} from './objects.js';

/** Unlike kubeadm's, it prefers a member that is merely not Ready. Upstream: `selectMachineForScaleDown`. */
const NOT_READY_TIER: Tier = {
  reason: 'unhealthy',
  includes: ({isAiling}) => isAiling,
  describe: () => 'its Ready condition is not True',
};

const RKE2_CONTROL_PLANE = providerType('RKE2ControlPlane', ['v1alpha1', 'v1beta1', 'v1beta2']);

interface Rke2Rules extends ProviderRules {
  readonly preflightConditions: readonly string[];
  readonly waitsForNode: boolean;
}

const RKE2_RULES = new Timeline<Rke2Rules>(
  {
    markKeys: [MARK_KEY],
    tiers: [MARKED_OUTDATED_TIER, MARKED_TIER, OUTDATED_TIER, NOT_READY_TIER],
    domainRanking: ['all'],
    conditions: 'oldStyle',
    preflightConditions: ['AgentHealthy'],
    remediates: false,
    reportsUpToDate: false,
    updatesInPlace: false,
    needsOwnership: true,
    readsFormerTemplate: true,
    keepsLastMember: false,
    waitsForNode: false,
  },
  [
    ['v0.3.0', {preflightConditions: ['AgentHealthy', 'EtcdMemberHealthy']}],
    // The domain rule is that of the Cluster API library it was built with, not of the core controller beside it.
    ['v0.11.0', {domainRanking: ['eligible', 'all'], readsFormerTemplate: false}],
    ['v0.15.0', {remediates: true}],
    ['v0.18.0', {waitsForNode: true}],
    ['v0.22.0', {conditions: 'newStyle', reportsUpToDate: true}],
    ['v0.25.0', {updatesInPlace: true}],
  ],
);

const API_LIFETIMES: Provider['apiLifetimes'] = {
  v1alpha1: {newestIn: releases('v0.1', 'v0.2'), servedIn: releases('v0.1', 'v0.21')},
  v1beta1: {newestIn: releases('v0.3', 'v0.21'), servedIn: releases('v0.3', FUTURE)},
  v1beta2: {newestIn: releases('v0.22', FUTURE), servedIn: releases('v0.22', FUTURE)},
};

const RKE2_PROVIDER: Provider = {
  label: 'control-plane-rke2',
  ownName: 'RKE2 provider',
  image: 'cluster-api-provider-rke2-controlplane',
  deployment: {name: 'rke2-control-plane-controller-manager', namespaces: ['rke2-control-plane-system']},
  type: RKE2_CONTROL_PLANE,
  apiLifetimes: API_LIFETIMES,
  everyRelease: releases('v0.1', FUTURE),
  lastPatches: lastPatchesIn(`
    v0.1.1 v0.2.8 v0.3.0 v0.4.1 v0.5.0 v0.6.2 v0.7.1 v0.8.0 v0.9.0 v0.10.0 v0.11.0 v0.12.0 v0.13.1 v0.14.1
    v0.15.1 v0.16.3 v0.17.1 v0.18.1 v0.19.0 v0.20.1 v0.21.1 v0.22.1 v0.23.2 v0.24.4 v0.25.0`),
  hints: (snapshot) => {
    const controlPlanes = snapshot.all(RKE2_CONTROL_PLANE);
    const members = controlPlanes.flatMap((controlPlane) => controlPlaneMachines(snapshot, controlPlane));
    const reportsIn = (style: ConditionStyle): boolean =>
      members.some((machine) => conditionOf(machine, style, 'AgentHealthy'));
    return [
      ...controlPlanes.flatMap(({apiVersion}) => API_LIFETIMES[apiVersion]?.servedIn ?? []),
      ...(reportsIn('newStyle') ? [releases('v0.22', FUTURE)] : []),
      // Later releases write the old style too, but then the line above has ruled these out.
      ...(reportsIn('oldStyle') ? [releases('v0.1', 'v0.21')] : []),
    ];
  },
};

const HOOK = `${ANNOTATION.preTerminateHook}/rke2-cleanup`;

/** It keeps its hook until the member's Node says that it has left etcd. Upstream: `isMemberRemovedForNode`. */
function whyStuck(member: Machine, members: readonly Machine[], {range}: Release): string | undefined {
  const waitsForNode = RKE2_RULES.rulesDuring(range).some((rules) => rules.waitsForNode);
  const isReleased = isDeleting(member) && !hasAnnotation(member, HOOK);
  return waitsForNode && hasLostNode(member) && members.length > 1 && !isReleased
    ? `The Node of ${member.name} is gone, and RKE2 waits for that Node to confirm that it has left etcd, so its deletion never ends and holds up every other. Once it is being deleted, remove the member with etcdctl, and only then the hook ${HOOK}.`
    : undefined;
}

export const rke2Controller = defineProviderControlPlane({
  type: RKE2_CONTROL_PLANE,
  provider: RKE2_PROVIDER,
  timeline: RKE2_RULES,
  countWrite: 'object',
  ownHook: HOOK,
  whyStuck,
  obstacles: (world) => unmetPreflight(world, world.rules.preflightConditions),
  // Upstream: `reconcileEtcdMembers`. It reports on the members of etcd from the same release.
  quorum: (members, release) => ({
    problemOf: (member) => memberProblem(member, members, ['AgentHealthy', 'EtcdMemberHealthy']),
    whyUnsafe: () => (reportsOnEtcd(members) ? undefined : whyStaysInEtcd(release, 'v0.3.0')),
  }),
});
