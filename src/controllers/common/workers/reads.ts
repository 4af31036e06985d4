import {conditionOf} from '../../../model/conditions.js';
import {type Group, type Machine, MACHINE} from '../../../model/objects.js';
import type {Read} from '../../../model/reads.js';
import type {Snapshot} from '../../../model/snapshot.js';

/** Remediation waits for the control plane, so only then does that matter to workers. */
export function controlPlaneIfRemediating(group: Group, known: Snapshot): Read[] {
  const reference = known.clusterOf(group)?.controlPlaneRef;
  const isFlagged = (machine: Machine): boolean =>
    (['oldStyle', 'newStyle'] as const).some(
      (style) => conditionOf(machine, style, 'OwnerRemediated')?.status === 'False',
    );
  const isRemediating = known.memo(controlPlaneIfRemediating, () => known.all(MACHINE).some(isFlagged));
  return reference && isRemediating
    ? [{type: reference, filter: {namespace: group.namespace, name: reference.name}}]
    : [];
}
