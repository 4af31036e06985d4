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
  'scale-down-pending',
  'scale-withheld',
  'rollout-in-progress',
  'rollout-stuck',
  'rollout-paused',
  'in-place-update',
  'absorbed',
  'remediation-pending',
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
  /** A command to paste, quoted for a POSIX shell. */
  readonly fix: string | null;
}

export function hasFinding({findings}: {readonly findings: readonly Finding[]}, code: FindingCode): boolean {
  return findings.some((finding) => finding.code === code);
}
