import {allMachines, clusterKeyOf, machinesBeside} from '../../controllers/groups.js';
import {whyNotTheCluster, wrongCluster} from '../../drain/forecaster.js';
import type {DrainWorld} from '../../model/drain-world.js';
import type {Gap} from '../../model/gap.js';
import type {Machine} from '../../model/objects.js';
import {Snapshot} from '../../model/snapshot.js';
import type {WorkloadNode} from '../../model/workload.js';
import {uniqueBy} from '../../util/collections.js';

/** One Machine of each Cluster in scope that has any Node. */
export function clustersWithNodes(snapshot: Snapshot): Machine[] {
  return uniqueBy(
    allMachines(snapshot).filter((machine) => machine.node !== undefined && snapshot.isInScope(machine)),
    clusterKeyOf,
  );
}

export function withNodesOf(snapshot: Snapshot, worlds: readonly {member: Machine; world: DrainWorld}[]): Snapshot {
  const nodes = worlds.map(
    ({member, world: {workload, source, isSameCluster}}): [string, ReadonlyMap<string, WorkloadNode> | Gap] => {
      if ('cause' in workload) return [clusterKeyOf(member), workload];
      const byName = new Map(workload.nodes.map((node) => [node.name, node]));
      const problem = !isSameCluster && whyNotTheCluster(machinesBeside(snapshot, member), byName);
      return [clusterKeyOf(member), problem ? wrongCluster(source, problem) : byName];
    },
  );
  return new Snapshot({...snapshot, nodes: new Map(nodes)});
}
