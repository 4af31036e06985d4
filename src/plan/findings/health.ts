import {describeVictims} from '../../advice/victims.js';
import {nodeAlarm, nodeTrouble} from '../../controllers/common/node-health.js';
import {machinesWith, type Prediction, victimsIn} from '../../controllers/common/prediction.js';
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import {controllerOf} from '../../controllers/registry.js';
import {withFate} from '../../model/fates.js';
import {type Finding, finding} from '../../model/findings.js';
import {suggest} from '../../model/suggestions.js';
import {listedWith} from '../../util/words.js';

/** The controller's idea of health is narrower than an operator's, so a broken Node can outlive a working one. */
export function healthFindings({snapshot, group}: ScaleDown, {entries, isUnknown}: Prediction): Finding[] {
  const working = withFate(entries, 'delete', 'maybe').filter(
    ({machine, mark}) => !mark && machine.node !== undefined && !nodeAlarm(machine),
  );
  if (isUnknown || working.length === 0) return [];
  const machines = machinesWith(entries, 'keep').filter(nodeAlarm);
  if (machines.length === 0) return [];
  const troubles = machines.map((machine) => `${machine.name} (${nodeTrouble(machine, snapshot.now) ?? ''})`);
  const message = `${listedWith(troubles, 'stays', 'stay')}, while ${describeVictims(victimsIn(working))} despite having a working Node. ${controllerOf(group).ignoresMarks ?? 'A Machine that should go first has to be marked, or named in remove.'}`;
  return [finding('warning', 'unhealthy-stays', message, {machines, suggestion: suggest('describe', machines)})];
}
