import {hasAnnotation} from '../../model/objects.js';
import type {Owner} from '../owner.js';
import {appliedClaim} from './applier.js';
import {helmReleaseOf} from './helm.js';

/** Rancher's Fleet installs its bundles with Helm. Upstream: `GetLabelsAndAnnotations` in desiredset/plan.go. */
export const fleetOwner: Owner = {
  detect: (below) => {
    const {holder} = below;
    const release = helmReleaseOf(holder);
    const isInBundle =
      hasAnnotation(holder, 'objectset.rio.cattle.io/id') &&
      !hasAnnotation(holder, 'objectset.rio.cattle.io/owner-gvk');
    return appliedClaim(below, {
      kind: 'Fleet',
      name: release ?? 'fleetagent',
      title: release ? `Fleet (bundle ${release})` : 'Fleet',
      source: 'in Git',
      manager: /^fleetagent$/,
      isTraced: release !== undefined && isInBundle,
      undoing:
        'Fleet soon puts the count back if correctDrift is on. Otherwise the bundle shows as modified until a commit sets the count again',
    });
  },
};
