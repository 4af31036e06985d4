import type {TemplateMetadata} from '../../model/objects.js';
import type {Owner} from '../owner.js';
import {appliedClaim} from './applier.js';

export function helmReleaseOf({annotations}: TemplateMetadata): string | undefined {
  return annotations['meta.helm.sh/release-name'];
}

/** Helm 3 compares the old manifest with the new, and never with the live object. Upstream: `createPatch`. */
const HELM_3_UNDOING =
  'the values are then out of date. An ordinary upgrade leaves the count alone, but one with --force, or one that changes that value or any entry in the same list, puts it back';

const HELM_4_UNDOING =
  'the next helm upgrade fails with a conflict, unless the values have the same count. With --force-conflicts it puts the count back';

export const helmOwner: Owner = {
  detect: (below) => {
    const {holder, field} = below;
    const release = helmReleaseOf(holder);
    const ownEntry =
      field?.object === holder ? field.provenance.objectManagers.find(({name}) => name === 'helm') : undefined;
    const eitherVersion = `under Helm 4 ${HELM_4_UNDOING}. Under Helm 3 ${HELM_3_UNDOING}`;
    return appliedClaim(below, {
      kind: 'Helm',
      name: release ?? 'helm',
      title: release ? `Helm (release ${release})` : 'Helm',
      source: 'in the values of the release',
      manager: /^helm$/,
      isTraced: release !== undefined,
      undoing: !ownEntry ? eitherVersion : ownEntry.applies ? HELM_4_UNDOING : HELM_3_UNDOING,
    });
  },
};
