import {allMachines} from '../controllers/groups.js';
import type {ClusterReader} from '../read/cluster/cluster-reader.js';
import {type Machine, MACHINE} from '../model/objects.js';
import {noteOn} from '../model/replace-note.js';
import type {MachineSelection} from '../model/targets.js';
import type {Snapshot} from '../model/snapshot.js';
import {type DryRun, getCommand} from '../model/suggestions.js';
import type {DrainFeed} from '../model/workload.js';
import {type Matches, matchMachines} from '../plan/targets/resolve-machines.js';
import {whereRead} from '../plan/targets/resolve.js';
import {uniqueBy} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import {checkDrains} from './drain-check.js';
import type {GuardTerms} from './guards.js';
import type {WritePlan} from './write-plan.js';
import {forecastersFor} from '../read/forecasts.js';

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
      `See their labels with: ${getCommand([(await reader.servedMachineTypes())[0] ?? MACHINE], snapshot.origin, ['--show-labels'])}`,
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

export interface Drains {
  /** Without this, no workload is read. */
  readonly drainFeed?: DrainFeed | undefined;
}

/** Reads the workloads of the Clusters that lose a Machine, unless the plan is refused anyway. */
export async function readAndCheckDrains(plan: WritePlan, terms: GuardTerms & Drains): Promise<WritePlan> {
  if (!terms.drainFeed || plan.refusals.length > 0) return plan;
  return checkDrains(plan, await forecastersFor(terms.drainFeed, plan.snapshot, plan.named), terms);
}
