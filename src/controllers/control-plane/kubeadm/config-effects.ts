import {type Effect, effectsByRules, notModelled, rollout} from '../../../model/manifest-change.js';
import {isWithin} from '../../../util/differences.js';
import {controlPlaneEffects, IN_PLACE_FIELDS, JUDGED_FIELDS} from '../rollout-triggers.js';
import type {EditRules, GroupEdit} from '../../edit-rules.js';
import {reachOfEdit} from './kubeadm-config.js';
import type {KubeadmControlPlane} from './objects.js';
import {KUBEADM_RULES} from './rules.js';

const CONFIG = 'spec.kubeadmConfigSpec';

export const KUBEADM_EDITS: EditRules<KubeadmControlPlane> = {
  effects: (change) => {
    const comparesMetadata = KUBEADM_RULES.rulesDuring(change.release.range).some(
      (rules) => rules.comparesTemplateMetadata,
    );
    return [
      ...controlPlaneEffects(change),
      ...configEffects(change),
      ...effectsByRules(change.edit, [
        [comparesMetadata ? 'may-replace' : 'nothing', 'spec.machineTemplate.metadata'],
        ['nothing', CONFIG, ...JUDGED_FIELDS, ...IN_PLACE_FIELDS],
      ]),
    ];
  },
  pace: () => ({atATime: 1}),
  templates: ({infrastructureTemplate}) => [infrastructureTemplate],
};

function configEffects({edit, before, after, release}: GroupEdit<KubeadmControlPlane>): Effect[] {
  const reaches = KUBEADM_RULES.rulesDuring(release.range).map((rules) =>
    reachOfEdit(before.kubeadmConfig, after.kubeadmConfig, rules),
  );
  const changed = edit.differences.filter(({field}) => isWithin(field, CONFIG));
  if (reaches.every((reach) => reach === 'none'))
    return changed
      .filter(({isHidden}) => isHidden)
      .map((one) =>
        one.from && isWithin(one.field, `${CONFIG}.clusterConfiguration`)
          ? rollout(edit, one)
          : notModelled(edit, [one]),
      );
  const named = changed.length > 0 ? changed : [{field: CONFIG, from: undefined, to: undefined}];
  return reaches.every((reach) => reach === 'all')
    ? named.map((difference) => rollout(edit, difference))
    : [notModelled(edit, named)];
}
