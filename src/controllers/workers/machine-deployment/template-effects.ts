import {listedFields} from '../../../model/field-names.js';
import {describeEdited, type Effect, effectsByRules, fieldsOf, unknownEffect} from '../../../model/manifest-change.js';
import {controllingReference, type Machine} from '../../../model/objects.js';
import {isWithin} from '../../../util/differences.js';
import {textAt, valueAt} from '../../../util/json.js';
import {type EditRules, fieldsOfReferences, forcedRollout, type GroupEdit, OF_WORKERS} from '../../edit-rules.js';
import {hasSameTemplate} from '../current-set.js';
import {setsOfDeployment} from '../membership.js';
import {limitsOf, type MachineDeployment, type MachineSet} from '../objects.js';
import {WORKER_RULES} from '../rules.js';

/** The rules below judge these by their meaning, or they are updated in place. */
const KNOWN_FIELDS = [
  ...OF_WORKERS,
  ...fieldsOf(
    'spec',
    'paused strategy rollout rolloutAfter remediation revisionHistoryLimit progressDeadlineSeconds template.metadata',
  ),
  ...fieldsOf(
    'spec.template.spec',
    'version failureDomain bootstrap.dataSecretName deletion nodeDrainTimeout nodeDeletionTimeout nodeVolumeDetachTimeout minReadySeconds readinessGates taints',
  ),
  ...fieldsOfReferences('spec.template.spec', 'infrastructureRef bootstrap.configRef'),
];

export const DEPLOYMENT_EDITS: EditRules<MachineDeployment> = {
  effects: (change) => {
    const {edit, before, after} = change;
    const setOf = (machine: Machine): MachineSet | undefined =>
      setsOfDeployment(change.proposal.snapshot, before).find(({uid}) => uid === controllingReference(machine)?.uid);
    return [
      ...effectsByRules(edit, [['nothing', ...KNOWN_FIELDS]]),
      ...templateEffects(change, setOf),
      ...forcedRollout(edit, before.rolloutAfter, after.rolloutAfter, (machine) => setOf(machine)?.createdAt),
    ];
  },
  pace: (deployment, replicas) => {
    const {surge, floor} = limitsOf(deployment, replicas);
    return deployment.strategy === 'OnDelete' ? 'on-delete' : {atATime: Math.max(surge + replicas - floor, 1)};
  },
  templates: ({templateSpec}) =>
    [templateSpec.infrastructureRef, valueAt(templateSpec, 'bootstrap', 'configRef')].map((ref) => ({
      apiGroup: textAt(ref, 'group') ?? '',
      kind: textAt(ref, 'kind') ?? '',
      name: textAt(ref, 'name') ?? '',
    })),
  outlivesTemplateFrom: 'v1.7.5',
  resumed: (deployment) => ({...deployment, isRolloutPaused: false}),
  clampsDroppedCountFrom: 'v1.4.0',
};

/** Every release compares these. */
const IDENTITY = /^spec\.template\.spec\.(version|failureDomain|bootstrap\.dataSecretName|.*Ref\.(kind|name))$/;

function templateEffects(
  {edit, before, after, release}: GroupEdit<MachineDeployment>,
  setOf: (machine: Machine) => MachineSet | undefined,
): Effect[] {
  const rules = WORKER_RULES.rulesDuring(release.range);
  const rolling = rules.filter((one) => !hasSameTemplate(one, before, after));
  if (rolling.length === 0) return [];
  const changed = edit.differences.filter(({field}) => isWithin(field, 'spec.template'));
  if (rolling.length < rules.length) {
    const cause = `Older releases of Cluster API start a rollout after a change of ${listedFields(changed)} in ${describeEdited(edit)}, and newer ones do not. State the release with --capi-version.`;
    return [unknownEffect(edit, cause, changed)];
  }
  // A change can lead back to the template of a set that still has Machines.
  const spares = (machine: Machine): boolean => {
    const set = setOf(machine);
    return set !== undefined && rules.every((one) => hasSameTemplate(one, after, set));
  };
  const identity = changed.filter(({field}) => IDENTITY.test(field));
  return (identity.length > 0 ? identity : changed).map((difference) => ({edit, type: 'rollout', difference, spares}));
}
