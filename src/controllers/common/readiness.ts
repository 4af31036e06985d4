import {type Condition, conditionOf, type ConditionStyle} from '../../model/conditions.js';
import {isDeleting, type Machine} from '../../model/objects.js';
import {unmetCondition} from './control-plane/assessment.js';

/** Its Node is Ready, as far as the Machine tells. OpenShift's Machines, and the oldest, tell only their phase. */
export function hasReadyNode(machine: Machine): boolean {
  if (machine.node === undefined || machine.hasFailure) return false;
  const report = nodeReport(machine);
  return report ? report.status === 'True' : machine.phase === 'Running';
}

export function nodeReport(machine: Machine): Condition | undefined {
  return (
    conditionOf(machine, 'newStyle', 'NodeReady') ??
    conditionOf(machine, 'newStyle', 'NodeHealthy') ??
    conditionOf(machine, 'oldStyle', 'NodeHealthy')
  );
}

const OF_MEMBERS = [
  'EtcdMemberHealthy',
  'EtcdPodHealthy',
  'APIServerPodHealthy',
  'ControllerManagerPodHealthy',
  'SchedulerPodHealthy',
  'AgentHealthy',
];

/** Completes "It ...". Whatever is reported for one of its peers has to be True for it, as a new member gets those last. */
export function memberProblem(member: Machine, peers: readonly Machine[]): string | undefined {
  if (isDeleting(member)) return 'is being deleted';
  if (!hasReadyNode(member)) return member.node === undefined ? 'has no Node' : 'has a Node that is not Ready';
  const reports = (style: ConditionStyle): string[] =>
    OF_MEMBERS.filter((type) => peers.some((peer) => conditionOf(peer, style, type)));
  const style = reports('newStyle').length > 0 ? 'newStyle' : 'oldStyle';
  return unmetCondition(member, style, reports(style));
}
