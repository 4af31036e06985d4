/** Findings about what could not be known. */
import {finding, notChecked} from '../../advice/finding.js';
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import type {Finding} from '../../model/findings.js';
import {DEPLOYMENT} from '../../model/kinds.js';
import {CLUSTER} from '../../model/objects.js';

export function knowledgeFindings({inventory, group, release}: ScaleDown): Finding[] {
  const findings = release.caveats.map((caveat) => finding('info', 'release-assumed', caveat));
  const deploymentGap = inventory.gap(DEPLOYMENT);
  if (deploymentGap && release.range.from !== release.range.to) {
    const {ownName} = release.provider;
    const what = ownName
      ? `which release of the ${ownName} runs`
      : 'which release of Cluster API runs (--capi-version states it)';
    findings.push(notChecked(what, deploymentGap));
  }
  const isClusterUnread =
    !inventory.clusterOf(group) && !inventory.isKnownMissing(CLUSTER, group.namespace, group.clusterName);
  if (isClusterUnread) {
    const absent = {cause: 'the dump does not have it', remedy: 'Add it to the dump.'};
    findings.push(
      notChecked(`whether Cluster ${group.clusterName} is paused or owns the count`, inventory.gap(CLUSTER) ?? absent),
    );
  }
  return findings;
}
