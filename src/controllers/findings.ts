/** Findings about what is under way or held back, shared by workers and control planes. */
import {allOf, describeVictims, type Victims} from '../model/fates.js';
import {type Finding, finding} from '../model/findings.js';
import {ANNOTATION} from '../model/keys.js';
import {targetName} from '../model/kinds.js';
import type {Group, Machine} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {listedWith} from '../util/words.js';
import {pauseOf} from './annotations.js';

/** What happens once the controller runs again. */
export function thenGoing(victims: Victims): string {
  return describeVictims(victims) || 'no Machine would go';
}

/** No command is offered. Someone paused it for a reason, and resuming sets off more than this scale-down. */
export function pausedFinding(snapshot: Snapshot, group: Group, victims: Victims): Finding {
  const [cause, cost] =
    pauseOf(snapshot, group) === 'cluster'
      ? [`Cluster ${group.clusterName} is paused (spec.paused)`, 'Resuming restarts all of its groups']
      : [
          `${targetName(group)} has the annotation ${ANNOTATION.paused}`,
          'Resuming also applies any other edit that is waiting',
        ];
  const message = `${cause}, so a lower count deletes nothing now. On resuming, ${thenGoing(victims)}. ${cost}, so find out first why it was paused.`;
  return finding('warning', 'paused', message, {machines: allOf(victims)});
}

export function stalledFinding(object: Group, problem: string, victims: Victims): Finding {
  const message = `The controller does nothing for ${targetName(object)}: ${problem}. Once that is fixed, ${thenGoing(victims)}.`;
  return finding('error', 'stalled', message, {machines: allOf(victims)});
}

export function absorbedFinding(machines: readonly Machine[], isNews: boolean): Finding {
  const message = `${listedWith(machines, 'is', 'are')} already being deleted, and the controller counts that towards ${isNews ? 'this' : 'the last'} scale-down. So fewer other Machines go, even if they are marked.`;
  return finding(isNews ? 'warning' : 'info', 'absorbed', message, {machines});
}

export function pendingFinding(count: number, machines: readonly Machine[]): Finding {
  const message = `There are already more Machines than the count of ${count} allows for. The controller is about to delete one, so setting or removing a mark now decides which.`;
  return finding('warning', 'scale-down-pending', message, {machines});
}

export function groupDeletingFinding(object: Group, machines: readonly Machine[]): Finding {
  const message = `${targetName(object)} is being deleted, so all of its Machines go, whatever the count.`;
  return finding('warning', 'group-deleting', message, {machines});
}
