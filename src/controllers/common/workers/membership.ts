import type {Inventory} from '../../../model/inventory.js';
import {LABEL} from '../../../model/keys.js';
import {CORE_GROUP} from '../../../model/kinds.js';
import {
  controllingReference,
  oldestFirst,
  type Machine,
  type MachineDeployment,
  type MachineSet,
} from '../../../model/objects.js';
import {containsAll} from '../../../util/json.js';
import {byName} from '../../../util/order.js';

/** Whoever owns them. */
export function machinesMatching(inventory: Inventory, set: MachineSet): readonly Machine[] {
  const labels = {...set.selector.labels, [LABEL.clusterName]: set.clusterName};
  return inventory.remember(set, 'matching', (asRead) => asRead.labelled('Machine', set.namespace, labels));
}

/** Its own Machines whose labels still match, and the orphans it is about to adopt. In name order, which ranking then keeps cheaply. */
export function machinesOfSet(inventory: Inventory, set: MachineSet): readonly Machine[] {
  const belongs = (machine: Machine): boolean => (controllingReference(machine)?.uid ?? set.uid) === set.uid;
  return inventory.remember(set, 'own', (asRead) => machinesMatching(asRead, set).filter(belongs).sort(byName));
}

/** In creation order. */
export function setsOfDeployment(inventory: Inventory, deployment: MachineDeployment): MachineSet[] {
  const matching = inventory.labelled('MachineSet', deployment.namespace, deployment.selector.labels);
  const orphans = matching.filter((set) => !controllingReference(set));
  return [...inventory.controlledBy('MachineSet', deployment), ...orphans].sort(oldestFirst);
}

export function deploymentOfSet(inventory: Inventory, set: MachineSet): MachineDeployment | undefined {
  const controller = controllingReference(set);
  if (controller) {
    const isDeployment = controller.kind === 'MachineDeployment' && controller.group === CORE_GROUP;
    const owner = isDeployment ? inventory.get('MachineDeployment', set.namespace, controller.name) : undefined;
    return owner?.uid === controller.uid ? owner : undefined;
  }
  const adopts = ({selector}: MachineDeployment): boolean =>
    Object.keys(selector.labels).length > 0 && containsAll(set.labels, selector.labels);
  return inventory.labelled('MachineDeployment', set.namespace, {[LABEL.clusterName]: set.clusterName}).find(adopts);
}
