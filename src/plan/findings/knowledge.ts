/** Findings about what could not be known. */
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import {apiOfObject} from '../../controllers/registry.js';
import {type Finding, finding, notChecked} from '../../model/findings.js';
import {CLUSTER_OPERATOR, DEPLOYMENT} from '../../model/kinds.js';
import {CLUSTER} from '../../model/objects.js';

export function knowledgeFindings({snapshot, group, release}: ScaleDown): Finding[] {
  const findings = release.caveats.map((caveat) => finding('info', 'release-assumed', caveat));
  const deploymentGap = snapshot.gap(release.provider.deployment ? DEPLOYMENT : CLUSTER_OPERATOR);
  if (deploymentGap && release.range.from !== release.range.to) {
    const {ownName} = release.provider;
    const what = ownName
      ? `which release runs (${ownName})`
      : 'which release of Cluster API runs (--capi-version states it)';
    findings.push(notChecked(what, deploymentGap));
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
