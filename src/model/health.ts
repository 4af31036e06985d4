/** How well a Machine's Node is, as a person sees it. Each controller has a narrower idea of its own. */
import {age} from '../util/words.js';
import {type Condition, conditionOf, type Machine} from './objects.js';

/** The reasons for which the management cluster, not the Node, is the one that cannot tell. */
const NOT_INSPECTED = /ConnectionDown|InspectionFailed|InternalError/;

export function isNotInspected({reason = ''}: Condition): boolean {
  return NOT_INSPECTED.test(reason);
}

/** The `NodeHealthy` condition of a Machine that has a Node, unless it is True. */
export function nodeAlarm(machine: Machine): Condition | undefined {
  const condition = conditionOf(machine, 'newStyle', 'NodeHealthy') ?? conditionOf(machine, 'oldStyle', 'NodeHealthy');
  return machine.node !== undefined && condition && condition.status !== 'True' ? condition : undefined;
}

/** The Machine reports that the Node object which it once had no longer exists. */
export function hasLostNode(machine: Machine): boolean {
  return (
    /^Node(Deleted|NotFound)$/.test(nodeAlarm(machine)?.reason ?? '') ||
    (machine.node !== undefined && conditionOf(machine, 'newStyle', 'NodeReady')?.reason === 'NodeDeleted')
  );
}

/** The Machine reports that its infrastructure machine, the object for its server, no longer exists. */
export function hasLostInfrastructure(machine: Machine): boolean {
  return conditionOf(machine, 'newStyle', 'InfrastructureReady')?.reason === 'Deleted';
}

/** What is wrong with its Node as a person sees it, whether or not the controller cares. */
export function nodeTrouble(machine: Machine, now: number): string | undefined {
  if (machine.node === undefined) return 'has no Node yet';
  const alarm = nodeAlarm(machine);
  if (!alarm) return undefined;
  const unknown = isNotInspected(alarm) ? 'of unknown health' : 'unreachable';
  const state = alarm.status === 'False' ? 'unhealthy' : unknown;
  return alarm.since === undefined
    ? `its Node is ${state}`
    : `its Node has been ${state} for ${age(now - alarm.since)}`;
}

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
