/** Groups for which no ranking can be given. */
import {finding} from '../../advice/finding.js';
import type {Finding} from '../../model/findings.js';
import {isDeleting} from '../../model/objects.js';
import type {UserError} from '../../util/errors.js';
import {machinesOf, type Group} from '../groups.js';
import {effectiveMark} from './mark-details.js';
import {PLAIN_PREDICTION, type Entry, type Prediction} from './prediction.js';
import type {ScaleDown} from './scale-down.js';

const MARK_RULES = {readsMark: true, readsLegacyMark: false};

/** From reading each provider's source. None of this was run, so it informs and never ranks. */
const PROVIDER_NOTES: Readonly<Record<string, string>> = {
  AzureMachinePool: 'Recent Azure providers delete a marked instance at once, even without a scale-down.',
  DockerMachinePool: 'It takes outdated instances first, and marked ones first within each kind.',
  AWSMachinePool: 'The Auto Scaling group chooses, and is not known to honour marks.',
  OCIMachinePool: 'The instance pool chooses, and is not known to honour marks.',
  RKE2ControlPlane: 'Recent releases take marked Machines first.',
  KThreesControlPlane: 'Recent releases take marked Machines first.',
  TalosControlPlane: 'Recent releases take marked Machines first, and ignore failure domains.',
  K0sControlPlane: 'It ignores marks.',
};

export function predictProvider(scaleDown: ScaleDown): Prediction {
  const provider = providerKind(scaleDown.group);
  const note = Object.hasOwn(PROVIDER_NOTES, provider) ? ` ${PROVIDER_NOTES[provider] ?? ''}` : '';
  const message = `${provider} picks what goes by rules of its own, so there is no prediction.${note}`;
  const why = {reason: 'provider-decides', explanation: 'the provider decides'} as const;
  return unranked(scaleDown, why, finding('info', 'provider-decides', message));
}

export function predictIncomplete(scaleDown: ScaleDown, {message, nextStep}: UserError): Prediction {
  const why = {reason: 'not-checked', explanation: 'cannot be ranked'} as const;
  return unranked(scaleDown, why, finding('error', 'incomplete', `${message} ${nextStep}`));
}

function providerKind(group: Group): string {
  if (group.kind === 'OtherControlPlane') return group.providerKind;
  return (group.kind === 'MachinePool' && group.infrastructureKind) || 'The provider';
}

function unranked(
  {inventory, group}: ScaleDown,
  why: Pick<Entry, 'reason' | 'explanation'>,
  cause: Finding,
): Prediction {
  const entries = machinesOf(inventory, group).map((machine): Entry => {
    const mark = effectiveMark(machine, MARK_RULES);
    if (isDeleting(machine))
      return {machine, mark, fate: 'deleting', reason: 'deleting', explanation: 'already being deleted'};
    return {machine, mark, fate: 'maybe', ...why};
  });
  return {...PLAIN_PREDICTION, entries, markRules: MARK_RULES, isUnknown: true, findings: [cause]};
}
