/** What a group's Cluster and owners do to it, which its own controller does not show yet. */
import {allOf} from '../model/fates.js';
import {thenGoing} from '../controllers/findings.js';
import {type Entry, machinesWith, type Prediction, victimsIn} from '../controllers/prediction.js';
import type {ScaleDown} from '../controllers/prediction.js';
import {controllerOf} from '../controllers/registry.js';
import {finding} from '../model/findings.js';
import {isDeleting} from '../model/objects.js';
import {droppedByOwner} from '../owners/ownership.js';
import type {OwnedScaleDown} from './findings/count.js';

export function predictWithOwners(scaleDown: OwnedScaleDown): Prediction {
  return withClusterDeletion(scaleDown, withDrop(scaleDown, predictUnlessOwnerPaused(scaleDown)));
}

/** A paused owner keeps a new count from the group, whose own controller goes on at the old one. */
function predictUnlessOwnerPaused(scaleDown: OwnedScaleDown): Prediction {
  const {group, ownership} = scaleDown;
  const {predict} = controllerOf(group);
  const resumed = predict(scaleDown);
  const pause = ownership.field && ownership.chain.map((claim) => claim.pause).find(Boolean);
  if (!pause || resumed.stop) return resumed;
  const victims = victimsIn(resumed.entries);
  const message = `${pause}, so a new count there waits, and takes effect whenever that is removed. Then ${thenGoing(victims)}.`;
  const cause = finding('warning', 'paused', message, {machines: allOf(victims)});
  const now = predict({...scaleDown, desired: group.replicas});
  return {...now, stop: {isPaused: true, victims, findings: () => [cause]}, findings: [...now.findings, cause]};
}

function withDrop({snapshot, group}: ScaleDown, prediction: Prediction): Prediction {
  const drop = prediction.isDoomed ? undefined : droppedByOwner(snapshot, group);
  if (!drop) return prediction;
  const fate = drop.isPaused ? 'later' : 'delete';
  const doomed = (entry: Entry): Entry =>
    entry.fate === 'deleting'
      ? entry
      : {
          ...entry,
          fate,
          reason: 'group-deleting',
          standing: 'its whole group is about to be deleted',
          remark: undefined,
        };
  const entries = prediction.entries.map(doomed);
  const message = `${drop.cause}${drop.isPaused ? ' once it is resumed' : ''}, so all of its Machines go, whatever the count.`;
  const cause = finding('warning', 'group-deleting', message, {machines: machinesWith(entries, fate)});
  return {...prediction, entries, isTie: false, isDoomed: true, findings: [...prediction.findings, cause]};
}

/** A Cluster that is being deleted takes its groups one after another. */
function withClusterDeletion({snapshot, group}: ScaleDown, prediction: Prediction): Prediction {
  const cluster = snapshot.clusterOf(group);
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
    isDoomed: true,
    findings: [...prediction.findings, finding('warning', 'group-deleting', message)],
  };
}
