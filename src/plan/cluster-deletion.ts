import {finding} from '../advice/finding.js';
import type {Entry, Prediction} from '../controllers/common/prediction.js';
import type {ScaleDown} from '../controllers/common/scale-down.js';
import {isDeleting} from '../model/objects.js';

/** A Cluster that is being deleted takes its groups one after another, so a group may not show it yet. */
export function withClusterDeletion({inventory, group}: ScaleDown, prediction: Prediction): Prediction {
  const cluster = inventory.clusterOf(group);
  if (!cluster || !isDeleting(cluster) || cluster.isPaused) return prediction;
  const doomed = (entry: Entry): Entry =>
    entry.fate === 'keep'
      ? {...entry, fate: 'later', standing: 'its Cluster is being deleted', remark: undefined}
      : entry;
  const message = `Cluster ${cluster.name} is being deleted, so all of its Machines go, whatever the count.`;
  return {
    ...prediction,
    entries: prediction.entries.map(doomed),
    isApproximate: true,
    findings: [...prediction.findings, finding('warning', 'group-deleting', message)],
  };
}
