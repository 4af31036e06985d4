import type {Inventory} from '../../../model/inventory.js';
import {LABEL} from '../../../model/keys.js';
import {isSameKind} from '../../../model/kinds.js';
import {controllingReference, MACHINE, oldestFirst, type Machine} from '../../../model/objects.js';
import {containsAll} from '../../../util/json.js';
import {byName} from '../../../util/order.js';
import {MACHINE_DEPLOYMENT, MACHINE_SET, type MachineDeployment, type MachineSet} from './objects.js';

/** Whoever owns them. */
export function machinesMatching(inventory: Inventory, set: MachineSet): readonly Machine[] {
  return inventory.memoMachines(set, findMatching);
}

function findMatching(inventory: Inventory, {namespace, selector, clusterName}: MachineSet): Machine[] {
  return inventory.labelled(MACHINE, namespace, {...selector.labels, [LABEL.clusterName]: clusterName});
}

/**
 * Its own Machines whose labels still match, and the orphans it is about to adopt. In name order, which ranking then keeps cheaply.
 * Upstream: `getAndAdoptMachinesForMachineSet`.
 */
export function machinesOfSet(inventory: Inventory, set: MachineSet): readonly Machine[] {
  return inventory.memoMachines(set, findOwn);
}

function findOwn(inventory: Inventory, set: MachineSet): Machine[] {
  const belongs = (machine: Machine): boolean => (controllingReference(machine)?.uid ?? set.uid) === set.uid;
  return machinesMatching(inventory, set).filter(belongs).sort(byName);
}

/** In creation order. Upstream: `getAndAdoptMachineSetsForDeployment`. */
export function setsOfDeployment(inventory: Inventory, deployment: MachineDeployment): MachineSet[] {
  const matching = inventory.labelled(MACHINE_SET, deployment.namespace, deployment.selector.labels);
  const orphans = matching.filter((set) => !controllingReference(set));
  return [...inventory.controlledBy(MACHINE_SET, deployment), ...orphans].sort(oldestFirst);
}

export function deploymentOfSet(inventory: Inventory, set: MachineSet): MachineDeployment | undefined {
  const controller = controllingReference(set);
  if (controller) {
    const isDeployment = isSameKind(controller, MACHINE_DEPLOYMENT);
    const owner = isDeployment ? inventory.get(MACHINE_DEPLOYMENT, set.namespace, controller.name) : undefined;
    return owner?.uid === controller.uid ? owner : undefined;
  }
  const adopts = ({selector}: MachineDeployment): boolean =>
    Object.keys(selector.labels).length > 0 && containsAll(set.labels, selector.labels);
  return inventory.labelled(MACHINE_DEPLOYMENT, set.namespace, {[LABEL.clusterName]: set.clusterName}).find(adopts);
}
