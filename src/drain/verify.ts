import {apiOfObject} from '../controllers/registry.js';
import type {Machine} from '../model/objects.js';
import type {Gap} from '../model/reading.js';
import type {WorkloadNode} from '../model/workload.js';

/** The wrong cluster would look like an empty drain. Names alone repeat between clusters, so more has to agree. */
export function whyNotTheCluster(
  machines: readonly Machine[],
  nodes: ReadonlyMap<string, WorkloadNode>,
): string | undefined {
  let hasFullMatch = false;
  for (const machine of machines) {
    const node = nodes.get(machine.node ?? '');
    if (!node) continue;
    const expected = Object.entries(apiOfObject(machine).nodeAnnotations(machine));
    const pairs = [
      [node.providerID, machine.providerID],
      ...expected.map(([key, value]) => [node.annotations[key], value]),
    ];
    if (pairs.some(([found, wanted]) => found !== undefined && wanted !== undefined && found !== wanted))
      return `its Node ${node.name} does not belong to Machine ${machine.name}`;
    hasFullMatch ||= pairs.every(([found, wanted]) => found === wanted);
  }
  return hasFullMatch ? undefined : "none of its Nodes belongs to one of this Cluster's Machines";
}

export function wrongCluster(source: string, problem: string): Gap {
  return {cause: `${source} is not this Cluster's workload cluster, as ${problem}`, remedy: NAME_THE_WORKLOAD};
}

export const NAME_THE_WORKLOAD =
  'Name the workload cluster with --workload-context, --workload-kubeconfig or --workload-file.';
