import {missingAges} from '../controllers/completeness.js';
import {pendingFinding} from '../controllers/findings.js';
import {machinesOf, releaseOf} from '../controllers/groups.js';
import {type Entry, explanationOf, type Prediction, type ScaleDown, unranked} from '../controllers/prediction.js';
import {apiOfObject, controllerOf} from '../controllers/registry.js';
import {allOf} from '../model/fates.js';
import {finding} from '../model/findings.js';
import {targetName} from '../model/kinds.js';
import type {Group, Machine, Policy} from '../model/objects.js';
import type {Prospect} from '../model/prospects.js';
import type {Snapshot} from '../model/snapshot.js';
import {ownershipOf, withholdings} from '../owners/ownership.js';
import {remember} from '../util/collections.js';
import {UsageError, type UserError} from '../util/errors.js';
import {defaultCount, oneSizeDown} from './default-count.js';
import {countFindings, type OwnedScaleDown, weighed} from './findings/count.js';
import {healthFindings, stuckRollout} from './findings/health.js';
import {holdFindings} from './findings/holds.js';
import {knowledgeFindings, missingKind, missingObjects} from './findings/knowledge.js';
import {markFindings} from './findings/marks.js';
import {domainSpread, spreadFindings} from './findings/spread.js';
import {upcomingFindings} from './findings/upcoming.js';
import {predictWithOwners} from './owner-effects.js';
import {type Certainty, type ChoiceReason, completed, type GroupState, type Plan, type PlannedMachine} from './plan.js';
import {prospectsOf, withProspect} from './prospects.js';

export interface ChosenMachine {
  readonly machine: Machine;
  readonly reason: ChoiceReason;
  readonly explanation: string;
}

export interface PlanRequest extends Partial<Pick<Plan, 'subject' | 'focus'>> {
  readonly replicas?: number | undefined;
  /** Stands in for `replicas`, unless a scale-down is pending: then that one is planned. */
  readonly unlessPending?: number | undefined;
  readonly policy?: Policy | undefined;
  readonly labels?: readonly string[] | undefined;
  /** The Machines that the plugin chose. The Snapshot has them marked. */
  readonly chosen?: readonly ChosenMachine[] | undefined;
  /** In a list of groups, one that cannot be ranked gets a finding instead of ending the run. */
  readonly toleratesIncomplete?: boolean;
}

export function planGroup(snapshot: Snapshot, group: Group, request: PlanRequest = {}): Plan {
  const {focus, chosen, labels = [], subject = (focus ?? chosen) ? 'machines' : 'count'} = request;
  const controller = controllerOf(group);
  if (request.policy && !controller.hasDeletePolicy) {
    const problem = `${targetName(group)} has no delete policy.`;
    throw new UsageError(problem, 'Leave out --policy: it is for MachineDeployments and MachineSets.');
  }
  const lack = missingKind(snapshot, group) ?? missingObjects(snapshot, group, whatIsMissing(snapshot, group));

  const release = releaseOf(snapshot, group);
  const ownership = ownershipOf(snapshot, group);
  // A count that was lowered in the topology may not have reached the group yet.
  const inForce = Math.min(ownership.field?.replicas ?? Infinity, group.replicas);
  const asIs = {snapshot, group, release, desired: inForce, policy: request.policy};
  const atRisk = lack ? [] : [...new Set(controller.atRisk(asIs))];
  const scaleDown = {ownership, ...asIs, ...countToPlanFor(asIs, atRisk.length > 0, request)};
  const {prediction, incomplete} = predictIfComplete(scaleDown, lack);
  if (incomplete && !request.toleratesIncomplete) throw incomplete;
  const withheld = withholdings(scaleDown, ownership);

  const machines = plannedMachines(prediction.entries, chosen, prospectsOf(snapshot, group), snapshot.now);
  const findings = [
    ...prediction.findings,
    ...upcomingFindings(snapshot, group, machines),
    ...(atRisk.length > 0 ? [pendingFinding(inForce, atRisk)] : []),
    ...withheld,
    ...countFindings(scaleDown, prediction),
    ...markFindings(scaleDown, prediction, subject === 'count'),
    ...healthFindings(scaleDown, prediction),
    ...holdFindings(scaleDown, prediction),
    ...stuckRollout(scaleDown, prediction),
    ...spreadFindings(prediction),
    ...knowledgeFindings(scaleDown),
  ];
  return completed({
    snapshot,
    group,
    release,
    ownership,
    subject,
    focus,
    labels: [...new Set(labels)],
    replicas: {current: group.replicas, desired: scaleDown.desired},
    policy: prediction.policy,
    isPolicyWhatIf: request.policy !== undefined,
    certainty: certaintyOf(scaleDown, prediction, withheld.length > 0),
    state: stateOf(group, prediction, {isIncomplete: incomplete !== undefined, isScalingDown: atRisk.length > 0}),
    machines,
    machineSets: prediction.machineSets,
    steps: prediction.steps,
    failureDomains: domainSpread(prediction),
    findings: findings.map((one) => weighed(one, scaleDown, request.toleratesIncomplete === true)),
  });
}

/** Kept with the Snapshot, because the TUI plans a whole group again for each key. */
function whatIsMissing(snapshot: Snapshot, group: Group): string | undefined {
  const known = snapshot.memo(whatIsMissing, () => new Map<Group, string | undefined>());
  return remember(known, group, () => controllerOf(group).whatIsMissing?.(snapshot.asRead, group));
}

/** `desired` is the count in force. */
function countToPlanFor(
  scaleDown: ScaleDown,
  isPending: boolean,
  {replicas, unlessPending}: PlanRequest,
): Pick<OwnedScaleDown, 'desired' | 'isCountAskedFor'> {
  const {group, desired} = scaleDown;
  const asked = replicas ?? (isPending ? desired : undefined);
  if (asked !== undefined) return {desired: asked, isCountAskedFor: true};
  if (desired < group.replicas) return {desired: unlessPending ?? desired, isCountAskedFor: true};
  if (unlessPending === undefined) return {desired: defaultCount(scaleDown), isCountAskedFor: false};
  return {desired: unlessPending, isCountAskedFor: unlessPending !== oneSizeDown(group)};
}

/** Whether ages are needed shows only in the prediction, as each MachineSet can have a policy of its own. */
function predictIfComplete(
  scaleDown: OwnedScaleDown,
  lack: UserError | undefined,
): {prediction: Prediction; incomplete?: UserError} {
  const {snapshot, group} = scaleDown;
  if (!lack) {
    const prediction = predictWithOwners(scaleDown);
    const ageless = missingObjects(snapshot, group, missingAges(prediction));
    return ageless ? predictIfComplete(scaleDown, ageless) : {prediction};
  }
  const cause = finding('error', 'incomplete', `${lack.message} ${lack.nextStep}`);
  const why = {reason: 'not-checked', standing: 'cannot be ranked'} as const;
  return {prediction: unranked(machinesOf(snapshot, group), why, [cause]), incomplete: lack};
}

function certaintyOf({snapshot, group}: ScaleDown, prediction: Prediction, isWithheld: boolean): Certainty {
  if (prediction.isUnknown) return 'unknown';
  const hasCluster = !apiOfObject(group).hasClusters || snapshot.clusterOf(group) !== undefined;
  if (prediction.isApproximate || !hasCluster || isWithheld) return 'approximate';
  return prediction.isTie ? 'tie' : 'exact';
}

function stateOf(
  group: Group,
  prediction: Prediction,
  known: Pick<GroupState, 'isIncomplete' | 'isScalingDown'>,
): GroupState {
  const {entries, stop, outdated, isDoomed, dependsOnRelease, awaitsRemediation} = prediction;
  const losesMarked =
    controllerOf(group).deletesOnMark?.(group) !== undefined &&
    entries.some(({mark, fate}) => mark && fate !== 'deleting');
  return {
    isPaused: stop?.isPaused ?? false,
    ...known,
    held: stop ? allOf(stop.victims) : [],
    isRollingOut: outdated.length > 0,
    outdated,
    isDoomed,
    isLeftToProvider: prediction.isUnknown && !known.isIncomplete,
    dependsOnRelease,
    isCountInDoubt: false,
    // Releases can disagree on whether a Machine that is being deleted counts.
    mayLoseMore:
      (dependsOnRelease && (outdated.length > 0 || entries.some(({fate}) => fate === 'deleting'))) ||
      awaitsRemediation ||
      losesMarked,
  };
}

function plannedMachines(
  entries: readonly Entry[],
  chosen: readonly ChosenMachine[] = [],
  prospects: ReadonlyMap<string, Prospect>,
  now: number,
): PlannedMachine[] {
  const picks = new Map(chosen.map((pick) => [pick.machine.uid, pick]));
  return entries.map((entry, index) => {
    const {machine, machineSet, mark, fate, reason} = entry;
    const {name, uid} = machine;
    const pick = picks.get(uid);
    const explanation = pick ? `chosen: ${pick.explanation}` : explanationOf(entry);
    const planned = {
      machine,
      name,
      uid,
      machineSet,
      mark,
      rank: index + 1,
      fate,
      reason,
      explanation,
      chosenFor: pick?.reason,
    };
    return withProspect(planned, prospects.get(uid), now);
  });
}
