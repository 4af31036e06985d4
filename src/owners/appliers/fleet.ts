import {hasAnnotation, type TemplateMetadata} from '../../model/objects.js';
import type {Owner} from '../owner.js';
import {appliedClaim} from './applier.js';
import {helmReleaseOf} from './helm.js';

export function bundleOf(object: TemplateMetadata): string | undefined {
  const isInBundle =
    hasAnnotation(object, 'objectset.rio.cattle.io/id') && !hasAnnotation(object, 'objectset.rio.cattle.io/owner-gvk');
  return isInBundle ? helmReleaseOf(object) : undefined;
}

/** Rancher's Fleet installs its bundles with Helm. Upstream: `GetLabelsAndAnnotations` in desiredset/plan.go. */
export const fleetOwner: Owner = {
  detect: (below) => {
    const release = helmReleaseOf(below.holder);
    return appliedClaim(below, {
      kind: 'Fleet',
      neverRun: 'Fleet',
      name: release ?? 'fleetagent',
      title: release ? `Fleet (bundle ${release})` : 'Fleet',
      source: 'in Git',
      manager: /^fleetagent$/,
      isTraced: bundleOf(below.holder) !== undefined,
      undoing:
        'Fleet soon puts the count back if correctDrift is on. Otherwise the bundle shows as modified until a commit sets the count again',
    });
  },
};
