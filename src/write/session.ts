import {allMachines} from '../controllers/groups.js';
import type {DrainFeed} from '../model/drain-world.js';
import {type Machine, MACHINE} from '../model/objects.js';
import type {RemovalRecord} from '../model/records.js';
import {noteOn} from '../model/replace-note.js';
import type {Snapshot} from '../model/snapshot.js';
import {type DryRun, getCommand} from '../model/suggestions.js';
import type {MachineSelection} from '../model/targets.js';
import {NODE_LABEL_HINT} from '../plan/labels.js';
import {type Matches, matchMachines} from '../plan/targets/resolve-machines.js';
import {whereRead} from '../plan/targets/resolve.js';
import type {ClusterReader} from '../read/cluster/cluster-reader.js';
import {readRecords} from '../read/cluster/listings.js';
import {forecastersFor} from '../read/forecasts.js';
import {uniqueBy} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import {checkDrains} from './drain-check.js';
import type {GuardTerms} from './guards.js';
import type {WritePlan} from './write-plan.js';

/** Where writes go, and under which terms. */
export interface Session {
  readonly reader: ClusterReader;
  /** Where Machines are looked for. Undefined for all namespaces. */
  readonly namespace: string | undefined;
  readonly dryRun: DryRun;
  /** The user's Ctrl-C. */
  readonly signal?: AbortSignal | undefined;
}

export interface SelectedMachines extends Matches {
  /** Those of the Machines that only the selector matched. */
  readonly bySelectorAlone: readonly Machine[];
  readonly snapshot: Snapshot;
}

export async function select({reader, namespace}: Session, selection: MachineSelection): Promise<SelectedMachines> {
  const {snapshot, selected} = await reader.readMachines({namespace}, selection);
  const bySelector = selected.flatMap((machine) => snapshot.find(machine) ?? []).filter(snapshot.isInScope);
  if (
    selection.selector !== undefined &&
    bySelector.length === 0 &&
    !allMachines(snapshot).some((one) => selection.findsNotes && noteOn(one)?.selector === selection.selector)
  ) {
    const problem = `No Machine matches the selector "${selection.selector}" ${whereRead(snapshot)}. Nothing was written.`;
    throw new UserError(
      problem,
      `${NODE_LABEL_HINT} See the Machines' own with: ${getCommand([(await reader.servedMachineTypes())[0] ?? MACHINE], snapshot.origin, ['--show-labels'])}`,
    );
  }
  const {machines, unmatched} = matchMachines(snapshot, selection.words);
  return {
    snapshot,
    machines: uniqueBy([...machines, ...bySelector], ({uid}) => uid),
    unmatched,
    bySelectorAlone: bySelector.filter((one) => !machines.includes(one)),
  };
}

/** The Machines that Events show to have gone this way, for as long as the server keeps those. */
export async function recordedMachines(
  {reader, namespace}: Session,
  operation: RemovalRecord['operation'],
): Promise<RemovalRecord['machines']> {
  const records = await readRecords(reader.client, namespace);
  return (Array.isArray(records) ? records : []).flatMap((record) =>
    record.operation === operation ? record.machines : [],
  );
}

export interface Drains {
  /** Without this, no workload is read. */
  readonly drainFeed?: DrainFeed | undefined;
}

/** Reads the workloads of the Clusters that lose a Machine, unless the plan is refused anyway. */
export async function readAndCheckDrains(plan: WritePlan, terms: GuardTerms & Drains): Promise<WritePlan> {
  if (!terms.drainFeed || plan.refusals.length > 0) return plan;
  return checkDrains(plan, await forecastersFor(terms.drainFeed, plan.snapshot, plan.named), terms);
}
