/** Findings about what could not be known. */
import {finding, notChecked} from '../../advice/finding.js';
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import {DEPLOYMENTS} from '../../decode/evidence.js';
import type {Finding} from '../../model/findings.js';
import {groupKindOf} from '../../model/kinds.js';

export function knowledgeFindings({inventory, group, release}: ScaleDown): Finding[] {
  const findings = release.caveats.map((caveat) => finding('info', 'release-assumed', caveat));
  const deploymentGap = inventory.snapshot.gaps.get(groupKindOf(DEPLOYMENTS));
  if (deploymentGap && release.range.from !== release.range.to) {
    findings.push(notChecked('which release of Cluster API runs (--capi-version states it)', deploymentGap));
  }
  const isClusterUnread =
    !inventory.get('Cluster', group.namespace, group.clusterName) &&
    !inventory.isKnownMissing('Cluster', group.namespace, group.clusterName);
  if (isClusterUnread) {
    const absent = {cause: 'the dump does not have it', remedy: 'Add it to the dump.'};
    findings.push(
      notChecked(
        `whether Cluster ${group.clusterName} is paused or owns the count`,
        inventory.gap('Cluster') ?? absent,
      ),
    );
  }
  return findings;
}
