/** The control plane on Machines that k0smotron runs, by k0smotron's releases. */

import {ANNOTATION} from '../../../model/keys.js';
import {hasAnnotation, isDeleting, type Machine} from '../../../model/objects.js';
import {releases} from '../../../util/version.js';
import type {Obstacle} from '../assessment.js';
import {OUTDATED_TIER} from '../choice.js';
import {defineProviderControlPlane, haveNoNodes, type ProviderRules, type ProviderWorld} from './define.js';
import {providerType} from './objects.js';
import {isSameVersion} from './outdated.js';
import {nodeAlarm} from '../../../model/health.js';
import {memberProblem, whyStaysInEtcd} from '../../quorum.js';
import {FUTURE} from '../../release/cluster-api.js';
import type {Release} from '../../release/detect.js';
import {lastPatchesIn} from '../../release/provider.js';
import {Timeline} from '../../release/provider.js';

const TYPE = providerType('K0sControlPlane', ['v1beta1', 'v1beta2']);

const HOOK = `${ANNOTATION.preTerminateHook}/kcp-cleanup`;

/** Upstream: `scaleDown`, and in v1 `reconcileMachines`. */
const RULES = new Timeline<ProviderRules>(
  {
    markKeys: [],
    tiers: [OUTDATED_TIER],
    domainRanking: [],
    conditions: 'oldStyle',
    remediates: true,
    reportsUpToDate: false,
    needsOwnership: false,
    keepsLastMember: false,
    dropsHostless: false,
  },
  [
    ['v1.6.1', {dropsHostless: true}],
    ['v1.10.0', {conditions: 'newStyle'}],
    ['v2.0.4', {reportsUpToDate: true}],
    ['v2.1.0', {keepsLastMember: true}],
  ],
);

export const k0sController = defineProviderControlPlane({
  type: TYPE,
  provider: {
    label: 'control-plane-k0smotron',
    ownName: 'k0smotron',
    image: 'k0smotron',
    deployment: {name: 'k0smotron-controller-manager-control-plane', namespaces: ['k0smotron']},
    type: TYPE,
    apiLifetimes: {
      v1beta1: {newestIn: releases('v1.0', FUTURE), servedIn: releases('v1.0', 'v2.999')},
      v1beta2: {newestIn: releases('v2.0', 'v2.999'), servedIn: releases('v2.0', 'v2.999')},
    },
    everyRelease: releases('v1.0', 'v2.999'),
    lastPatches: lastPatchesIn(
      'v1.0.4 v1.1.2 v1.2.0 v1.3.0 v1.4.3 v1.5.4 v1.6.3 v1.7.0 v1.8.1 v1.9.0 v1.10.9 v2.0.4 v2.1.0',
    ),
  },
  timeline: RULES,
  countWrite: 'scale-subresource',
  ownHook: HOOK,
  ignoresMarks: 'k0s never reads a mark. It deletes the oldest outdated member, or else the oldest.',
  // By default a new version is installed in place, and whether such a member counts as outdated depends on the moment.
  freshness: ({strategy = 'InPlace', version}, machine) =>
    strategy === 'InPlace' && !isSameVersion(machine.version, version) ? {state: 'unknown', gaps: []} : undefined,
  updates: ({strategy = 'InPlace'}) => (strategy === 'InPlace' ? 'version-in-place' : undefined),
  obstacles,
  quorum: (members, release) => ({
    problemOf: (member) => memberProblem(member, members, []),
    whyUnsafe: (member) => whyUnsafe(member, members, release),
  }),
});

/** k0smotron takes a member out of etcd while its hook holds the Machine. It reports no health, so Nodes stand in for that. */
function whyUnsafe(member: Machine, members: readonly Machine[], release: Release): string | undefined {
  if (!hasAnnotation(member, HOOK))
    return (
      whyStaysInEtcd(release, 'v1.5.3') ??
      `${member.name} lacks the hook with which k0smotron takes a deleted Machine out of etcd, so it could stay a member. Let a rollout replace it.`
    );
  return haveNoNodes(members)
    ? 'These members have no Nodes, as k0s runs no kubelet on them, so the health of etcd cannot be seen. Check it with k0s etcd member-list, and delete the Machine yourself.'
    : undefined;
}

/** A member that is being deleted only has to leave etcd. One that runs no kubelet has no Node. Upstream: `isLatestMachineReady`. */
function obstacles({machines}: ProviderWorld<ProviderRules>): Obstacle[] {
  const newest = machines.findLast((machine) => !isDeleting(machine));
  const isUnready =
    newest && (nodeAlarm(newest) !== undefined || ['Pending', 'Provisioning'].includes(newest.phase ?? ''));
  return isUnready ? [{machine: newest, problem: 'is the newest member, and is not ready', sparesItself: false}] : [];
}
