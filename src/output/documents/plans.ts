/** What `explain` and `diff` print as JSON. Scripts depend on it: add fields freely, never rename or remove one. */

import {checksGap} from '../../controllers/health/checks.js';
import type {PlannedSet} from '../../controllers/prediction.js';
import {machineTypes} from '../../controllers/registry.js';
import type {ReleaseSource} from '../../controllers/release/detect.js';
import type {Forecast} from '../../drain/types.js';
import type {Fate, Reason} from '../../model/fates.js';
import type {Finding, FindingCode, Severity} from '../../model/findings.js';
import {isOfClusterApi, type ObjectType} from '../../model/kinds.js';
import type {MarkDetails} from '../../model/mark-details.js';
import type {Group, Policy} from '../../model/objects.js';
import type {Prospect} from '../../model/prospects.js';
import type {ReplicaOwner} from '../../owners/owner.js';
import {possibleOwner} from '../../owners/ownership.js';
import {labelSpread} from '../../plan/findings/spread.js';
import {labelValue} from '../../plan/labels.js';
import {
  type Certainty,
  type ChoiceReason,
  type DomainSpread,
  type Loss,
  type Plan,
  type PlanList,
  type PlannedMachine,
  shownFate,
} from '../../plan/plan.js';
import {namesOf} from '../../util/collections.js';
import {formatTime} from '../../util/time.js';
import {formatVersion} from '../../util/version.js';
import {type Occasion, offer, removeCommand, scaleCommand, type UserFlags} from '../suggestions.js';

export const API_VERSION = 'capi-scaledown/v1';

export interface FindingDocument {
  readonly code: FindingCode;
  readonly severity: Severity;
  readonly message: string;
  readonly machines: readonly string[];
  /** A command to paste, quoted for a POSIX shell. */
  readonly fix: string | null;
}

export interface ProspectDocument {
  readonly cause: Prospect['cause'];
  readonly state: Prospect['state'];
  /** When it is due, or the earliest moment. */
  readonly time: string | null;
  readonly why: string;
  /** What it waits for, or what leaves it open. */
  readonly heldBy: string | null;
}

export function prospectDocument({cause, state, time, why, hold}: Prospect): ProspectDocument {
  return {cause, state, time: time === undefined ? null : formatTime(time), why, heldBy: hold ?? null};
}

export interface PlannedMachineDocument {
  readonly name: string;
  readonly uid: string;
  readonly node: string | null;
  readonly machineSet: string | null;
  readonly failureDomain: string | null;
  readonly createdAt: string | null;
  readonly phase: string | null;
  readonly version: string | null;
  /** This release's controller sees a mark. */
  readonly marked: boolean;
  readonly mark: MarkDetails | null;
  readonly rank: number;
  readonly fate: Fate;
  readonly reason: Reason;
  readonly explanation: string;
  /** Only the labels that were asked for. */
  readonly labels?: Readonly<Record<string, string | null>>;
  /** Only for a Machine that the plugin chose: which rule did. */
  readonly chosenFor?: ChoiceReason;
  /** Only with a forecast, for a Machine that goes, may go, or was asked about. */
  readonly drain?: Forecast;
  /** What takes it if nobody does anything. */
  readonly upcoming?: ProspectDocument;
  /** It has this fate whatever the count, or in `diff` without the change too. It is no part of the loss. */
  readonly goesAnyway?: boolean;
}

export interface GroupName {
  readonly kind: string;
  /** Only for a group that is not Cluster API's. */
  readonly apiGroup?: string;
  readonly namespace: string;
  readonly name: string;
}

export interface PlanDocument {
  readonly target: GroupName;
  readonly cluster: string;
  readonly evaluatedAt: string;
  readonly rules: {
    readonly version: string | null;
    readonly range: {readonly from: string; readonly to: string} | null;
    readonly source: ReleaseSource;
    /** Only where the release is not Cluster API's, but that of a provider with numbers of its own. */
    readonly provider?: string;
  };
  readonly policy: Policy | null;
  readonly policyIsWhatIf: boolean;
  readonly replicas: {
    readonly current: number;
    readonly desired: number;
    /** Its kind is that of an object, or one of Flux, ArgoCD, Fleet, Helm, FieldManager, Magnum, Hive and External. */
    readonly owner: ReplicaOwner;
    /** Someone above that owner who may set the count too. */
    readonly possibleOwner?: ReplicaOwner;
    /** Sets the desired count where it is owned. Null wherever the table would not offer it. */
    readonly command: string | null;
  };
  /** `exact`: there is one outcome. `tie`: chance or the release decides. `approximate`: timing or something unread could change it. */
  readonly certainty: Certainty;
  readonly loss: Loss;
  /** The Machine that was asked about. */
  readonly focus: string | null;
  /** Removes exactly that Machine, or those that the plugin chose. Absent where remove would refuse. */
  readonly removeCommand?: string | undefined;
  /** All that the controller counts, in its order. A control plane's are one possible sequence, and a MachineDeployment's go by fate and then by set. */
  readonly machines: readonly PlannedMachineDocument[];
  /** If not, a health check may take a Machine whose fate is `keep`. */
  readonly healthChecksRead: boolean;
  /** Only with a forecast: where the workload cluster was looked for. */
  readonly workload?: {readonly source: string; readonly wasRead: boolean};
  readonly machineSets: readonly PlannedSet[];
  /** For a control plane: who can go at each step. */
  readonly steps: readonly (readonly string[])[];
  readonly failureDomains: readonly DomainSpread[];
  /** Only for the labels that were asked for. */
  readonly spreads?: readonly {readonly label: string; readonly values: readonly DomainSpread[]}[];
  readonly findings: readonly FindingDocument[];
}

export interface PlanListDocument {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'PlanList';
  readonly items: readonly PlanDocument[];
  /** About the list as a whole, such as a kind of group that could not be read. */
  readonly findings: readonly FindingDocument[];
}

export interface CauseDocument {
  /** `drift`: a count is applied again. `held`: nothing reaches the group. `unattended`: a health check or a clock takes Machines. */
  readonly effect: 'count' | 'dropped-count' | 'drift' | 'held' | 'removal' | 'rollout' | 'unattended' | 'unknown';
  /** The object whose manifest does it. */
  readonly object: Required<GroupName>;
  readonly field: string | null;
  readonly summary: string;
}

/** Numbers of Machines. They hold even where it is open which ones go. */
export interface ChangeDocument {
  readonly deletes: number;
  /** At most this many more may be deleted or replaced. */
  readonly mayDelete: number;
  readonly replaces: number;
  /** How many a rollout that this change starts replaces at a time. */
  readonly atATime: number | null;
  readonly causes: readonly CauseDocument[];
}

/** The text shows a finding in this form too, so the two offer the same commands. */
export function findingDocuments(
  findings: readonly Finding[],
  occasion: Occasion,
  flags: UserFlags,
): FindingDocument[] {
  return findings.map(({code, severity, message, machines, suggestion}) => {
    const fix = offer(suggestion, occasion, flags);
    const advice = fix ? suggestion?.ifOffered : suggestion?.otherwise;
    return {code, severity, message: advice ? `${message} ${advice}` : message, machines, fix};
  });
}

export function planListDocument({snapshot, plans, findings}: PlanList, flags: UserFlags): PlanListDocument {
  return {
    apiVersion: API_VERSION,
    kind: 'PlanList',
    items: plans.map((plan) => planDocument(plan, flags)),
    findings: findingDocuments(findings, {snapshot}, flags),
  };
}

export function planDocument(plan: Plan, flags: UserFlags): PlanDocument {
  const {group, release, ownership, labels} = plan;
  const {from, to} = release.range;
  return {
    target: groupName(group),
    cluster: group.clusterName,
    evaluatedAt: formatTime(plan.snapshot.now),
    rules: {
      version: from === to ? formatVersion(from) : null,
      range: from === to ? null : {from: formatVersion(from), to: formatVersion(to)},
      source: release.source,
      provider: release.provider.ownName,
    },
    policy: plan.policy,
    policyIsWhatIf: plan.isPolicyWhatIf,
    replicas: {
      ...plan.replicas,
      owner: ownership.owner,
      possibleOwner: possibleOwner(ownership),
      command: scaleCommand(plan, flags),
    },
    certainty: plan.certainty,
    loss: plan.loss,
    focus: plan.focus?.machine.name ?? null,
    removeCommand: removeCommand(plan, flags) ?? undefined,
    machines: plan.machines.map((machine) => machineDocument(machine, plan)),
    healthChecksRead: !checksGap(plan.snapshot, group),
    machineSets: plan.machineSets,
    steps: plan.steps.map(namesOf),
    failureDomains: plan.failureDomains,
    findings: findingDocuments(plan.findings, plan, flags),
    workload: plan.workload,
    spreads: labels.length > 0 ? labels.map((label) => ({label, values: labelSpread(plan, label)})) : undefined,
  };
}

function machineDocument(planned: PlannedMachine, {labels, snapshot}: Plan): PlannedMachineDocument {
  const {machine, name, uid, machineSet = null, mark, rank, fate, reason, explanation, chosenFor, drain} = planned;
  const {node = null, failureDomain = null, createdAt, phase = null, version = null} = machine;
  return {
    name,
    uid,
    node,
    machineSet,
    failureDomain,
    createdAt: createdAt === undefined ? null : formatTime(createdAt),
    phase,
    version,
    marked: mark !== null,
    mark,
    rank,
    fate: shownFate(planned),
    reason,
    explanation,
    drain,
    chosenFor,
    goesAnyway: planned.goesAnyway ?? (shownFate(planned) === fate ? undefined : true),
    upcoming: planned.upcoming && prospectDocument(planned.upcoming),
    labels:
      labels.length > 0
        ? Object.fromEntries(labels.map((label) => [label, labelValue(snapshot, machine, label) ?? null]))
        : undefined,
  };
}

export function groupName({type, namespace, name}: Group): GroupName {
  return {kind: type.kind, ...foreignApiGroup(type), namespace, name};
}

/** The JSON takes Cluster API for granted. */
export function foreignApiGroup(type: ObjectType): {apiGroup?: string} {
  return machineTypes().some(({apiGroup}) => apiGroup === type.apiGroup) && !isOfClusterApi(type)
    ? {apiGroup: type.apiGroup}
    : {};
}
