import {type Condition, conditionOf} from '../../model/conditions.js';
import type {Machine} from '../../model/objects.js';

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
