/** The Plan is printed as it is by `-o json`. Scripts depend on it: add fields freely, never rename or remove one. */
import type {Policy} from '../model/objects.js';
import type {ReleaseSource} from '../rules/release/detect.js';

export const API_VERSION = 'capi-scaledown/v1';

/** In the order in which Machines leave. */
export const FATES = ['deleting', 'delete', 'maybe', 'later', 'keep'] as const;
export type Fate = (typeof FATES)[number];

export type Certainty = 'exact' | 'tie' | 'approximate' | 'unknown';

export const SEVERITIES = ['info', 'warning', 'error'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const REASONS = [
  'deleting',
  'group-deleting',
  'remediation',
  'marked',
  'updating',
  'unhealthy',
  'name-order',
  'oldest',
  'newest',
  'age-saturated',
  'future-dated',
  'moved',
  'marked-outdated',
  'outdated-unhealthy',
  'outdated',
  'already-chosen',
  'no-failure-domain',
  'failure-domain',
  'provider-decides',
  'not-checked',
] as const;
export type Reason = (typeof REASONS)[number];

export const FINDING_CODES = [
  'wrong-machines',
  'count-falls-further',
  'count-would-rise',
  'etcd-members',
  'changed',
  'incomplete',
  'stalled',
  'invalid-replicas',
  'preflight-blocked',
  'paused',
  'group-deleting',
  'scale-down-pending',
  'scale-withheld',
  'rollout-in-progress',
  'rollout-paused',
  'in-place-update',
  'absorbed',
  'remediation-pending',
  'mark-not-honoured',
  'others-go-too',
  'mark-bypassed',
  'unused-mark',
  'mark-is-label',
  'mark-key-ignored',
  'mark-in-template',
  'deletion-held',
  'zone-imbalance',
  'below-autoscaler-min',
  'provider-decides',
  'tie',
  'version-matters',
  'timing-matters',
  'replicas-owned-elsewhere',
  'autoscaled',
  'release-assumed',
  'not-checked',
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

export interface MarkDetails {
  readonly key: string;
  readonly value: string;
  readonly author: string | null;
  readonly time: string | null;
  /** A time from `managedFields` is that of its author's last write: the mark was set then or earlier. */
  readonly timeSource: 'value' | 'managedFields' | null;
}

export interface PlannedMachine {
  readonly name: string;
  readonly uid: string;
  readonly node: string | null;
  readonly machineSet: string | null;
  readonly failureDomain: string | null;
  readonly createdAt: string | null;
  readonly phase: string | null;
  readonly version: string | null;
  readonly marked: boolean;
  readonly mark: MarkDetails | null;
  readonly rank: number;
  readonly fate: Fate;
  readonly reason: Reason;
  readonly explanation: string;
}

export interface ReplicaOwner {
  readonly kind: string;
  readonly name: string;
  /** The count can be lowered there and will stay lowered. */
  readonly writable: boolean;
}

export interface PlannedSet {
  /** Null for a set that the rollout is about to create. */
  readonly name: string | null;
  readonly role: 'current' | 'old';
  readonly policy: Policy;
  readonly replicas: {readonly current: number; readonly desired: number};
}

export interface DomainSpread {
  /** Null for the Machines that have none. */
  readonly name: string | null;
  readonly before: number;
  readonly after: {readonly min: number; readonly max: number};
}

export interface GroupName {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

export interface Plan {
  readonly target: GroupName;
  readonly cluster: string;
  readonly evaluatedAt: string;
  readonly rules: {
    readonly version: string | null;
    readonly range: {readonly from: string; readonly to: string} | null;
    readonly source: ReleaseSource;
  };
  readonly policy: Policy | null;
  readonly policyIsWhatIf: boolean;
  readonly replicas: {
    readonly current: number;
    readonly desired: number;
    readonly owner: ReplicaOwner;
    /** Sets the desired count where it is owned. Null under a what-if policy, as it would not do what the plan shows. */
    readonly command: string | null;
  };
  readonly certainty: Certainty;
  /** The Machine that was asked about. */
  readonly focus: string | null;
  readonly machines: readonly PlannedMachine[];
  readonly machineSets: readonly PlannedSet[];
  /** For a control plane: who can go at each step. */
  readonly steps: readonly (readonly string[])[];
  readonly failureDomains: readonly DomainSpread[];
  readonly findings: readonly Finding[];
}

export interface PlanList {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'PlanList';
  readonly items: readonly Plan[];
  /** About the list as a whole, such as a kind of group that could not be read. */
  readonly findings: readonly Finding[];
}

export function withFate<Item extends {readonly fate: Fate}>(
  items: readonly Item[],
  ...fates: readonly Fate[]
): Item[] {
  return items.filter(({fate}) => fates.includes(fate));
}

export function hasFinding({findings}: Pick<Plan, 'findings'>, code: FindingCode): boolean {
  return findings.some((finding) => finding.code === code);
}
