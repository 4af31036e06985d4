import {conditionOf} from '../../../model/objects.js';
import {ANNOTATION} from '../../../model/keys.js';
import {hasAnnotation, type Machine, oldestFirst} from '../../../model/objects.js';
import {unmetCondition} from '../../quorum.js';
import {awaitsRemediation, busyObstacle, type Obstacle} from '../assessment.js';
import type {KubeadmControlPlane} from './objects.js';
import type {KubeadmRules} from './rules.js';
import type {KubeadmWorld} from './membership.js';

/** In the order in which remediation weighs them. */
export function componentsOf({hasExternalEtcd}: KubeadmControlPlane): string[] {
  const etcd: string[] = hasExternalEtcd ? [] : ['EtcdMemberHealthy', 'EtcdPodHealthy'];
  return [...etcd, 'APIServerPodHealthy', 'ControllerManagerPodHealthy', 'SchedulerPodHealthy'];
}

function statusOf({rules}: KubeadmWorld, machine: Machine, type: string): string | undefined {
  return conditionOf(machine, rules.conditions, type)?.status;
}

/** Only False counts here. Unknown and absent conditions fail the preflight checks, but give no priority. */
export function failedComponent(world: KubeadmWorld, machine: Machine): string | undefined {
  return componentsOf(world.controlPlane).find((type) => statusOf(world, machine, type) === 'False');
}

/** Upstream: `preflightChecks`. */
export function preflightObstacles(world: KubeadmWorld, machines: readonly Machine[]): Obstacle[] {
  const {controlPlane, cluster, rules} = world;
  const obstacles: Obstacle[] = [];
  const wantedVersion = cluster.topology?.version;
  const isAtStep =
    rules.topologyCheck === 'version-or-step' && cluster.annotations[ANNOTATION.upgradeStep] === controlPlane.version;
  if (rules.topologyCheck !== 'none' && wantedVersion && wantedVersion !== controlPlane.version && !isAtStep) {
    obstacles.push({problem: `the topology's upgrade to ${wantedVersion} has not reached it`, sparesItself: false});
  }
  for (const machine of machines) {
    const busy = busyObstacle(machine, rules.updatesInPlace);
    const problem =
      machine.node === undefined
        ? 'has no Node'
        : unmetCondition(machine, rules.conditions, componentsOf(controlPlane));
    if (busy) obstacles.push(busy);
    else if (problem && rules.componentChecks !== 'live-probe') {
      obstacles.push({machine, problem, sparesItself: rules.componentChecks === 'others'});
    }
  }
  return obstacles;
}

/** The Machines that await remediation, in the controller's order. Upstream: `pickMachineToBeRemediated`. */
export function remediationQueue(world: KubeadmWorld, machines: readonly Machine[]): Machine[] {
  const {controlPlane, rules} = world;
  if (!rules.remediates || machines.length <= 1) return [];
  const isNotTrue = (type: string) => (machine: Machine) => statusOf(world, machine, type) !== 'True';
  const testsByName: Record<KubeadmRules['remediatesFirst'][number], ((machine: Machine) => boolean)[]> = {
    requested: [(machine) => hasAnnotation(machine, ANNOTATION.remediate)],
    'no-node': [({node}) => node === undefined],
    components: componentsOf(controlPlane).map(isNotTrue),
    'labels-and-taints': [isNotTrue('NodeKubeadmLabelsAndTaintsSet')],
  };
  const tests = rules.remediatesFirst.flatMap((name) => testsByName[name]);
  return machines
    .filter((one) => awaitsRemediation(one, rules.conditions))
    .sort((a, b) => tests.map((test) => Number(test(b)) - Number(test(a))).find(Boolean) ?? oldestFirst(a, b));
}
