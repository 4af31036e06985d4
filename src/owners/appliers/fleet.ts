import {type ApplyRules, serverSideWay} from '../../model/applying.js';
import {fieldsOf} from '../../model/manifest-change.js';
import {hasAnnotation, type TemplateMetadata} from '../../model/objects.js';
import {valueAt} from '../../util/json.js';
import type {Owner} from '../owner.js';
import {appliedClaim} from './applier.js';
import {helmReleaseOf, helmWay} from './helm.js';

const FLEET = 'fleet.cattle.io';
const SOURCES = ['GitRepo', 'HelmOp', 'Bundle'];

function bundleOf(object: TemplateMetadata): string | undefined {
  const isInBundle =
    hasAnnotation(object, 'objectset.rio.cattle.io/id') && !hasAnnotation(object, 'objectset.rio.cattle.io/owner-gvk');
  return isInBundle ? helmReleaseOf(object) : undefined;
}

export const FLEET_APPLY: ApplyRules = {
  holderOf: (object) => {
    const bundle = bundleOf(object);
    if (bundle === undefined) return undefined;
    const doubt = `Nothing shows which of them the Fleet bundle ${bundle} comes from.`;
    return {
      title: `Fleet (bundle ${bundle})`,
      links: SOURCES.map((kind) => ({apiGroup: FLEET, kind, tie: 'may-delete', doubt})),
    };
  },
  // Fleet was not run, and with correctDrift it also puts back what the commit does not touch.
  waysOf: (object) => [helmWay(object, 'fleetagent'), serverSideWay('fleetagent')],
};

/** Rancher's Fleet installs its bundles with Helm. Upstream: `GetLabelsAndAnnotations` in desiredset/plan.go. */
export const fleetOwner: Owner = {
  edits: {
    kinds: [
      {
        isFor: ({apiGroup, kind}) => apiGroup === FLEET && SOURCES.includes(kind),
        rules: [
          ['holds-back', 'spec.paused'],
          ['nothing', ...fieldsOf('spec', 'pollingInterval clientSecretName helmSecretName')],
        ],
        applies: {whenDeleted: (raw) => (valueAt(raw, 'spec', 'keepResources') === true ? 'orphans' : 'deletes')},
      },
    ],
  },
  detect: (below) => {
    const release = helmReleaseOf(below.holder);
    return appliedClaim(below, {
      kind: 'Fleet',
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
