import {allMachines, groupOf, machinesGap, machinesOf} from '../../controllers/groups.js';
import type {Inventory} from '../../model/inventory.js';
import {inCapiCluster, type Group, type Machine} from '../../model/objects.js';
import {isCalled} from '../../model/selection.js';
import {isMachineTarget} from '../../model/target.js';
import {UserError} from '../../util/errors.js';
import {checkClusterExists, type ExplainRequest} from '../explain.js';
import {resolveTarget} from './resolve.js';

/** The Machines that a listing covers. `what` names the listing in an error. */
export function machinesInScope(
  inventory: Inventory,
  {target, capiCluster}: Pick<ExplainRequest, 'target' | 'capiCluster'>,
  what: string,
): {machines: readonly Machine[]; group?: Group} {
  const gap = machinesGap(inventory);
  if (gap) throw new UserError(`Cannot list ${what}: ${gap.cause}.`, gap.remedy);
  checkClusterExists(inventory, capiCluster);
  const all = allMachines(inventory).filter(inCapiCluster(capiCluster));
  if (!target) return {machines: all};
  // A Machine whose group is gone already can still be stuck, or marked.
  const [named, another] = isMachineTarget(target) ? all.filter((machine) => isCalled(inventory, machine, target)) : [];
  if (named && !another && !groupOf(inventory, named)) return {machines: [named]};
  const {group, focus} = resolveTarget(inventory, target, capiCluster);
  return {machines: focus ? [focus] : machinesOf(inventory, group), group};
}
