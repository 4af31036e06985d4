import {controllerOf} from '../controllers/registry.js';
import type {Edit} from '../model/manifest-change.js';
import {FATES, withFate} from '../model/fates.js';
import {type Finding, finding, type FindingCode} from '../model/findings.js';
import {uidsOf} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import {countFieldOf} from '../owners/ownership.js';
import {planGroup} from '../plan/plan-group.js';
import {completed, type Plan, type PlannedMachine} from '../plan/plan.js';
import {causeOf, causesOf, findingsOfChange} from './causes.js';
import type {ChangePlan} from './change-plan.js';
import {effectsOfType, type OfType, type Touched} from './effects.js';
import {type Impact, impactOf} from './impact.js';

/** Lays the effects of a change over the Plan that the group's controller gives for its new spec and count. */

/** `snapshot` has the new specs, and the present counts. */
export function planTouched(touched: Touched, snapshot: Snapshot): ChangePlan {
  const {edited} = touched;
  const [count] = effectsOfType(touched, 'count').sort((a, b) => a.replicas - b.replicas);
  const [removal] = effectsOfType(touched, 'removal').sort((a, b) => Number(b.isSure) - Number(a.isSure));
  const inForce = Math.min(countFieldOf(snapshot, edited)?.replicas ?? Infinity, edited.replicas);
  const replicas = removal ? inForce : (count?.replicas ?? inForce);
  const policy = controllerOf(edited).hasDeletePolicy ? effectsOfType(touched, 'policy')[0]?.policy : undefined;
  const plan = planGroup(snapshot, edited, {replicas, policy, subject: 'change', toleratesIncomplete: true});
  const base = {
    ...plan,
    isPolicyWhatIf: false,
    findings: plan.findings.flatMap((one) => forReviewer(one, plan, count?.edit)),
  };
  return removal ? removed(base, removal) : changed(base, touched, impactOf(base, touched, count));
}

/** A reviewer changes the count in Git, so advice on where else to change it is news only if the commit bypasses an owner. */
function forReviewer(one: Finding, {group, ownership: {owner}}: Plan, counted: Edit | undefined): Finding[] {
  if (one.code !== 'replicas-owned-elsewhere') return [one];
  const {kind} = group.type;
  const isBypassed = counted?.kind === kind && counted.name === group.name && owner.writable && owner.kind !== kind;
  return isBypassed ? [{...one, severity: 'warning', suggestion: undefined}] : [];
}

function refated(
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
    return fate === 'keep' && unknowns.length > 0
      ? {fate: 'maybe', reason: 'not-checked', explanation: 'the change may replace it'}
      : {fate};
  });
}
