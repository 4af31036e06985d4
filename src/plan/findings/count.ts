/** Findings about the replica count itself: who owns it, and what it may be. */
import {commandsFor} from '../../advice/commands.js';
import {finding} from '../../advice/finding.js';
import type {ScaleDown} from '../../controllers/common/scale-down.js';
import {parentOf} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import type {Finding} from '../../model/findings.js';
import {ANNOTATION} from '../../model/keys.js';
import {targetName} from '../../model/kinds.js';
import {ownershipFindings, scaleCommand, type Ownership} from '../../owners/ownership.js';

export interface OwnedScaleDown extends ScaleDown {
  readonly ownership: Ownership;
  /** False for the default count. Nobody is warned about a number they did not ask for. */
  readonly isCountAskedFor: boolean;
}

export function countFindings(scaleDown: OwnedScaleDown): Finding[] {
  return [
    ...ownedElsewhere(scaleDown),
    ...ownershipFindings(scaleDown, scaleDown.ownership),
    ...autoscaled(scaleDown),
    ...invalidCount(scaleDown),
  ];
}

/** Null where it would not do what the plan shows: under a what-if policy, or at a count that is not valid. */
export function commandToScale({inventory, group, ownership, desired, policy}: OwnedScaleDown): string | null {
  return policy || controllerOf(group).whyInvalid?.(group, desired)
    ? null
    : scaleCommand(inventory, ownership, desired);
}

function ownedElsewhere(scaleDown: OwnedScaleDown): Finding[] {
  const {inventory, group, ownership} = scaleDown;
  if (!ownership.description) return [];
  const parent = parentOf(inventory, group);
  const fix = parent ? commandsFor(inventory, group).explain(parent) : commandToScale(scaleDown);
  const message = `${ownership.description} Scaling ${targetName(group)} directly would be undone, perhaps after Machines are lost.`;
  return [finding('info', 'replicas-owned-elsewhere', message, {fix})];
}

function autoscaled({inventory, group, desired, isCountAskedFor}: OwnedScaleDown): Finding[] {
  if (controllerOf(group).role !== 'workers') return [];
  // A MachineDeployment copies its annotations to its sets, but the bounds are its own.
  const top = parentOf(inventory, group) ?? group;
  const [min, max] = [top.annotations[ANNOTATION.autoscalerMin], top.annotations[ANNOTATION.autoscalerMax]];
  if (min === undefined || max === undefined) return [];
  const total = top.replicas - group.replicas + desired;
  const managed = `The cluster autoscaler manages this group (${min} to ${max} replicas), and may raise the count again.`;
  const tooLow = `A count of ${total} is below the autoscaler's minimum of ${min}, which Cluster API does not enforce.`;
  return [
    finding('info', 'autoscaled', managed),
    ...(total < Number(min) ? [finding(isCountAskedFor ? 'warning' : 'info', 'below-autoscaler-min', tooLow)] : []),
  ];
}

function invalidCount({group, desired, isCountAskedFor}: OwnedScaleDown): Finding[] {
  const problem = controllerOf(group).whyInvalid?.(group, desired);
  const message = `${desired} is not a valid count for ${targetName(group)}: ${problem ?? ''}.`;
  return problem ? [finding(isCountAskedFor ? 'error' : 'info', 'invalid-replicas', message)] : [];
}
