/** The Machines that the cluster autoscaler may take. Its flags are not read, so their defaults stand in. */

import parseDuration from 'parse-duration';
import type {Group} from '../model/objects.js';
import type {Prospect} from '../model/prospects.js';
import {Snapshot} from '../model/snapshot.js';
import type {Taint} from '../model/workload.js';
import {autoscalerBounds} from './annotations.js';
import {machinesOf, nodeOf} from './groups.js';

const MINUTE = 60_000;
const UNREGISTERED_FOR = 15 * MINUTE;
const OPTION = 'cluster.x-k8s.io/autoscaling-options-scaledown';

export function autoscalerProspects(snapshot: Snapshot, group: Group): Prospect[] {
  if (group.replicas <= (autoscalerBounds(group)?.min ?? Infinity)) return [];
  return machinesOf(snapshot, group).flatMap((machine): Prospect[] => {
    const possible = (time: number | undefined, why: string, hold: string): Prospect[] => [
      {machine, cause: 'autoscaler', state: 'possible', time, why, hold},
    ];
    if (machine.node === undefined)
      return possible(
        (machine.createdAt ?? 0) + UNREGISTERED_FOR,
        'the autoscaler removes a Machine that gets no Node',
        'its Node may still join',
      );
    const node = nodeOf(snapshot, machine);
    const taint = (key: string): Taint | undefined => node?.taints.find((one) => one.key === key);
    if (taint('ToBeDeletedByClusterAutoscaler'))
      return possible(
        snapshot.now,
        'the autoscaler is draining its Node',
        'the drain may fail, and a mark on another Machine can go first',
      );
    const candidacy = taint('DeletionCandidateOfClusterAutoscaler');
    if (!candidacy) return [];
    const [option, usual] = node?.ready === 'True' ? ['unneededtime', 10 * MINUTE] : ['unreadytime', 20 * MINUTE];
    const time = Number(candidacy.value) * 1000 + (parseDuration(group.annotations[OPTION + option] ?? '') ?? usual);
    return possible(
      Math.abs(time) < 8e15 ? time : undefined,
      'the autoscaler finds its Node unneeded',
      'it stays if the Node is needed again',
    );
  });
}
