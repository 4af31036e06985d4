import type {Victims} from '../../advice/victims.js';
import {type Fate, type Reason, withFate} from '../../model/fates.js';
import type {Finding} from '../../model/findings.js';
import type {Machine, Policy} from '../../model/objects.js';
import type {MarkDetails} from './mark-details.js';

export interface Entry {
  readonly machine: Machine;
  readonly machineSet?: string;
  readonly mark: MarkDetails | null;
  readonly fate: Fate;
  readonly reason: Reason;
  /** Where it stands, and what follows from that. They are joined only when the Plan is made. */
  readonly standing: string;
  readonly remark?: string | undefined;
  /** The releases that may be running disagree about it. */
  readonly dependsOnRelease?: boolean;
}

export const ALREADY_DELETING = {fate: 'deleting', reason: 'deleting', standing: 'already being deleted'} as const;

export function explanationOf({standing, remark, dependsOnRelease}: Entry): string {
  return `${standing}${remark ? `; ${remark}` : ''}${dependsOnRelease ? '; depends on the release' : ''}`;
}

/** What one release's controllers would do. */
export interface Prediction {
  readonly entries: readonly Entry[];

  readonly policy: Policy | null;
  readonly isTie: boolean;
  readonly isApproximate: boolean;
  readonly isUnknown: boolean;
  /** The whole group is being deleted. */
  readonly isDoomed: boolean;
  /** The Machines that a rollout is replacing, or will once it is resumed. */
  readonly outdated: readonly Machine[];
  /** A health check may take Machines, whatever the count. */
  readonly awaitsRemediation: boolean;
  readonly dependsOnRelease: boolean;
  /** Set while a controller is stopped. Its findings are made last, once all releases have had their say on who goes afterwards. */
  readonly stop?: Stoppage | undefined;
  readonly machineSets: readonly PlannedSet[];
  readonly steps: readonly (readonly Machine[])[];
  readonly findings: readonly Finding[];
}

export interface Stoppage {
  /** Otherwise it is stalled. */
  readonly isPaused: boolean;
  readonly victims: Victims;
  readonly findings: (victims: Victims) => readonly Finding[];
}

export const PLAIN_PREDICTION = {
  policy: null,
  isTie: false,
  isApproximate: false,
  isUnknown: false,
  isDoomed: false,
  outdated: [],
  awaitsRemediation: false,
  dependsOnRelease: false,

  machineSets: [],
  steps: [],
} as const;

export function machinesWith(
  entries: readonly Pick<Entry, 'machine' | 'fate'>[],
  ...fates: readonly Fate[]
): Machine[] {
  return withFate(entries, ...fates).map(({machine}) => machine);
}

export function victimsIn(entries: readonly Entry[]): Victims {
  return {sure: machinesWith(entries, 'delete'), possible: machinesWith(entries, 'maybe')};
}

export interface PlannedSet {
  /** Null for a set that the rollout is about to create. */
  readonly name: string | null;
  readonly role: 'current' | 'old';
  readonly policy: Policy;
  readonly replicas: {readonly current: number; readonly desired: number};
}
