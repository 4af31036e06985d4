import {type Effect, effectsByRules, notModelled, type OfType, rollout} from '../../../model/manifest-change.js';
import type {Machine} from '../../../model/objects.js';
import {isWithin} from '../../../util/differences.js';
import {isEqual, isJsonObject, textAt} from '../../../util/json.js';
import type {EditRules, GroupEdit} from '../../edit-rules.js';
import {controlPlaneMachines} from '../members.js';
import {controlPlaneEffects, IN_PLACE_FIELDS, JUDGED_FIELDS} from '../rollout-triggers.js';
import {compareNodeConfiguration, compareWholeConfiguration, type Match, reachOfEdit} from './kubeadm-config.js';
import {KUBEADM_CONFIG, type KubeadmControlPlane} from './objects.js';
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
        // The plan's own rules say whose certificates that renews.
        [
          'nothing',
          CONFIG,
          'spec.rollout.before.certificatesExpiryDays',
          'spec.rolloutBefore.certificatesExpiryDays',
          ...JUDGED_FIELDS,
          ...IN_PLACE_FIELDS,
        ],
      ]),
    ];
  },
  pace: () => ({atATime: 1}),
  templates: ({infrastructureTemplate}) => [infrastructureTemplate],
};

function configEffects(change: GroupEdit<KubeadmControlPlane>): Effect[] {
  const {edit, before, after, release} = change;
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
  if (reaches.every((reach) => reach === 'all')) return named.map((difference) => rollout(edit, difference));
  const members = controlPlaneMachines(change.proposal.snapshot, before);
  const matches = new Map(members.map((machine) => [machine.uid, matchAfter(change, machine)]));
  const those = (match: Match): Pick<OfType<'rollout'>, 'spares'> => ({spares: ({uid}) => matches.get(uid) !== match});
  const isOpen = members.length === 0 || [...matches.values()].includes('unclear');
  return [
    ...named.map((difference) => ({...rollout(edit, difference), ...those('differs')})),
    ...(isOpen ? [{...notModelled(edit, named), ...those('unclear')}] : []),
  ];
}

/** Only a member's own KubeadmConfig shows whether it has the part that changes. */
function matchAfter(
  {before, after, release, proposal}: GroupEdit<KubeadmControlPlane>,
  {namespace, configRef}: Machine,
): Match {
  const raw = configRef && proposal.statesOf(KUBEADM_CONFIG, namespace, configRef.name, before.apiVersion).before;
  const actual = raw?.spec;
  if (!isJsonObject(actual) || !textAt(raw, 'apiVersion')?.endsWith(`/${before.apiVersion}`)) return 'unclear';
  const [match = 'unclear', another] = new Set(
    KUBEADM_RULES.rulesDuring(release.range).map((rules): Match => {
      const matchOf = ({kubeadmConfig, version}: KubeadmControlPlane): Match =>
        rules.comparison === 'config'
          ? compareWholeConfiguration(kubeadmConfig, actual, version, rules)
          : compareNodeConfiguration(kubeadmConfig, actual, rules);
      const isOfNodes = isEqual(before.kubeadmConfig.clusterConfiguration, after.kubeadmConfig.clusterConfiguration);
      return isOfNodes && rules.comparison !== 'hash' && matchOf(before) === 'same' ? matchOf(after) : 'unclear';
    }),
  );
  return another ? 'unclear' : match;
}
