import type {ConditionType} from '../../model/conditions.js';
import {ANNOTATION} from '../../model/keys.js';
import {
  conditionOf,
  hasAnnotation,
  isDeleting,
  oldestFirst,
  type Cluster,
  type KubeadmControlPlane,
  type Machine,
} from '../../model/objects.js';
import {isUpdatingInPlace} from '../common/in-place.js';
import type {KubeadmRules} from './rules.js';

interface Subject {
  readonly controlPlane: KubeadmControlPlane;
  readonly rules: KubeadmRules;
}

/** In the order in which remediation weighs them. */
function componentsOf({hasExternalEtcd}: KubeadmControlPlane): ConditionType[] {
  const etcd: ConditionType[] = hasExternalEtcd ? [] : ['EtcdMemberHealthy', 'EtcdPodHealthy'];
  return [...etcd, 'APIServerPodHealthy', 'ControllerManagerPodHealthy', 'SchedulerPodHealthy'];
}

function statusOf({rules}: Subject, machine: Machine, type: ConditionType): string | undefined {
  return conditionOf(machine, rules.conditions, type)?.status;
}

/** Only False counts here. Unknown and absent conditions fail the preflight checks, but give no priority. */
export function failedComponent(subject: Subject, machine: Machine): string | undefined {
  return componentsOf(subject.controlPlane).find((type) => statusOf(subject, machine, type) === 'False');
}

export interface Obstacle {
  readonly machine?: Machine;
  readonly problem: string;
  /** Deleting that very Machine is still allowed. */
  readonly sparesItself: boolean;
}

/** What the preflight checks find. The controller picks first and checks afterwards, with no second choice. */
export function preflightObstacles(subject: Subject, cluster: Cluster, machines: readonly Machine[]): Obstacle[] {
  const {controlPlane, rules} = subject;
  const obstacles: Obstacle[] = [];
  const wantedVersion = cluster.topology?.version;
  const isAtStep =
    rules.topologyCheck === 'version-or-step' && cluster.annotations[ANNOTATION.upgradeStep] === controlPlane.version;
  if (rules.topologyCheck !== 'none' && wantedVersion && wantedVersion !== controlPlane.version && !isAtStep) {
    obstacles.push({problem: `the topology's upgrade to ${wantedVersion} has not reached it`, sparesItself: false});
  }
  for (const machine of machines) {
    const problem = rules.componentChecks === 'live-probe' ? undefined : healthProblem(subject, machine);
    if (isDeleting(machine)) {
      obstacles.push({machine, problem: 'is still being deleted', sparesItself: false});
    } else if (rules.updatesInPlace && isUpdatingInPlace(machine)) {
      obstacles.push({machine, problem: 'is being updated in place', sparesItself: false});
    } else if (problem) {
      obstacles.push({machine, problem, sparesItself: rules.componentChecks === 'others'});
    }
  }
  return obstacles;
}

function healthProblem(subject: Subject, machine: Machine): string | undefined {
  if (machine.node === undefined) return 'has no Node';
  const failing = componentsOf(subject.controlPlane).find((type) => statusOf(subject, machine, type) !== 'True');
  const status = failing && statusOf(subject, machine, failing);
  return failing && (status ? `has ${failing}=${status}` : `has no ${failing} condition`);
}

export function blocks({machine, sparesItself}: Obstacle, pick: Machine): boolean {
  return !(sparesItself && machine === pick);
}

/** The Machines that await remediation, in the controller's order. Whether it goes ahead depends on live etcd state. */
export function remediationQueue(subject: Subject, machines: readonly Machine[]): Machine[] {
  const {controlPlane, rules} = subject;
  if (!rules.remediates || machines.length <= 1) return [];
  const isNotTrue = (type: ConditionType) => (machine: Machine) => statusOf(subject, machine, type) !== 'True';
  const testsByName: Record<KubeadmRules['remediatesFirst'][number], ((machine: Machine) => boolean)[]> = {
    requested: [(machine) => hasAnnotation(machine, ANNOTATION.remediate)],
    'no-node': [({node}) => node === undefined],
    components: componentsOf(controlPlane).map(isNotTrue),
    'labels-and-taints': [isNotTrue('NodeKubeadmLabelsAndTaintsSet')],
  };
  const tests = rules.remediatesFirst.flatMap((name) => testsByName[name]);
  return machines
    .filter((one) =>
      (['HealthCheckSucceeded', 'OwnerRemediated'] as const).every((type) => statusOf(subject, one, type) === 'False'),
    )
    .sort((a, b) => tests.map((test) => Number(test(b)) - Number(test(a))).find(Boolean) ?? oldestFirst(a, b));
}
