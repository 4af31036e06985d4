import {type Fate, type Reason, type Victims, withFate} from '../model/fates.js';
import {type Finding, finding} from '../model/findings.js';
import {effectiveMark, type MarkDetails} from '../model/mark-details.js';
import {PLAIN_MARK_RULES} from '../model/marks.js';
import {type Group, isDeleting, type Machine, type Policy} from '../model/objects.js';
import type {Snapshot} from '../model/snapshot.js';
import type {StringMap} from '../util/json.js';
import type {Release} from './release/detect.js';

/** One case to predict: what happens to this group at this count? */
export interface ScaleDown<G extends Group = Group> {
  readonly snapshot: Snapshot;
  readonly group: G;
  readonly release: Release;
  readonly desired: number;
  /** A what-if delete policy. */
  readonly policy: Policy | undefined;
}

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

/** For a group that cannot be ranked. Any of its Machines may go. */
export function unranked(
  machines: readonly Machine[],
  why: Pick<Entry, 'reason' | 'standing'>,
  findings: readonly Finding[],
): Prediction {
  const entries = machines.map((machine): Entry => {
    const mark = effectiveMark(machine, PLAIN_MARK_RULES);
    return isDeleting(machine) ? {machine, mark, ...ALREADY_DELETING} : {machine, mark, fate: 'maybe', ...why};
  });
  return {...PLAIN_PREDICTION, entries, isUnknown: true, findings};
}

/** `notes`, by the provider's kind, come from reading its source. None of that was run, so they inform and never rank. */
export function leftToProvider(machines: readonly Machine[], kind: string, notes: StringMap): Prediction {
  const note = Object.hasOwn(notes, kind) ? ` ${notes[kind] ?? ''}` : '';
  const message = `${kind} picks what goes by rules of its own, so there is no prediction.${note}`;
  return unranked(machines, {reason: 'provider-decides', standing: 'the provider decides'}, [
    finding('info', 'provider-decides', message),
  ]);
}
