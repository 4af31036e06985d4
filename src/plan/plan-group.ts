import {gravestFirst} from '../advice/finding.js';
import {pendingFinding} from '../controllers/common/findings.js';
import type {Entry, Prediction} from '../controllers/common/prediction.js';
import {detectRelease, type Release} from '../controllers/common/release/detect.js';
import type {ScaleDown} from '../controllers/common/scale-down.js';
import {predictIncomplete} from '../controllers/common/unranked.js';
import {groupName, type Group} from '../controllers/groups.js';
import {nextSmallerCount} from '../controllers/kubeadm/counts.js';
import {pendingCandidates, predict} from '../controllers/predict.js';
import type {Finding} from '../model/findings.js';
import type {Inventory} from '../model/inventory.js';
import {targetName} from '../model/kinds.js';
import type {Machine, Policy} from '../model/objects.js';
import {ownershipOf, scaleCommand} from '../owners/ownership.js';
import {namesOf} from '../util/collections.js';
import {UsageError} from '../util/errors.js';
import {formatTime} from '../util/time.js';
import {formatVersion, type ParsedVersion} from '../util/version.js';
import {withClusterDeletion} from './cluster-deletion.js';
import {missingKind, missingObjects} from './completeness.js';
import {countFindings} from './findings/count.js';
import {holdFindings} from './findings/holds.js';
import {knowledgeFindings} from './findings/knowledge.js';
import {markFindings} from './findings/marks.js';
import {domainSpread, spreadFindings} from './findings/spread.js';
import type {Certainty, Plan, PlannedMachine} from './types.js';

export interface PlanRequest {
  readonly replicas?: number | undefined;
  readonly policy?: Policy | undefined;
  readonly capiVersion?: ParsedVersion | undefined;
  readonly focus?: Machine | undefined;
  /** In a list of groups, one that cannot be ranked gets a finding instead of ending the run. */
  readonly toleratesIncomplete?: boolean;
}

export function hasPolicy({kind}: Pick<Group, 'kind'>): boolean {
  return kind === 'MachineDeployment' || kind === 'MachineSet';
}

export function releaseOf(inventory: Inventory, group: Group, stated: ParsedVersion | undefined): Release {
  const controller = group.kind === 'KubeadmControlPlane' ? 'controlPlane' : 'core';
  return detectRelease(
    inventory.snapshot,
    controller,
    group.kind === 'OtherControlPlane' ? {...group, labels: {}} : group,
    stated,
  );
}

export function planGroup(inventory: Inventory, group: Group, request: PlanRequest = {}): Plan {
  if (request.policy && !hasPolicy(group)) {
    const problem = `${targetName(groupName(group))} has no delete policy.`;
    throw new UsageError(problem, 'Leave out --policy: it is for MachineDeployments and MachineSets.');
  }
  const incomplete = missingKind(inventory, group) ?? missingObjects(inventory, group);
  if (incomplete && !request.toleratesIncomplete) throw incomplete;

  const release = releaseOf(inventory, group, request.capiVersion);
  const ownership = ownershipOf(inventory, group);
  // A count that was lowered in the topology may not have reached the group yet.
  const inForce = Math.min(ownership.field?.replicas ?? Infinity, group.replicas);
  const asIs: ScaleDown = {
    inventory,
    group,
    release,
    ownership,
    desired: inForce,
    isCountAskedFor: true,
    policy: request.policy,
  };
  const atRisk = incomplete ? [] : pendingCandidates(asIs);
  const askedFor = request.replicas ?? (atRisk.length > 0 || inForce < group.replicas ? inForce : undefined);
  const scaleDown = {...asIs, desired: askedFor ?? oneSizeDown(group), isCountAskedFor: askedFor !== undefined};

  const prediction = incomplete
    ? predictIncomplete(scaleDown, incomplete)
    : withClusterDeletion(scaleDown, predict(scaleDown));
  const knowledge = knowledgeFindings(scaleDown);
  const findings = [
    ...prediction.findings,
    ...(atRisk.length > 0 ? [pendingFinding(inForce, atRisk)] : []),
    ...countFindings(scaleDown),
    ...markFindings(scaleDown, prediction),
    ...holdFindings(scaleDown, prediction),
    ...spreadFindings(prediction),
    ...knowledge,
  ].sort(gravestFirst);

  const {from, to} = release.range;
  const isInvalid = findings.some(({code}) => code === 'invalid-replicas');
  return {
    target: groupName(group),
    cluster: group.clusterName,
    evaluatedAt: formatTime(inventory.snapshot.now),
    rules: {
      version: from === to ? formatVersion(from) : null,
      range: from === to ? null : {from: formatVersion(from), to: formatVersion(to)},
      source: release.source,
    },
    policy: prediction.policy,
    policyIsWhatIf: request.policy !== undefined,
    replicas: {
      current: group.replicas,
      desired: scaleDown.desired,
      owner: ownership.owner,
      command: isInvalid || request.policy ? null : scaleCommand(inventory, ownership, scaleDown.desired),
    },
    certainty: certaintyOf(scaleDown, prediction, findings),
    focus: request.focus?.name ?? null,
    machines: prediction.entries.map(toPlannedMachine),
    machineSets: prediction.machineSets,
    steps: prediction.steps.map(namesOf),
    failureDomains: domainSpread(prediction),
    findings,
  };
}

function oneSizeDown(group: Group): number {
  return group.kind === 'KubeadmControlPlane' ? nextSmallerCount(group) : Math.max(group.replicas - 1, 0);
}

function certaintyOf({inventory, group}: ScaleDown, prediction: Prediction, findings: readonly Finding[]): Certainty {
  if (prediction.isUnknown) return 'unknown';
  const hasCluster = inventory.get('Cluster', group.namespace, group.clusterName) !== undefined;
  if (prediction.isApproximate || !hasCluster || findings.some(({code}) => code === 'scale-withheld'))
    return 'approximate';
  return prediction.isTie ? 'tie' : 'exact';
}

/** Formatting times would be a sixth of the cost of planning a group again. */
const creationTimes = new WeakMap<Machine, string>();

function creationTimeOf(machine: Machine): string | null {
  if (machine.createdAt !== undefined && !creationTimes.has(machine))
    creationTimes.set(machine, formatTime(machine.createdAt));
  return creationTimes.get(machine) ?? null;
}

function toPlannedMachine(
  {machine, machineSet, mark, fate, reason, explanation}: Entry,
  index: number,
): PlannedMachine {
  return {
    name: machine.name,
    uid: machine.uid,
    node: machine.node ?? null,
    machineSet: machineSet ?? null,
    failureDomain: machine.failureDomain ?? null,
    createdAt: creationTimeOf(machine),
    phase: machine.phase ?? null,
    version: machine.version ?? null,
    marked: mark !== null,
    mark,
    rank: index + 1,
    fate,
    reason,
    explanation,
  };
}
