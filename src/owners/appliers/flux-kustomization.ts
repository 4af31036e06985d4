import {leftAsItIs, type Owner} from '../owner.js';
import {appliedClaim} from './applier.js';

const PREFIX = 'kustomize.toolkit.fluxcd.io';

/** Upstream: `apply` in kustomization_controller.go. */
export const fluxKustomizationOwner: Owner = {
  detect: (below) => {
    const {labels, annotations} = below.holder;
    const setting = (key: string): string =>
      (annotations[`${PREFIX}/${key}`] ?? labels[`${PREFIX}/${key}`] ?? '').toLowerCase();
    const name = labels[`${PREFIX}/name`];
    const claim = appliedClaim(below, {
      kind: 'Flux',
      name: 'kustomize-controller',
      title: name ? `Flux (Kustomization ${labels[`${PREFIX}/namespace`] ?? ''}/${name})` : 'Flux',
      source: 'in Git',
      manager: /^kustomize-controller$/,
      isTraced: name !== undefined,
      undoing:
        'Flux puts the count back at its next interval, unless the Kustomization is suspended or ignores that field',
    });
    const isLeftAlone = setting('reconcile') === 'disabled' || ['ignore', 'ifnotpresent'].includes(setting('ssa'));
    // Its old entry in managedFields must not pass for another applier's, so the search ends here.
    return claim && isLeftAlone ? leftAsItIs(below) : claim;
  },
};
