import {decoderOf} from '../../../model/decode/decoder.js';
import {CLUSTER, hasAnnotation, isDeleting, MACHINE, type Machine} from '../../../model/objects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {releases} from '../../../util/version.js';
import {defineController} from '../../controller.js';
import {memberProblem} from '../../quorum.js';
import {acrossReleases} from '../../release/across-releases.js';
import {clusterApiHints, CORE_PROVIDER, FUTURE} from '../../release/cluster-api.js';
import type {Provider} from '../../release/provider.js';
import {reportedFreshness} from '../freshness.js';
import {atRiskAmong, controlPlaneMachines, controlPlaneReads, missingFromControlPlane} from '../members.js';
import {predictControlPlane} from '../predict.js';
import {referredReads} from '../referred-reads.js';
import {assessKubeadm} from './assess.js';
import {KUBEADM_EDITS} from './config-effects.js';
import {componentsOf, preflightObstacles} from './health.js';
import {membership, membersOf} from './membership.js';
import {
  decodeKubeadmConfig,
  decodeKubeadmControlPlane,
  KUBEADM_CLEANUP_HOOK,
  KUBEADM_CONFIG,
  KUBEADM_CONTROL_PLANE,
  type KubeadmControlPlane,
} from './objects.js';
import {KUBEADM_RULES} from './rules.js';
import {KUBEADM_UNATTENDED} from './unattended.js';

const KUBEADM_PROVIDER: Provider = {
  ...CORE_PROVIDER,
  label: 'control-plane-kubeadm',
  image: 'kubeadm-control-plane-controller',
  deployment: {
    name: 'capi-kubeadm-control-plane-controller-manager',
    namespaces: ['capi-kubeadm-control-plane-system'],
  },
  type: KUBEADM_CONTROL_PLANE,
  hints: (snapshot, apis) => {
    const hasHook = snapshot.all(MACHINE).some((machine) => hasAnnotation(machine, KUBEADM_CLEANUP_HOOK));
    return clusterApiHints(snapshot, apis, hasHook ? [releases('v1.8.2', FUTURE)] : []);
  },
};

export const kubeadmController = defineController<KubeadmControlPlane>({
  type: KUBEADM_CONTROL_PLANE,
  role: 'control-plane',
  decoders: [
    decoderOf(KUBEADM_CONTROL_PLANE, decodeKubeadmControlPlane),
    decoderOf(KUBEADM_CONFIG, decodeKubeadmConfig),
  ],
  reads: {
    isRequired: false,
    members: controlPlaneReads,
    inputs: referredReads(
      ({groups}, known) => groups.flatMap((group) => withoutReport(known, group)),
      ({configRef, infrastructureRef}) => [configRef, infrastructureRef],
    ),
  },
  provider: KUBEADM_PROVIDER,
  countWrite: 'scale-subresource',
  templateField: 'machineTemplate',
  goesOneAtATime: true,
  ownHook: KUBEADM_CLEANUP_HOOK,
  members: membersOf,
  unattended: KUBEADM_UNATTENDED,
  quorum: (snapshot, group, release) => {
    const members = membersOf(snapshot, group);
    return {
      members,
      problemOf: (member) => memberProblem(member, members, componentsOf(group)),
      // Every release that reports on its members also takes a deleted one out of etcd. Upstream: `reconcileEtcdMembers`.
      whyUnsafe: () =>
        KUBEADM_RULES.rulesDuring(release.range).every(({componentChecks}) => componentChecks === 'live-probe')
          ? 'Before Cluster API v0.3.11, the health of etcd is not reported, so there is no telling whether the quorum would hold.'
          : undefined,
    };
  },
  creation: {
    templates: ({infrastructureTemplate}) => [infrastructureTemplate ?? []].flat(),
    // What its checks find of the other members is for the quorum's guard to say.
    obstacle: ({snapshot, group: controlPlane, release}) => {
      const cluster = snapshot.clusterOf(controlPlane);
      return KUBEADM_RULES.rulesDuring(release.range).flatMap((rules) =>
        cluster ? preflightObstacles({snapshot, controlPlane, cluster, rules}, []) : [],
      )[0]?.problem;
    },
  },
  needs: [MACHINE, CLUSTER],
  whatIsMissing: missingFromControlPlane,
  markRules: (range) => KUBEADM_RULES.rulesDuring(range),
  whyInvalid,
  nextSmallerCount,
  edits: KUBEADM_EDITS,
  atRisk: (scaleDown) =>
    KUBEADM_RULES.rulesDuring(scaleDown.release.range).flatMap((rules) =>
      atRiskAmong(membership(scaleDown.snapshot, scaleDown.group, rules).members, scaleDown),
    ),
  predict: (scaleDown) => {
    const {snapshot, group: controlPlane, release} = scaleDown;
    return acrossReleases(KUBEADM_RULES, release, (rules) =>
      predictControlPlane(scaleDown, (cluster) => assessKubeadm({snapshot, controlPlane, cluster, rules}, release)),
    );
  },
});

/** The members whose freshness has to be worked out here. A stated release may be one that reads no reports. */
function withoutReport(known: Snapshot, controlPlane: KubeadmControlPlane): Machine[] {
  const ignoresReports =
    known.releaseFlag && KUBEADM_RULES.rulesDuring(known.releaseFlag).some(({reportsUpToDate}) => !reportsUpToDate);
  return controlPlaneMachines(known, controlPlane).filter(
    (machine) => !isDeleting(machine) && (ignoresReports || !reportedFreshness(controlPlane, machine)),
  );
}

/**
 * Why a count is not allowed. The scale subresource and the topology do not check all of these, so a client must.
 * Upstream: `validateKubeadmControlPlaneSpec` in the webhook.
 */
function whyInvalid({hasExternalEtcd, maxSurge}: KubeadmControlPlane, replicas: number): string | undefined {
  if (replicas === 0) return 'a control plane needs at least one Machine';
  if (!hasExternalEtcd && replicas % 2 === 0) return 'stacked etcd needs an odd number of members';
  return maxSurge === 0 && replicas < 3 ? 'with maxSurge 0 it needs at least 3 Machines' : undefined;
}

/** The next smaller size, or the same one at the smallest. */
function nextSmallerCount({hasExternalEtcd, replicas}: KubeadmControlPlane): number {
  const smaller = hasExternalEtcd || replicas % 2 === 0 ? replicas - 1 : replicas - 2;
  return Math.max(smaller, 1);
}
