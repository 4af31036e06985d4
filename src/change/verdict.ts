import {finding, gravestFirst} from '../advice/finding.js';
import {controllerOf} from '../controllers/registry.js';
import type {Edit} from '../model/edits.js';
import {type Fate, FATES, withFate} from '../model/fates.js';
import {type Finding, type FindingCode, hasFinding} from '../model/findings.js';
import type {Snapshot} from '../model/snapshot.js';
import {countFieldOf} from '../owners/ownership.js';
import {isPlainTie} from '../plan/gates.js';
import {planGroup} from '../plan/plan-group.js';
import type {Plan, PlannedMachine} from '../plan/types.js';
import {causeOf, causesOf, findingsOfChange} from './causes.js';
import {effectsOfType, type OfType, type Touched} from './effects.js';
import {type Impact, impactOf, living} from './impact.js';
import type {Change, ChangePlan} from './types.js';

/** Lays the effects of a change over the Plan that the group's controller gives for its new spec and count. */

/** `snapshot` has the new specs, and the present counts. */
export function planTouched(touched: Touched, snapshot: Snapshot): ChangePlan {
  const {edited} = touched;
  const [count] = effectsOfType(touched, 'count').sort((a, b) => a.replicas - b.replicas);
  const [removal] = effectsOfType(touched, 'removal').sort((a, b) => Number(b.isSure) - Number(a.isSure));
  const inForce = Math.min(countFieldOf(snapshot, edited)?.replicas ?? Infinity, edited.replicas);
  const replicas = removal ? inForce : (count?.replicas ?? inForce);
  const policy = controllerOf(edited).hasDeletePolicy ? effectsOfType(touched, 'policy')[0]?.policy : undefined;
  const plan = planGroup(snapshot, edited, {replicas, policy, toleratesIncomplete: true});
  const base = {
    ...plan,
    policyIsWhatIf: false,
    replicas: {...plan.replicas, command: null},
    findings: plan.findings.flatMap((one) => forReviewer(one, plan, count?.edit)),
  };
  return removal ? removed(base, removal) : changed(base, touched, impactOf(base, touched, count));
}

/** A reviewer changes the count in Git, so advice on where else to change it is news only if the commit bypasses an owner. */
function forReviewer(one: Finding, {target, replicas}: Plan, counted: Edit | undefined): Finding[] {
  if (one.code !== 'replicas-owned-elsewhere') return [one];
  const {owner} = replicas;
  const isBypassed =
    counted?.kind === target.kind && counted.name === target.name && owner.writable && owner.kind !== target.kind;
  return isBypassed ? [{...one, severity: 'warning', fix: null}] : [];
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
  const isHeld = hasFinding(plan, 'paused');
  const fate = isSure && !isHeld ? 'delete' : 'maybe';
  const machines = refated(plan, () => ({fate, reason: 'group-deleting', explanation: cause}));
  const message = `All of its Machines go${isHeld ? ' once it is resumed' : ''}, because ${cause}.`;
  const findings = [
    finding('warning', 'group-deleting', message, {machines: withFate(machines, fate)}),
    ...plan.findings.filter(({code}) => ['incomplete', 'deletion-held', 'release-assumed'].includes(code)),
  ];
  const [deletes, mayDelete] = fate === 'delete' ? [living(plan), 0] : [0, living(plan)];
  return {
    ...plan,
    replicas: {...plan.replicas, desired: 0},
    certainty: fate === 'delete' && !hasFinding(plan, 'incomplete') ? 'exact' : 'approximate',
    machines,
    machineSets: [],
    steps: [],
    failureDomains: plan.failureDomains.map((domain) => ({...domain, after: {min: 0, max: 0}})),
    findings,
    change: {deletes, mayDelete, replaces: 0, atATime: null, causes: [causeOf(edit, 'removal', null, cause)]},
  };
}

function changed(before: Plan, {edited}: Touched, impact: Impact): ChangePlan {
  const {atATime, surplus, isInDoubt, isUnranked} = impact;
  const plan = {...before, machines: fatesUnder(before, impact, edited.outdatedByChange)};
  const rolls = atATime !== undefined;
  const isPureRollout =
    rolls &&
    surplus === 0 &&
    !hasFinding(plan, 'incomplete') &&
    withFate(plan.machines, 'delete', 'maybe').length === 0;
  // The order of a rollout is open, but every outdated Machine goes in the end.
  const superseded: FindingCode[] = isPureRollout
    ? ['rollout-in-progress', 'timing-matters', 'tie']
    : rolls
      ? ['rollout-in-progress']
      : [];
  const certainty = isPureRollout || (isUnranked && surplus === 0) ? 'exact' : plan.certainty;
  return {
    ...plan,
    certainty: isInDoubt && certainty !== 'unknown' ? 'approximate' : certainty,
    findings: [...findingsOfChange(plan, impact), ...plan.findings.filter(({code}) => !superseded.includes(code))].sort(
      gravestFirst,
    ),
    change: {...tally(plan, impact, isPlainTie(before)), atATime: atATime ?? null, causes: causesOf(impact)},
  };
}

function fatesUnder(plan: Plan, impact: Impact, outdated: ReadonlySet<string> | undefined): PlannedMachine[] {
  const {count, surplus, atATime, held, unknowns, isUnranked} = impact;
  const scaledAway = new Set(withFate(plan.machines, 'delete').slice(0, surplus));
  const isTieOpen = scaledAway.size < surplus;
  return refated(plan, (machine) => {
    const isReplaced = atATime !== undefined && outdated?.has(machine.uid);
    if (scaledAway.has(machine) || (machine.fate === 'maybe' && isTieOpen))
      return count?.doubt ? {fate: 'maybe'} : undefined;
    if (held.has(machine.name) && (surplus > 0 || !isReplaced))
      return {fate: 'maybe', explanation: 'it goes, or may go, once its controller runs again'};
    if (isReplaced)
      return {
        fate: 'later',
        reason: 'outdated',
        explanation: 'the change makes it outdated, and a rollout replaces it',
      };
    const fate = isUnranked ? 'keep' : machine.fate;
    return fate === 'keep' && unknowns.length > 0
      ? {fate: 'maybe', reason: 'not-checked', explanation: 'the change may replace it'}
      : {fate};
  });
}

function tally(plan: Plan, impact: Impact, isTie: boolean): Pick<Change, 'deletes' | 'mayDelete' | 'replaces'> {
  const {count, surplus, atATime, held, isInDoubt, isUnranked} = impact;
  const having = (fate: Fate): number => withFate(plan.machines, fate).length;
  const candidates = plan.machines.length === 0 ? living(plan) : having('delete') + having('maybe');
  const isNumberSure = !count?.doubt && held.size === 0 && !hasFinding(plan, 'incomplete');
  const deletes = Math.max(having('delete'), isNumberSure ? Math.min(surplus, candidates) : 0);
  const spared = candidates - deletes;
  const isOnlyChoiceOpen = !isInDoubt && (isUnranked || isTie);
  // Of the Machines that tie, those that the scale-down spares are replaced.
  return isOnlyChoiceOpen
    ? {deletes, mayDelete: 0, replaces: having('later') + (atATime === undefined ? 0 : spared)}
    : {deletes, mayDelete: spared, replaces: having('later')};
}
