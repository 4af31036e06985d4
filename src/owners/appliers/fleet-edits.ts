/** How Fleet applies a manifest, and which edits of its own objects are harmless. */

import {type ApplyRules, serverSideWay} from '../../model/applying.js';
import {fieldsOf} from '../../model/manifest-change.js';
import {valueAt} from '../../util/json.js';
import type {OwnerEdits} from '../count-effects.js';
import {bundleOf} from './fleet.js';
import {helmWay} from './helm-edits.js';

const FLEET = 'fleet.cattle.io';
const SOURCES = ['GitRepo', 'HelmOp', 'Bundle'];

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

export const FLEET_EDITS: OwnerEdits = {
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
};
