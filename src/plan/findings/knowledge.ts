/** What could not be known. A ranking of some of the Machines would be confidently wrong, so there is none without all of them. */
import {dumpCommand} from '../../controllers/groups.js';
import type {ScaleDown} from '../../controllers/prediction.js';
import {apiOfObject, controllerOf} from '../../controllers/registry.js';
import {type Finding, finding, notChecked} from '../../model/findings.js';
import type {Gap} from '../../model/gap.js';
import {CLUSTER_OPERATOR, DEPLOYMENT, targetName} from '../../model/kinds.js';
import {CLUSTER, type Group} from '../../model/objects.js';
import type {Coverage} from '../../model/reading.js';
import type {Snapshot} from '../../model/snapshot.js';
import {UserError} from '../../util/errors.js';

export function knowledgeFindings({snapshot, group, release}: ScaleDown): Finding[] {
  const findings = release.caveats.map((caveat) => finding('info', 'release-assumed', caveat));
  const deploymentGap = snapshot.gap(release.provider.deployment ? DEPLOYMENT : CLUSTER_OPERATOR);
  if (deploymentGap && release.range.from !== release.range.to) {
    const {ownName} = release.provider;
    const what = ownName
      ? `which release runs (${ownName})`
      : 'which release of Cluster API runs (--capi-version states it)';
    // Every check still runs, under each release that it may be.
    findings.push({...notChecked(what, deploymentGap), unchecked: undefined});
  }
  const isClusterUnread =
    apiOfObject(group).hasClusters &&
    !snapshot.clusterOf(group) &&
    !snapshot.isKnownMissing(CLUSTER, group.namespace, group.clusterName);
  if (isClusterUnread) {
    const absent = {cause: 'the dump does not have it', remedy: 'Add it to the dump.'};
    findings.push(
      notChecked(`whether Cluster ${group.clusterName} is paused or owns the count`, snapshot.gap(CLUSTER) ?? absent),
    );
  }
  return findings;
}

function cannotRank(group: Group, {cause, remedy}: Gap): UserError {
  return new UserError(`Cannot rank ${targetName(group)}: ${cause}.`, remedy);
}

/** `state` narrows it to the kinds that are unread for that reason. */
export function missingKind(snapshot: Snapshot, group: Group, state?: Coverage['state']): UserError | undefined {
  if (group.replicas === 0 && group.statusReplicas === 0) return undefined;
  const gap = controllerOf(group)
    .needs.map((type) => snapshot.gap(type))
    .find((one) => one && one.state === (state ?? one.state));
  return gap && cannotRank(group, gap);
}

/** `cause` completes "Cannot rank it: ...". */
export function missingObjects(snapshot: Snapshot, group: Group, cause: string | undefined): UserError | undefined {
  if (cause === undefined) return undefined;
  const remedy = controllerOf(group).needs.every((type) => snapshot.isComplete(type))
    ? 'Check its owner references and labels.'
    : `Make a complete dump: ${dumpCommand({...snapshot.origin, namespace: group.namespace}, snapshot)}`;
  return cannotRank(group, {cause, remedy});
}
