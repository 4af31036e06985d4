import {allMachines, groupOf, machinesGap, machinesOf} from '../../controllers/groups.js';
import type {Group, Machine} from '../../model/objects.js';
import {isCalled} from '../../model/selection.js';
import type {Snapshot} from '../../model/snapshot.js';
import {isMachineTarget} from '../../model/target.js';
import {UserError} from '../../util/errors.js';
import {checkClusterExists, type ExplainRequest} from '../explain.js';
import {resolveTarget} from './resolve.js';

/** The Machines that a listing covers. `what` names the listing in an error. */
export function machinesInScope(
  snapshot: Snapshot,
  {target}: Pick<ExplainRequest, 'target'>,
  what: string,
): {machines: readonly Machine[]; group?: Group} {
  const gap = machinesGap(snapshot);
  if (gap) throw new UserError(`Cannot list ${what}: ${gap.cause}.`, gap.remedy);
  checkClusterExists(snapshot);
  const all = allMachines(snapshot).filter(snapshot.isInScope);
  if (!target) return {machines: all};
  // A Machine whose group is gone already can still be stuck, or marked.
  const [named, another] = isMachineTarget(target) ? all.filter((machine) => isCalled(snapshot, machine, target)) : [];
  if (named && !another && !groupOf(snapshot, named)) return {machines: [named]};
  const {group, focus} = resolveTarget(snapshot, target);
  return {machines: focus ? [focus] : machinesOf(snapshot, group), group};
}
