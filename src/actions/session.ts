import {commandsFor} from '../advice/commands.js';
import type {ClusterReader} from '../kube/read/cluster-reader.js';
import {Inventory} from '../model/inventory.js';
import {inCapiCluster, MACHINE} from '../model/objects.js';
import type {MachineSelection} from '../model/selection.js';
import type {DryRun} from '../model/user-flags.js';
import {matchMachines, type Matches} from '../plan/targets/resolve-machines.js';
import {whereRead} from '../plan/targets/resolve.js';
import {uniqueBy} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import type {ParsedVersion} from '../util/version.js';

/** Where writes go, and under which terms. */
export interface Session {
  readonly reader: ClusterReader;
  readonly namespace: string;
  readonly dryRun: DryRun;
  readonly capiCluster?: string | undefined;
  readonly capiVersion?: ParsedVersion | undefined;
  /** The user's Ctrl-C. */
  readonly signal?: AbortSignal | undefined;
}

export interface SelectedMachines extends Matches {
  readonly inventory: Inventory;
}

export async function select(
  {reader, namespace, capiCluster}: Session,
  selection: MachineSelection,
): Promise<SelectedMachines> {
  const {snapshot, selected} = await reader.readMachines({namespace, capiCluster}, selection);
  const inventory = new Inventory(snapshot);
  const bySelector = selected.flatMap((machine) => inventory.find(machine) ?? []).filter(inCapiCluster(capiCluster));
  if (selection.selector !== undefined && bySelector.length === 0) {
    const problem = `No Machine matches the selector "${selection.selector}" ${whereRead(inventory, capiCluster)}. Nothing was written.`;
    throw new UserError(
      problem,
      `See their labels with: ${commandsFor(inventory, {namespace}).get([(await reader.servedMachineTypes())[0] ?? MACHINE], '--show-labels')}`,
    );
  }
  const {machines, unmatched} = matchMachines(inventory, selection.words, capiCluster);
  return {inventory, machines: uniqueBy([...machines, ...bySelector], ({uid}) => uid), unmatched};
}
