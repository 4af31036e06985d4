import {ANNOTATION} from '../../model/keys.js';
import {defineProviderControlPlane, unmetPreflight} from '../common/control-plane/providers/define.js';
import {memberProblem, reportsOnEtcd, whyStaysInEtcd} from '../common/quorum.js';
import {RKE2_CONTROL_PLANE, RKE2_PROVIDER, RKE2_RULES} from './rules.js';

export const rke2Controller = defineProviderControlPlane({
  type: RKE2_CONTROL_PLANE,
  provider: RKE2_PROVIDER,
  timeline: RKE2_RULES,
  countWrite: 'object',
  ownHook: `${ANNOTATION.preTerminateHook}/rke2-cleanup`,
  obstacles: (world) => unmetPreflight(world, world.rules.preflightConditions),
  // Upstream: `reconcileEtcdMembers`. It reports on the members of etcd from the same release.
  quorum: (members, release) => ({
    problemOf: (member) => memberProblem(member, members, ['AgentHealthy', 'EtcdMemberHealthy']),
    whyUnsafe: () => (reportsOnEtcd(members) ? undefined : whyStaysInEtcd(release, 'v0.3.0')),
  }),
});
