/** Findings about the replica count itself: who owns it, and what it may be. */
import {allOf} from '../../model/fates.js';
import {autoscalerBounds} from '../../controllers/annotations.js';
import {type Prediction, victimsIn} from '../../controllers/prediction.js';
import type {ScaleDown} from '../../controllers/prediction.js';
import {parentOf} from '../../controllers/groups.js';
import {controllerOf} from '../../controllers/registry.js';
import {type Finding, finding, type FindingCode} from '../../model/findings.js';
import {targetName} from '../../model/kinds.js';
import {suggest} from '../../model/suggestions.js';
import {consequencesOf, describeChange, type Ownership, suggestScaling} from '../../owners/ownership.js';
import {countWhere} from '../../util/collections.js';
import {listed} from '../../util/words.js';

export interface OwnedScaleDown extends ScaleDown {
  readonly ownership: Ownership;

  /** False for the default count. */
  readonly isCountAskedFor: boolean;
}

export function countFindings(scaleDown: OwnedScaleDown, prediction: Prediction): Finding[] {
  const objections = [...lossFindings(scaleDown, prediction), ...autoscaled(scaleDown), ...invalidCount(scaleDown)];
  return [...objections, ...ownedElsewhere(scaleDown, ![...objections, ...prediction.findings].some(breaksCluster))];
}

function ownedElsewhere(scaleDown: OwnedScaleDown, mayAdviseScaling: boolean): Finding[] {
  const {snapshot, group, ownership, desired} = scaleDown;
  const {chain, top, field, owner} = ownership;
  const descriptions = chain.flatMap(({description}) => description ?? []);
  if (descriptions.length === 0) return [];
  const parent = parentOf(snapshot, group);
  const certain = chain.slice(0, chain.indexOf(top) + 1);
  const isOwned = certain.some(({description}) => description);
  const usual = `Scaling ${targetName(group)} directly would be undone, perhaps after Machines are lost.`;
  const bypass = parent ? usual : ((isOwned ? certain : chain).findLast((claim) => claim.bypass)?.bypass ?? usual);
  const from = field?.replicas ?? group.replicas;

  const change =
    mayAdviseScaling && !owner.writable && !parent && desired < from
      ? [`To scale it, ${describeChange(ownership, group, {from, to: desired, machines: []})}`]
      : [];
  const suggestion = parent ? suggest('explain', [parent]) : isOwned ? suggestScaling(ownership, desired) : undefined;
  return [finding('info', 'replicas-owned-elsewhere', [...descriptions, bypass, ...change].join(' '), {suggestion})];
}

function autoscaled({snapshot, group, desired}: OwnedScaleDown): Finding[] {
  // A MachineDeployment copies its annotations to its sets, but the bounds are its own.
  const top = parentOf(snapshot, group) ?? group;
  const bounds = controllerOf(group).role === 'workers' ? autoscalerBounds(top) : undefined;
  if (!bounds) return [];
  const {min, max} = bounds;
  const total = top.replicas - group.replicas + desired;
  const managed = `The cluster autoscaler manages this group (${min} to ${max} replicas), and may raise the count again.`;
  const tooLow = `A count of ${total} is below the autoscaler's minimum of ${min}, which the group's controller does not enforce.`;
  const tooHigh = `A count of ${total > max ? total : top.replicas} is above the autoscaler's maximum of ${max}. While that lasts, the autoscaler adds no Machine to this group, whatever Pods are waiting.`;
  return [
    finding('info', 'autoscaled', managed),
    ...(total < min ? [finding('warning', 'below-autoscaler-min', tooLow)] : []),
    ...(Math.max(total, top.replicas) > max
      ? [finding(total > max ? 'warning' : 'info', 'above-autoscaler-max', tooHigh)]
      : []),
  ];
}

function invalidCount({group, desired}: OwnedScaleDown): Finding[] {
  const problem = controllerOf(group).whyInvalid?.(group, desired);
  const message = `${desired} is not a valid count for ${targetName(group)}: ${problem ?? ''}.`;
  return problem ? [finding('error', 'invalid-replicas', message)] : [];
}

/** What else follows from losing the Machines that would go, with this controller and on this platform. */
function lossFindings({snapshot, group, desired}: ScaleDown, {entries, isUnknown}: Prediction): Finding[] {
  if (isUnknown) return [];
  const victims = victimsIn(entries);
  const surplus = countWhere(entries, ({fate}) => fate !== 'deleting') - desired - victims.sure.length;
  const [{undrained}, machines] = [controllerOf(group), allOf(victims)];
  const message = `${undrained ?? ''}. If ${listed(machines, 'or')} runs Pods that matter, drain it yourself first.`;
  return [
    ...consequencesOf({...victims, openCount: Math.max(surplus, 1)}, snapshot),
    ...(undrained && machines.length > 0 ? [finding('warning', 'not-drained', message, {machines})] : []),
  ];
}

/** These only say that a count is out of bounds. */
const ABOUT_THE_NUMBER: readonly FindingCode[] = ['invalid-replicas', 'below-autoscaler-min', 'above-autoscaler-max'];
/** These hold for any scale-down of the group, however healthy it is. */
const ABOUT_ANY_LOSS: readonly FindingCode[] = ['role-emptied', 'quorum', 'not-drained'];

/** Nobody is warned about a count they did not ask for, unless it does harm and they asked about this very group. */
export function weighed(one: Finding, {isCountAskedFor}: OwnedScaleDown, isOneOfMany: boolean): Finding {
  const isUnasked = ABOUT_THE_NUMBER.includes(one.code) || (isOneOfMany && ABOUT_ANY_LOSS.includes(one.code));
  return isUnasked && !isCountAskedFor ? {...one, severity: 'info'} : one;
}

/** With any of these, nobody is told how to set the count. */
export function breaksCluster({code}: Finding): boolean {
  return ['role-emptied', 'etcd-members', 'quorum-lost', 'invalid-replicas'].includes(code);
}
