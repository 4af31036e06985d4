/** Lays the effects of a change over the Plan that the group's controller gives for its new spec and count. */

import {controllerOf} from '../controllers/registry.js';
import {FATES, withFate} from '../model/fates.js';
import {finding, type FindingCode} from '../model/findings.js';
import type {OfType} from '../model/manifest-change.js';
import {type Group, uidsOf} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {countFieldOf} from '../owners/ownership.js';
import type {PlanRequest} from '../plan/plan-group.js';
import {completed, type Plan, type PlannedMachine} from '../plan/plan.js';
import {blamed, withReleasedRollout} from './blame.js';
import {causeOf, causesOf, doubtsOf, findingsOfChange} from './causes.js';
import type {ChangePlan} from './change-plan.js';
import {effectsOfType, type Touched} from './effects.js';
import {type Impact, impactOf} from './impact.js';

export type Planner = (snapshot: Snapshot, group: Group, request: PlanRequest) => Plan;

/** `proposed` has the new specs, and the present counts. */
export function planTouched(
  touched: Touched,
  {present, proposed}: Record<'present' | 'proposed', Snapshot>,
  planner: Planner,
): ChangePlan {
  const {group, edited} = touched;
  const [count] = effectsOfType(touched, 'count').sort((a, b) => a.replicas - b.replicas);
  const [removal] = effectsOfType(touched, 'removal').sort((a, b) => Number(b.isSure) - Number(a.isSure));
  const inForce = Math.min(countFieldOf(proposed, edited)?.replicas ?? Infinity, edited.replicas);
  const replicas = removal ? inForce : (count?.replicas ?? inForce);
  const policy = controllerOf(edited).hasDeletePolicy ? effectsOfType(touched, 'policy')[0]?.policy : undefined;
  const request = {subject: 'change', toleratesIncomplete: true} as const;
  const plan = {...planner(proposed, edited, {...request, replicas, policy}), isPolicyWhatIf: false};
  if (removal) return removed(plan, removal);

  // Without the change, a group that is at rest loses nothing.
  const {isRollingOut, isScalingDown, isDoomed, mayLoseMore} = plan.state;
  const before =
    isRollingOut || isScalingDown || isDoomed || mayLoseMore
      ? planner(present, group, {...request, replicas: count?.summary ? group.replicas : inForce})
      : undefined;
  const resumed = before ? withReleasedRollout(touched, before, plan) : touched;
  const impact = impactOf(plan, resumed, count);
  return blamed(changed(plan, resumed, impact), before, resumed, impact);
}

export function refated(
  plan: Plan,
  judge: (machine: PlannedMachine) => Partial<PlannedMachine> | undefined,
): PlannedMachine[] {
  return plan.machines
    .map((machine) => (machine.fate === 'deleting' ? machine : {...machine, ...judge(machine)}))
    .sort((a, b) => FATES.indexOf(a.fate) - FATES.indexOf(b.fate))
    .map((machine, index) => ({...machine, rank: index + 1}));
}

function removed(plan: Plan, {edit, cause, isSure}: OfType<'removal'>): ChangePlan {
  const {isPaused: isHeld, isIncomplete} = plan.state;
  const fate = isSure && !isHeld ? 'delete' : 'maybe';
  const machines = refated(plan, () => ({fate, reason: 'group-deleting', explanation: cause}));
  const message = `All of its Machines go${isHeld ? ' once it is resumed' : ''}, because ${cause}.`;
  const findings = [
    finding('warning', 'group-deleting', message, {machines: withFate(machines, fate)}),
    ...plan.findings.filter(({code}) => ['incomplete', 'deletion-held', 'release-assumed'].includes(code)),
  ];
  return completed({
    ...plan,
    replicas: {...plan.replicas, desired: 0},
    certainty: fate === 'delete' && !isIncomplete ? 'exact' : 'approximate',
    state: {...plan.state, isDoomed: true, isCountInDoubt: fate === 'maybe'},
    machines,
    machineSets: [],
    steps: [],
    failureDomains: plan.failureDomains.map((domain) => ({...domain, after: {min: 0, max: 0}})),
    findings,
    atATime: undefined,
    causes: [causeOf(edit, 'removal', null, cause)],
    doubts: [],
  });
}

function changed(before: Plan, {edited}: Touched, impact: Impact): ChangePlan {
  const {count, atATime, surplus, isInDoubt} = impact;
  const {state} = before;
  const plan = {...before, machines: fatesUnder(before, impact, edited.outdatedByChange)};
  const rolls = atATime !== undefined;
  const isPureRollout =
    rolls && surplus === 0 && !state.isIncomplete && withFate(plan.machines, 'delete', 'maybe').length === 0;
  // The order of a rollout is open, but every outdated Machine goes in the end.
  const superseded: FindingCode[] = isPureRollout
    ? ['rollout-in-progress', 'timing-matters', 'tie']
    : rolls
      ? ['rollout-in-progress']
      : [];
  const certainty = isPureRollout || (state.isLeftToProvider && surplus === 0) ? 'exact' : plan.certainty;
  const outdated = plan.machines.flatMap(({machine, uid}) =>
    rolls && edited.outdatedByChange?.has(uid) ? [machine] : [],
  );
  return completed({
    ...plan,
    state: {
      ...state,
      outdated: [...state.outdated, ...outdated],
      isRollingOut: state.isRollingOut || rolls,
      isCountInDoubt: count?.doubt !== undefined,
      mayLoseMore: state.mayLoseMore || isInDoubt,
    },
    certainty: isInDoubt && certainty !== 'unknown' ? 'approximate' : certainty,
    findings: [...findingsOfChange(plan, impact), ...plan.findings.filter(({code}) => !superseded.includes(code))],
    atATime,
    causes: causesOf(impact),
    doubts: doubtsOf(plan, impact),
  });
}

function fatesUnder(plan: Plan, impact: Impact, outdated: ReadonlySet<string> | undefined): PlannedMachine[] {
  const {count, surplus, atATime, unknowns} = impact;
  // A commit that waits for a pause or a stall to end still deletes.
  const held = uidsOf(plan.state.held);
  const scaledAway = new Set(withFate(plan.machines, 'delete').slice(0, surplus));
  const isTieOpen = scaledAway.size < surplus;
  return refated(plan, (machine) => {
    const isReplaced = atATime !== undefined && outdated?.has(machine.uid);
    if (scaledAway.has(machine) || (machine.fate === 'maybe' && isTieOpen))
      return count?.doubt ? {fate: 'maybe'} : undefined;
    if (held.has(machine.uid) && (surplus > 0 || !isReplaced))
      return {fate: 'maybe', explanation: 'it goes, or may go, once its controller runs again'};
    if (isReplaced)
      return {
        fate: 'later',
        reason: 'outdated',
        explanation: 'the change makes it outdated, and a rollout replaces it',
      };
    const fate = plan.state.isLeftToProvider ? 'keep' : machine.fate;
    return fate === 'keep' && unknowns.some(({spares}) => !spares?.(machine.machine))
      ? {fate: 'maybe', reason: 'not-checked', explanation: 'the change may delete or replace it'}
      : {fate};
  });
}
