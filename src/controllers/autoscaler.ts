/** The Machines that the cluster autoscaler may take. Its flags are not read, so their defaults stand in. */

import parseDuration from 'parse-duration';
import type {Group, Machine} from '../model/objects.js';
import type {Prospect} from '../model/prospects.js';
import {Snapshot} from '../model/snapshot.js';
import type {Taint, WorkloadNode} from '../model/workload.js';
import {MINUTE} from '../util/time.js';
import {autoscalerBounds} from './annotations.js';
import {machinesOf, nodeOf} from './groups.js';

const OPTION = 'cluster.x-k8s.io/autoscaling-options-';
const DEFAULT_MINUTES = {maxnodeprovisiontime: 15, scaledownunneededtime: 10, scaledownunreadytime: 20};

/** Upstream: `GetOptions` of the Cluster API provider. */
function waitOf({annotations}: Group, option: keyof typeof DEFAULT_MINUTES): number {
  return parseDuration(annotations[OPTION + option] ?? '') ?? DEFAULT_MINUTES[option] * MINUTE;
}

export function autoscalerProspects(
  snapshot: Snapshot,
  group: Group,
  nodeFor = (machine: Machine): WorkloadNode | undefined => nodeOf(snapshot, machine),
): Prospect[] {
  if (group.replicas <= (autoscalerBounds(group)?.min ?? Infinity)) return [];
  return machinesOf(snapshot, group).flatMap((machine): Prospect[] => {
    const possible = (time: number | undefined, why: string, hold: string): Prospect[] => [
      {machine, cause: 'autoscaler', state: 'possible', time, why, hold},
    ];
    if (machine.node === undefined)
      return possible(
        (machine.createdAt ?? 0) + waitOf(group, 'maxnodeprovisiontime'),
        'the autoscaler removes a Machine that gets no Node',
        'its Node may still join',
      );
    const node = nodeFor(machine);
    const taint = (key: string): Taint | undefined => node?.taints.find((one) => one.key === key);
    if (taint('ToBeDeletedByClusterAutoscaler'))
      return possible(
        snapshot.now,
        'the autoscaler is draining its Node',
        'the drain may fail, and a mark on another Machine can go first',
      );
    const candidacy = taint('DeletionCandidateOfClusterAutoscaler');
    if (!candidacy) return [];
    const wait = waitOf(group, node?.ready === 'True' ? 'scaledownunneededtime' : 'scaledownunreadytime');
    const time = Number(candidacy.value) * 1000 + wait;
    return possible(
      Math.abs(time) < 8e15 ? time : undefined,
      'the autoscaler finds its Node unneeded',
      'it stays if the Node is needed again',
    );
  });
}
