/** What happens to one group at one count. The table, the JSON, the TUI, the gates and the writes all read this. */

import {type Entry, machinesWith, type Prediction} from '../controllers/prediction.js';
import type {Release} from '../controllers/release/detect.js';
import type {Forecast} from '../drain/types.js';
import type {Fate} from '../model/fates.js';
import {type Finding, gravestFirst} from '../model/findings.js';
import {type Group, type Machine, uidsOf} from '../model/objects.js';
import type {Prospect} from '../model/prospects.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/targets.js';
import type {Ownership} from '../owners/ownership.js';
import {countWhere} from '../util/collections.js';

export type Certainty = 'exact' | 'tie' | 'approximate' | 'unknown';
export type ChoiceReason = 'goes-anyway' | 'marked' | 'unhealthy' | 'cordoned' | 'balance' | 'drain' | 'policy';

export interface PlannedMachine
  extends Pick<Machine, 'name' | 'uid'>, Pick<Entry, 'machine' | 'mark' | 'fate' | 'reason'> {
  readonly machineSet: string | undefined;
  readonly rank: number;
  readonly explanation: string;
  /** Only for a Machine that the plugin chose: which rule did. */
  readonly chosenFor?: ChoiceReason | undefined;
  /** Only for a commit: it has this fate without the commit too, so it is no part of the loss. */
  readonly goesAnyway?: boolean;
  /** What takes it whatever the count. That is no part of its `fate` or of the loss: see `shownFate`. */
  readonly upcoming?: Prospect | undefined;
  /** That comes within the hour, and the count would leave it. */
  readonly isDueSoon?: boolean;
  /** Only with a forecast, for a Machine that goes, may go, or was asked about. */
  readonly drain?: Forecast | undefined;
}

export interface GroupState extends Pick<Prediction, 'isDoomed' | 'outdated' | 'dependsOnRelease'> {
  readonly isPaused: boolean;
  /** The Machines that only a pause or a stall keeps. */
  readonly held: readonly Machine[];
  readonly isRollingOut: boolean;
  /** It has more Machines than the count in force. */
  readonly isScalingDown: boolean;
  /** Something that the ranking needs was not read. */
  readonly isIncomplete: boolean;
  /** Its provider picks, by rules that are not modelled. */
  readonly isLeftToProvider: boolean;
  /** The planned count may never reach the group. */
  readonly isCountInDoubt: boolean;
  /** More may go than the count alone would take. */
  readonly mayLoseMore: boolean;
}

/** Numbers of Machines that are not being deleted yet. They hold even where it is open which ones go. */
export interface Loss {
  readonly sure: number;
  /** The sure ones, those that might go, and those that go once a pause ends. */
  readonly atMost: number;
  /** Others, which a rollout replaces. */
  readonly replaced: number;
}

export interface DomainSpread {
  /** Null for the Machines that have none. */
  readonly name: string | null;
  readonly before: number;
  readonly after: {readonly min: number; readonly max: number};
}

export interface Plan extends Pick<Prediction, 'policy' | 'machineSets' | 'steps' | 'findings'> {
  readonly snapshot: Snapshot;
  readonly group: Group;
  readonly release: Release;
  readonly ownership: Ownership;
  /** What it answers: a question about a count or about certain Machines, a write of the plugin's, or a commit. */
  readonly subject: 'count' | 'machines' | 'write' | 'change';
  /** The Machine that was asked about, and by which name. */
  readonly focus?: {readonly machine: Machine; readonly target: Target} | undefined;
  /** The labels that were asked for. */
  readonly labels: readonly string[];
  readonly replicas: {readonly current: number; readonly desired: number};
  readonly isPolicyWhatIf: boolean;
  readonly certainty: Certainty;
  readonly state: GroupState;
  readonly machines: readonly PlannedMachine[];
  readonly loss: Loss;
  readonly failureDomains: readonly DomainSpread[];
  /** Only with a forecast: where the workload cluster was looked for. */
  readonly workload?: {readonly source: string; readonly wasRead: boolean};
}

export interface PlanList<P extends Plan = Plan> {
  readonly snapshot: Snapshot;
  readonly plans: readonly P[];
  /** About the list as a whole, such as a kind of group that could not be read. */
  readonly findings: readonly Finding[];
}

type Draft = Omit<Plan, 'loss'>;

/** Every Plan is made here, so that its loss always follows from its Machines and its state. */
export function completed<D extends Draft>(draft: D): D & Plan {
  // V8 is ten times slower to add a field after a leading spread.
  return Object.assign({}, draft, {loss: lossOf(draft), findings: draft.findings.toSorted(gravestFirst)});
}

/** The one answer to "How many go?". */
function lossOf(draft: Draft): Loss {
  const {state} = draft;
  const machines = blamedIn(draft);
  const [named, maybe, later] = [
    machinesWith(machines, 'delete'),
    machinesWith(machines, 'maybe'),
    machinesWith(machines, 'later'),
  ];
  const [living, surplus] = [livingIn(draft), surplusIn(draft)];
  const candidates = draft.machines.length === 0 ? living : named.length + maybe.length;
  const isCountInForce = !state.isCountInDoubt && !state.isIncomplete && state.held.length === 0;
  const sure = Math.max(named.length, isCountInForce ? Math.min(surplus, candidates) : 0);
  if (state.isDoomed) return {sure, atMost: living, replaced: 0};

  const isChoiceOpen = draft.certainty === 'tie' || (state.dependsOnRelease && !state.isRollingOut);
  const isOnlyChoiceOpen = state.isLeftToProvider || (isChoiceOpen && surplus > named.length);
  if (isCountInForce && isOnlyChoiceOpen && !state.mayLoseMore) {
    // Of the Machines that tie, a rollout replaces those that the count spares.
    const outdated = draft.machines.length === 0 && state.isRollingOut ? living : countAmong(maybe, state.outdated);
    const spared = Math.min(candidates - sure, outdated);
    return {sure, atMost: sure, replaced: later.length + spared};
  }
  const held = state.held.length > 0 ? countAmong(machinesWith(machines, 'keep'), state.held) : 0;
  return {sure, atMost: candidates + held, replaced: later.length};
}

/** `fate` is what the count does. A Machine is shown to stay only if nothing else is about to take it. */
export function shownFate({fate, upcoming, isDueSoon}: PlannedMachine): Fate {
  return !isDueSoon || fate !== 'keep' ? fate : upcoming?.state === 'possible' ? 'maybe' : 'later';
}

export function blamedIn({machines}: Pick<Plan, 'machines'>): PlannedMachine[] {
  return machines.filter(({goesAnyway}) => !goesAnyway);
}

function countAmong(machines: readonly Machine[], others: readonly Machine[]): number {
  const uids = uidsOf(others);
  return countWhere(machines, ({uid}) => uids.has(uid));
}

/** A pool may have no Machine objects. Its count then stands for them. */
function livingIn({machines, replicas, state}: Draft): number {
  return machines.length === 0 && (state.isLeftToProvider || state.isIncomplete)
    ? replicas.current
    : countWhere(machines, ({fate, goesAnyway}) => fate !== 'deleting' && !goesAnyway);
}

/** How many Machines exceed the planned count. */
export function surplusIn(plan: Draft): number {
  return Math.max(livingIn(plan) - plan.replicas.desired, 0);
}
