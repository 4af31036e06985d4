import type {Effect} from '../../../model/manifest-change.js';
import {controllingReference, type Machine} from '../../../model/objects.js';
import {isWithin} from '../../../util/differences.js';
import {textAt, valueAt} from '../../../util/json.js';
import {listed} from '../../../util/words.js';
import {forcedRollout, NO_ROLLOUTS, type EditRules, type GroupEdit} from '../../edit-rules.js';
import {hasSameTemplate} from '../current-set.js';
import {limitsOf} from '../objects.js';
import {setsOfDeployment} from '../membership.js';
import type {MachineDeployment, MachineSet} from '../objects.js';
import {WORKER_RULES} from '../rules.js';

export const DEPLOYMENT_EDITS: EditRules<MachineDeployment> = {
  effects: (change) => {
    const {edit, before, after, snapshot} = change;
    const setOf = (machine: Machine): MachineSet | undefined =>
      setsOfDeployment(snapshot, before).find(({uid}) => uid === controllingReference(machine)?.uid);
    return [
      ...NO_ROLLOUTS.effects(change),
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
    const fields = changed.map(({field}) => field);
    const cause = `Older releases of Cluster API start a rollout after a change of ${listed(fields)}, and newer ones do not. State the release with --capi-version.`;
    return [{edit, type: 'unknown', fields, cause}];
  }
  // A change can lead back to the template of a set that still has Machines.
  const spares = (machine: Machine): boolean => {
    const set = setOf(machine);
    return set !== undefined && rules.every((one) => hasSameTemplate(one, after, set));
  };
  const identity = changed.filter(({field}) => IDENTITY.test(field));
  return (identity.length > 0 ? identity : changed).map((difference) => ({edit, type: 'rollout', difference, spares}));
}
