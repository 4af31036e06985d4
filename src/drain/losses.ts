import {isFinished, type Pod, type Volume, type WorkloadNode} from '../model/workload.js';
import {append, groupBy} from '../util/collections.js';
import {matchesTerms} from './room/constraints.js';
import type {Departure, Scenario} from './scenario.js';
import type {LostThing} from './types.js';
import type {WorkloadIndex} from './workload-index.js';

/** The volumes that each going Node can reach, and no Node that stays. */
export function lostVolumes({index, departures, going}: Scenario): Map<Departure, Volume[]> {
  const lost = new Map<Departure, Volume[]>();
  const bound = index.workload.persistentvolumes.filter(({nodeAffinity}) => nodeAffinity);
  for (const volumes of groupBy(bound, ({nodeAffinity}) => JSON.stringify(nodeAffinity)).values()) {
    const reaches = (node: WorkloadNode | undefined): boolean =>
      node !== undefined && matchesTerms(volumes[0]?.nodeAffinity, node);
    const homes = departures.filter(({node}) => reaches(node));
    if (homes.length === 0 || index.workload.nodes.some((node) => !going.has(node.name) && reaches(node))) continue;
    for (const home of homes) for (const volume of volumes) append(lost, home, volume);
  }
  return lost;
}

/** Whether it is evicted or killed. */
export function lossesOf(pod: Pod, lost: readonly Volume[], index: WorkloadIndex): LostThing[] {
  const {storage, controller, isMirror} = pod;
  const isRunning = !isFinished(pod);
  const losses: Readonly<Record<LostThing, boolean>> = {
    pod: isRunning && !controller && !isMirror,
    'job-progress': isRunning && controller?.kind === 'Job',
    'empty-dir': storage.hasEmptyDir,
    'host-path': storage.hasHostPath,
    'ephemeral-volume': storage.ephemeralClaims.length > 0,
    'persistent-volume': index.volumesOf(pod, storage.claims).some((volume) => volume && lost.includes(volume)),
  };
  return (Object.keys(losses) as LostThing[]).filter((thing) => losses[thing]);
}
