/** The k3s control plane provider, by its own releases. */

import {ANNOTATION} from '../../../model/keys.js';
import {releases} from '../../../util/version.js';
import {MARKED_OUTDATED_TIER, MARKED_TIER, OUTDATED_TIER} from '../choice.js';
import {defineProviderControlPlane, type ProviderRules, unmetPreflight} from './define.js';
import {providerType} from './objects.js';
import {MARK_KEY} from '../../../model/marks.js';
import {memberProblem, reportsOnEtcd, whyStaysInEtcd} from '../../quorum.js';
import {FUTURE} from '../../release/cluster-api.js';
import {lastPatchesIn} from '../../release/provider.js';
import {Timeline} from '../../release/provider.js';

const TYPE = providerType('KThreesControlPlane', ['v1beta1', 'v1beta2']);

/** Upstream: `selectMachineForScaleDown` and `preflightChecks`. */
const RULES = new Timeline<ProviderRules & {readonly checksEtcd: boolean}>(
  {
    markKeys: [MARK_KEY],
    tiers: [MARKED_OUTDATED_TIER, MARKED_TIER, OUTDATED_TIER],
    domainRanking: ['all'],
    conditions: 'oldStyle',
    remediates: true,
    reportsUpToDate: false,
    needsOwnership: true,
    keepsLastMember: false,
    checksEtcd: false,
  },
  [
    ['v0.2.0', {checksEtcd: true}],
    ['v0.3.0', {domainRanking: ['eligible', 'all']}],
  ],
);

const conditionsOfHealth = (managesEtcd: boolean): string[] => [
  'AgentHealthy',
  ...(managesEtcd ? ['EtcdMemberHealthy'] : []),
];

export const k3sController = defineProviderControlPlane({
  type: TYPE,
  provider: {
    label: 'control-plane-k3s',
    ownName: 'k3s provider',
    image: 'controlplane-controller',
    deployment: {name: 'capi-k3s-control-plane-controller-manager', namespaces: ['capi-k3s-control-plane-system']},
    type: TYPE,
    apiLifetimes: {
      v1beta1: {newestIn: releases('v0.1'), servedIn: releases('v0.1', FUTURE)},
      v1beta2: {newestIn: releases('v0.2', FUTURE), servedIn: releases('v0.2', FUTURE)},
    },
    everyRelease: releases('v0.1.5', FUTURE),
    lastPatches: lastPatchesIn('v0.1.9 v0.2.1 v0.3.1'),
  },
  timeline: RULES,
  countWrite: 'scale-subresource',
  // It uses the bare prefix as its key.
  ownHook: ANNOTATION.preTerminateHook,
  obstacles: (world) => {
    // Whether it manages etcd depends on a Secret. If it does, it reports on the members.
    return unmetPreflight(world, conditionsOfHealth(world.rules.checksEtcd && reportsOnEtcd(world.machines)));
  },
  // Upstream: `reconcileEtcdMembers`, and the Machine controller that serves its hook.
  quorum: (members, release) => ({
    problemOf: (member) => memberProblem(member, members, conditionsOfHealth(reportsOnEtcd(members))),
    whyUnsafe: () => (reportsOnEtcd(members) ? undefined : whyStaysInEtcd(release, 'v0.2.0')),
  }),
});
