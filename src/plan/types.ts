/** The Plan is printed as it is by `-o json`. Scripts depend on it: add fields freely, never rename or remove one. */
import type {MarkDetails} from '../controllers/common/mark-details.js';
import type {PlannedSet} from '../controllers/common/prediction.js';
import type {ReleaseSource} from '../controllers/common/release/detect.js';
import type {Forecast} from '../drain/types.js';
import type {Fate, Reason} from '../model/fates.js';
import type {Finding, FindingCode} from '../model/findings.js';
import type {Policy} from '../model/objects.js';
import type {ReplicaOwner} from '../owners/owner.js';

export const API_VERSION = 'capi-scaledown/v1';

export type Certainty = 'exact' | 'tie' | 'approximate' | 'unknown';

export type ChoiceReason = 'goes-anyway' | 'marked' | 'unhealthy' | 'cordoned' | 'balance' | 'drain' | 'policy';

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
  /** Only the labels that were asked for. */
  readonly labels?: Readonly<Record<string, string | null>>;
  /** Only for a Machine that the plugin chose: which rule did. */
  readonly chosenFor?: ChoiceReason;
  /** Only with a forecast, for a Machine that goes, may go, or was asked about. */
  readonly drain?: Forecast;
}

export interface DomainSpread {
  /** Null for the Machines that have none. */
  readonly name: string | null;
  readonly before: number;
  readonly after: {readonly min: number; readonly max: number};
}

export interface GroupName {
  readonly kind: string;
  /** Only for a group that is not Cluster API's. */
  readonly apiGroup?: string;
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
    /** Only where the release is not Cluster API's, but that of a provider with numbers of its own. */
    readonly provider?: string;
  };
  readonly policy: Policy | null;
  readonly policyIsWhatIf: boolean;
  readonly replicas: {
    readonly current: number;
    readonly desired: number;
    readonly owner: ReplicaOwner;
    /** Someone above that owner who may set the count too. */
    readonly possibleOwner?: ReplicaOwner;
    /** Sets the desired count where it is owned. Null under a what-if policy, and for a count that would break the cluster. */
    readonly command: string | null;
  };
  readonly certainty: Certainty;
  /** The Machine that was asked about. */
  readonly focus: string | null;
  /** Removes exactly that Machine, or those that the plugin chose. Absent where that cannot be done. */
  readonly removeCommand?: string | undefined;
  readonly machines: readonly PlannedMachine[];
  /** Only with a forecast: where the workload cluster was looked for. */
  readonly workload?: {readonly source: string; readonly wasRead: boolean};
  readonly machineSets: readonly PlannedSet[];
  /** For a control plane: who can go at each step. */
  readonly steps: readonly (readonly string[])[];
  readonly failureDomains: readonly DomainSpread[];
  /** Only for the labels that were asked for. */
  readonly spreads?: readonly {readonly label: string; readonly values: readonly DomainSpread[]}[];
  readonly findings: readonly Finding[];
}

export interface PlanList {
  readonly apiVersion: typeof API_VERSION;
  readonly kind: 'PlanList';
  readonly items: readonly Plan[];
  /** About the list as a whole, such as a kind of group that could not be read. */
  readonly findings: readonly Finding[];
}

/** Nobody is invited to scale on a plan that is open, or that has something wrong with it. */
export function invitesScaling({certainty, findings}: Pick<Plan, 'certainty' | 'findings'>): boolean {
  // These two state the price of any scale-down of the group, and leave the plan as it is.
  const isPrice = (code: FindingCode): boolean => code === 'quorum' || code === 'not-drained';
  return certainty === 'exact' && findings.every(({severity, code}) => severity === 'info' || isPrice(code));
}
