/** The Talos control plane provider, by its own releases. */

import {conditionOf} from '../../../model/objects.js';
import {LABEL} from '../../../model/keys.js';
import {isDeleting, type Machine} from '../../../model/objects.js';
import {releases} from '../../../util/version.js';
import type {Obstacle} from '../assessment.js';
import {MARKED_OUTDATED_TIER, MARKED_TIER, OUTDATED_TIER} from '../choice.js';
import {UP_TO_DATE} from '../freshness.js';
import {defineProviderControlPlane, type ProviderRules, type ProviderWorld} from './define.js';
import {type ProviderControlPlane, providerType} from './objects.js';
import {MARK_KEY} from '../../../model/marks.js';
import {nodeAlarm} from '../../../model/health.js';
import {memberProblem} from '../../quorum.js';
import {FUTURE} from '../../release/cluster-api.js';
import {lastPatchesIn} from '../../release/provider.js';
import {Timeline} from '../../release/provider.js';

const TYPE = providerType('TalosControlPlane', ['v1alpha3'], 'tcp');
const EVERY_RELEASE = releases('v0.4', FUTURE);

/** Upstream: `selectMachineForScaleDown`. */
const RULES = new Timeline<ProviderRules>(
  {
    markKeys: [],
    tiers: [OUTDATED_TIER],
    domainRanking: [],
    conditions: 'oldStyle',
    remediates: false,
    reportsUpToDate: false,
    needsOwnership: false,
    keepsLastMember: true,
  },
  [['v0.5.0', {markKeys: [MARK_KEY], tiers: [MARKED_OUTDATED_TIER, MARKED_TIER, OUTDATED_TIER]}]],
);

export const talosController = defineProviderControlPlane({
  type: TYPE,
  provider: {
    label: 'control-plane-talos',
    ownName: 'Talos provider',
    image: 'cluster-api-control-plane-talos-controller',
    deployment: {name: 'cacppt-controller-manager', namespaces: ['cacppt-system']},
    type: TYPE,
    apiLifetimes: {v1alpha3: {newestIn: EVERY_RELEASE, servedIn: EVERY_RELEASE}},
    everyRelease: EVERY_RELEASE,
    lastPatches: lastPatchesIn('v0.4.11 v0.5.12'),
  },
  timeline: RULES,
  countWrite: 'scale-subresource',
  undrained: 'Talos deletes the Node object right after the Machine, which cuts the drain short',
  // Upstream: `getControlPlaneMachinesForCluster`.
  counts: ({labels}) => labels[LABEL.controlPlane] === '',
  freshness: ({strategy}) => (strategy === 'OnDelete' ? UP_TO_DATE : undefined),
  updates: ({strategy}) => (strategy === 'OnDelete' ? 'on-delete' : undefined),
  obstacles,
  // Every release takes a member without a Machine out of etcd. Upstream: `auditEtcd`.
  quorum: (members, _, controlPlane) => ({
    problemOf: (member) => memberProblem(member, members, []),
    problem: etcdProblem(controlPlane),
    whyUnsafe: () => undefined,
  }),
});

/** Talos reports on etcd as a whole, and never on one member. */
function etcdProblem(controlPlane: ProviderControlPlane): string | undefined {
  const isHealthy = conditionOf(controlPlane, 'oldStyle', 'EtcdClusterHealthyCondition')?.status === 'True';
  return isHealthy ? undefined : 'the control plane does not report a healthy etcd';
}

/** The chosen member is not spared. Upstream: `scaleDownControlPlane` and `ensureNodesBooted`. */
function obstacles({controlPlane, machines}: ProviderWorld<ProviderRules>): Obstacle[] {
  const etcd = etcdProblem(controlPlane);
  const problemOf = (machine: Machine): string | undefined => {
    if (isDeleting(machine)) return 'is still being deleted';
    if (machine.node === undefined) return 'has no Node';
    return nodeAlarm(machine)?.status === 'Unknown'
      ? 'is unreachable, and Talos waits until every member has booted'
      : undefined;
  };
  return [
    ...machines.flatMap((machine) => {
      const problem = problemOf(machine);
      return problem ? [{machine, problem, sparesItself: false}] : [];
    }),
    ...(etcd ? [{problem: etcd, sparesItself: false}] : []),
  ];
}
