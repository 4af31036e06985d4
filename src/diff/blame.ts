/** Keeps a change from being blamed for what happens without it. `before` is the Plan without it, unless the group is at rest. */

import {withFate} from '../model/fates.js';
import type {Finding, FindingCode} from '../model/findings.js';
import type {Edit} from '../model/manifest-change.js';
import {uidsOf} from '../model/objects.js';
import {completed, type Plan, type PlannedMachine, surplusIn} from '../plan/plan.js';
import {isEqual} from '../util/json.js';
import type {ChangePlan} from './change-plan.js';
import {effectsOfType, type Touched} from './effects.js';
import type {Impact} from './impact.js';

/** A change that lets a waiting rollout run starts that rollout. */
export function withReleasedRollout(touched: Touched, before: Plan, after: Plan): Touched {
  const waiting = uidsOf(withFate(before.machines, 'keep'));
  const going = uidsOf(withFate(after.machines, 'delete', 'maybe', 'later'));
  const released = after.state.outdated.filter(({uid}) => waiting.has(uid) && going.has(uid));
  const differences = touched.effects.flatMap(({edit}) => edit.differences.map((difference) => ({edit, difference})));
  const cause = differences.find(({difference}) => /paused|strategy\.type/i.test(difference.field));
  if (!cause || released.length === 0 || effectsOfType(touched, 'rollout').length > 0) return touched;
  return {
    ...touched,
    edited: {...touched.edited, outdatedByChange: uidsOf(released)},
    effects: [...touched.effects, {...cause, type: 'rollout', summary: 'a rollout that was waiting goes on'}],
  };
}

export function blamed(
  plan: ChangePlan,
  before: Plan | undefined,
  {group, edited}: Touched,
  impact: Impact,
): ChangePlan {
  const {count, rollouts, unknowns} = impact;
  const fates = new Map(before?.machines.map(({uid, fate}) => [uid, fate]));
  const isInert = !count && rollouts.length + unknowns.length === 0;
  const wasHeld = uidsOf(isInert ? (before?.state.held ?? []) : []);
  const goesAnyway = ({uid, fate}: PlannedMachine): boolean => {
    if (fate === 'keep' || fate === 'deleting' || edited.outdatedByChange?.has(uid)) return false;
    return fate === 'maybe' ? isInert && (fates.get(uid) === fate || wasHeld.has(uid)) : fates.get(uid) === fate;
  };
  const machines = plan.machines.map((one) =>
    goesAnyway(one) ? {...one, goesAnyway: true, explanation: `${one.explanation}; with or without this change`} : one,
  );
  const draft = completed({...plan, machines, state: {...plan.state, held: isInert ? [] : plan.state.held}});
  const isScaledDown = surplusIn(draft) > 0;
  const bearing = {
    isScaledDown,
    isAffected: draft.loss.atMost + draft.loss.replaced > 0 || count !== undefined,
    hasNewMetadata: !isEqual(group.templateMetadata, edited.templateMetadata),
    wasScalingDown: before?.state.isScalingDown === true,
    count,
  };
  return completed({...draft, findings: plan.findings.flatMap((one) => forReviewer(one, plan, bearing))});
}

interface Bearing extends Pick<Impact, 'count'> {
  readonly isScaledDown: boolean;
  /** The change alters the count, or costs Machines. */
  readonly isAffected: boolean;
  readonly hasNewMetadata: boolean;
  readonly wasScalingDown: boolean;
}

const OF_THE_CHANGE: readonly FindingCode[] = ['rollout-starts', 'count-dropped', 'incomplete'];
const OF_A_COUNT: readonly FindingCode[] = [
  'invalid-replicas',
  'below-autoscaler-min',
  'above-autoscaler-max',
  'autoscaled',
];
/** They say whether, when or how safely the change takes effect. */
const OF_ANY_EFFECT: readonly FindingCode[] = [
  'stalled',
  'paused',
  'preflight-blocked',
  'rollout-paused',
  'in-place-update',
  'not-drained',
  'release-assumed',
  'version-matters',
  'not-checked',
];
/** They hold without the change too, and only explain its ranking. */
const BACKGROUND: readonly FindingCode[] = [
  'scale-down-pending',
  'rollout-in-progress',
  'rollout-stuck',
  'unused-mark',
  'remediation-pending',
  'upcoming',
];

function forReviewer(
  one: Finding,
  plan: Plan,
  {isScaledDown, isAffected, hasNewMetadata, wasScalingDown, count}: Bearing,
): Finding[] {
  const {code} = one;
  if (code === 'replicas-owned-elsewhere')
    return bypassesOwner(plan, count?.edit) ? [{...one, severity: 'warning', suggestion: undefined}] : [];
  if (code === 'scale-down-pending' && !wasScalingDown) return [];
  if (code === 'scale-withheld') return count && !count.summary ? [one] : [];
  if (BACKGROUND.includes(code)) return isScaledDown ? [{...one, severity: 'info'}] : [];
  const bears =
    isScaledDown ||
    OF_THE_CHANGE.includes(code) ||
    (OF_A_COUNT.includes(code) && count !== undefined) ||
    (OF_ANY_EFFECT.includes(code) && isAffected) ||
    (code === 'mark-in-template' && hasNewMetadata);
  return bears ? [one] : [];
}

/** A reviewer changes the count in Git, so advice on where else to change it is news only if the commit bypasses an owner. */
function bypassesOwner({group, ownership: {owner}}: Plan, counted: Edit | undefined): boolean {
  const {kind} = group.type;
  return counted?.kind === kind && counted.name === group.name && owner.writable && owner.kind !== kind;
}
