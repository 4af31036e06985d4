import {namesOf} from '../util/collections.js';
import type {Gap} from './gap.js';
import type {Machine} from './objects.js';
import type {Suggestion} from './suggestions.js';

export const SEVERITIES = ['info', 'warning', 'error'] as const;

export type Severity = (typeof SEVERITIES)[number];

export const FINDING_CODES = [
  'wrong-machines',
  'count-falls-further',
  'count-would-rise',
  'etcd-members',
  'role-emptied',
  'quorum-lost',
  'changed',
  'too-many',
  'no-successor',
  'apply-refused',
  'incomplete',
  'stalled',
  'invalid-replicas',
  'preflight-blocked',
  'paused',
  'group-deleting',
  'count-dropped',
  'rollout-starts',
  'not-modelled',
  'upgrade',
  'upgrade-order',
  'not-rolled-out',
  'scale-down-pending',
  'scale-withheld',
  'rollout-in-progress',
  'rollout-stuck',
  'rollout-paused',
  'in-place-update',
  'absorbed',
  'remediation-pending',
  'upcoming',
  'mark-not-honoured',
  'others-go-too',
  'mark-bypassed',
  'unused-mark',
  'unhealthy-stays',
  'mark-is-label',
  'mark-key-ignored',
  'mark-in-template',
  'drain-blocked',
  'no-room',
  'data-lost',
  'drain-uncertain',
  'deletion-held',
  'quorum',
  'not-drained',
  'zone-imbalance',
  'below-autoscaler-min',
  'above-autoscaler-max',
  'provider-decides',
  'not-counted',
  'tie',
  'version-matters',
  'timing-matters',
  'replicas-owned-elsewhere',
  'autoscaled',
  'never-run',
  'release-assumed',
  'not-checked',
  'merged-locally',
] as const;

export type FindingCode = (typeof FINDING_CODES)[number];

export interface Finding {
  readonly code: FindingCode;
  readonly severity: Severity;
  readonly message: string;
  readonly machines: readonly string[];
  readonly suggestion?: Suggestion | undefined;
  /** What a check of a write would have looked at, had it been read. */
  readonly unchecked?: string | undefined;
}

interface Extras extends Pick<Finding, 'suggestion'> {
  readonly machines?: readonly Pick<Machine, 'name'>[];
}

export function finding(
  severity: Severity,
  code: FindingCode,
  message: string,
  {machines = [], suggestion}: Extras = {},
): Finding {
  return {code, severity, message, machines: namesOf(machines), suggestion};
}

export function notChecked(what: string, gap: Gap, extras?: Extras): Finding {
  return {
    ...finding('info', 'not-checked', `Could not check ${what}: ${gap.cause}. ${gap.remedy}`, extras),
    unchecked: what,
  };
}

export function needsAttention({severity}: Pick<Finding, 'severity'>): boolean {
  return severity !== 'info';
}

/** Even the shortest preview of a write shows these. */
export function bearsOnWrite(one: Finding): boolean {
  return needsAttention(one) || one.code === 'never-run';
}

export function gravestFirst(a: Finding, b: Finding): number {
  const gravity = SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity);
  return gravity || FINDING_CODES.indexOf(a.code) - FINDING_CODES.indexOf(b.code);
}
