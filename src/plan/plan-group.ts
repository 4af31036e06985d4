import {commandsFor} from '../advice/commands.js';
import {finding, gravestFirst} from '../advice/finding.js';
import {pendingFinding} from '../controllers/common/findings.js';
import {type Entry, explanationOf, type Prediction} from '../controllers/common/prediction.js';
import type {ScaleDown} from '../controllers/common/scale-down.js';
import {unranked} from '../controllers/common/unranked.js';
import {machinesOf, releaseOf} from '../controllers/groups.js';
import {apiOfObject, controllerOf} from '../controllers/registry.js';
import type {Finding} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import {type Group, isDeleting, type Machine, type Policy} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/target.js';
import {ownershipOf, possibleOwner} from '../owners/ownership.js';
import {namesOf, remember} from '../util/collections.js';
import {UsageError, type UserError} from '../util/errors.js';
import {formatTime} from '../util/time.js';
import {formatVersion} from '../util/version.js';
import {missingKind, missingObjects} from './completeness.js';
import {defaultCount, oneSizeDown} from './default-count.js';
import {commandToScale, countFindings, isRuinous, type OwnedScaleDown, weighed} from './findings/count.js';
import {healthFindings} from './findings/health.js';
import {holdFindings} from './findings/holds.js';
import {knowledgeFindings} from './findings/knowledge.js';
import {markFindings} from './findings/marks.js';
import {stuckRollout} from './findings/rollout.js';
import {domainSpread, spreadFindings} from './findings/spread.js';
import {predictWithOwners} from './from-above.js';
import {groupName} from './names.js';
import {type Certainty, invitesScaling, type Plan, type PlannedMachine} from './types.js';

export interface PlanRequest {
  readonly replicas?: number | undefined;
  /** Stands in for `replicas`, unless a scale-down is pending: then that one is planned. */
  readonly unlessPending?: number | undefined;
  readonly policy?: Policy | undefined;
  /** The Machine that was asked about, and by which name. */
  readonly focus?: {readonly machine: Machine; readonly target: Target} | undefined;
  /** In a list of groups, one that cannot be ranked gets a finding instead of ending the run. */
  readonly toleratesIncomplete?: boolean;
}

export function planGroup(snapshot: Snapshot, group: Group, request: PlanRequest = {}): Plan {
  const controller = controllerOf(group);
  if (request.policy && !controller.hasDeletePolicy) {
    const problem = `${targetName(group)} has no delete policy.`;
    throw new UsageError(problem, 'Leave out --policy: it is for MachineDeployments and MachineSets.');
  }
  const incomplete = missingKind(snapshot, group) ?? missingObjects(snapshot, group);
  if (incomplete && !request.toleratesIncomplete) throw incomplete;

  const release = releaseOf(snapshot, group);
  const ownership = ownershipOf(snapshot, group);
  // A count that was lowered in the topology may not have reached the group yet.
  const inForce = Math.min(ownership.field?.replicas ?? Infinity, group.replicas);
  const asIs = {snapshot, group, release, desired: inForce, policy: request.policy};
  const atRisk = incomplete ? [] : [...new Set(controller.atRisk(asIs))];
  const scaleDown = {...asIs, ownership, ...countToPlanFor(asIs, atRisk.length > 0, request)};

  const prediction = incomplete ? predictIncomplete(scaleDown, incomplete) : predictWithOwners(scaleDown);

  const findings = [
    ...prediction.findings,
    ...(atRisk.length > 0 ? [pendingFinding(inForce, atRisk)] : []),
    ...countFindings(scaleDown, prediction),
    ...markFindings(scaleDown, prediction),
    ...healthFindings(scaleDown, prediction),
    ...holdFindings(scaleDown, prediction),
    ...stuckRollout(scaleDown, prediction),
    ...spreadFindings(prediction),
    ...knowledgeFindings(scaleDown),
  ]
    .map((one) => weighed(one, scaleDown, request.toleratesIncomplete === true))
    .sort(gravestFirst);
  const certainty = certaintyOf(scaleDown, prediction, findings);
  const command = commandToScale(scaleDown);
  const mayOwn = possibleOwner(ownership);
  const {focus} = request;
  // A finding's fix must not lower the count on a plan that is open, that has something wrong with it, or that is about one Machine.
  const mayOfferScaling = !focus && !findings.some(isRuinous) && invitesScaling({certainty, findings});

  const {from, to} = release.range;
  const {ownName} = release.provider;
  return {
    target: groupName(group),
    cluster: group.clusterName,
    evaluatedAt: formatTime(snapshot.now),
    rules: {
      version: from === to ? formatVersion(from) : null,
      range: from === to ? null : {from: formatVersion(from), to: formatVersion(to)},
      source: release.source,
      ...(ownName ? {provider: ownName} : {}),
    },
    policy: prediction.policy,
    policyIsWhatIf: request.policy !== undefined,
    replicas: {
      current: group.replicas,
      desired: scaleDown.desired,
      owner: ownership.owner,
      ...(mayOwn ? {possibleOwner: mayOwn} : {}),
      command: findings.some(isRuinous) ? null : command,
    },
    certainty,
    focus: focus?.machine.name ?? null,
    ...(focus && !prediction.isUnknown && !controller.ignoresMarks && !isDeleting(focus.machine)
      ? {removeCommand: commandsFor(snapshot, group).removeCalled(focus.machine, focus.target)}
      : {}),
    machines: plannedMachines(snapshot, prediction.entries),
    machineSets: prediction.machineSets,
    steps: prediction.steps.map(namesOf),
    failureDomains: domainSpread(prediction),
    findings: mayOfferScaling ? findings : findings.map((one) => (one.fix === command ? {...one, fix: null} : one)),
  };
}

/** `desired` is the count in force. */
function countToPlanFor(
  scaleDown: ScaleDown,
  isPending: boolean,
  {replicas, unlessPending}: PlanRequest,
): Pick<OwnedScaleDown, 'desired' | 'isCountAskedFor'> {
  const {group, desired} = scaleDown;
  const stated = replicas ?? (isPending ? desired : undefined);
  if (stated !== undefined) return {desired: stated, isCountAskedFor: true};
  if (desired < group.replicas) return {desired: unlessPending ?? desired, isCountAskedFor: true};
  if (unlessPending === undefined) return {desired: defaultCount(scaleDown), isCountAskedFor: false};
  return {desired: unlessPending, isCountAskedFor: unlessPending !== oneSizeDown(group)};
}

function predictIncomplete({snapshot, group}: ScaleDown, {message, nextStep}: UserError): Prediction {
  const cause = finding('error', 'incomplete', `${message} ${nextStep}`);
  return unranked(machinesOf(snapshot, group), {reason: 'not-checked', standing: 'cannot be ranked'}, [cause]);
}

function certaintyOf({snapshot, group}: ScaleDown, prediction: Prediction, findings: readonly Finding[]): Certainty {
  if (prediction.isUnknown) return 'unknown';
  const hasCluster = !apiOfObject(group).hasClusters || snapshot.clusterOf(group) !== undefined;
  if (prediction.isApproximate || !hasCluster || findings.some(({code}) => code === 'scale-withheld'))
    return 'approximate';
  return prediction.isTie ? 'tie' : 'exact';
}

function plannedMachines(snapshot: Snapshot, entries: readonly Entry[]): PlannedMachine[] {
  // Formatting times would be a sixth of the cost of planning a group again.
  const times = snapshot.memo(plannedMachines, () => new Map<number, string>());
  const timeOf = (instant: number): string => times.get(instant) ?? remember(times, instant, () => formatTime(instant));
  return entries.map((entry, index) => {
    const {machine, machineSet, mark, fate, reason} = entry;
    return {
      name: machine.name,
      uid: machine.uid,
      node: machine.node ?? null,
      machineSet: machineSet ?? null,
      failureDomain: machine.failureDomain ?? null,
      createdAt: machine.createdAt === undefined ? null : timeOf(machine.createdAt),
      phase: machine.phase ?? null,
      version: machine.version ?? null,
      marked: mark !== null,
      mark,
      rank: index + 1,
      fate,
      reason,
      explanation: explanationOf(entry),
    };
  });
}
