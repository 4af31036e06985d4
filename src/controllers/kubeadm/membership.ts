import type {Inventory} from '../../model/inventory.js';
import {LABEL} from '../../model/keys.js';
import {CONTROL_PLANE_GROUP} from '../../model/kinds.js';
import {
  controllingReference,
  hasLabel,
  oldestFirst,
  type KubeadmControlPlane,
  type Machine,
} from '../../model/objects.js';
import type {KubeadmRules} from './rules.js';

/** The Cluster's control plane Machines, whoever owns them, oldest first. */
export function controlPlaneMachines(inventory: Inventory, namespace: string, clusterName: string): Machine[] {
  return inventory
    .labelled('Machine', namespace, {[LABEL.clusterName]: clusterName})
    .filter((machine) => hasLabel(machine, LABEL.controlPlane))
    .sort(oldestFirst);
}

/** Owners are matched by name, not uid. A Machine without a controller is about to be adopted. */
export function isMemberOf(controlPlane: KubeadmControlPlane, machine: Machine): boolean {
  const isOwned = machine.owners.some(
    ({group, kind, name}) => group === CONTROL_PLANE_GROUP && kind === controlPlane.kind && name === controlPlane.name,
  );
  return isOwned || !controllingReference(machine);
}

export function membership(
  inventory: Inventory,
  controlPlane: KubeadmControlPlane,
  rules: KubeadmRules,
): {members: Machine[]; strangers: Machine[]} {
  const machines = controlPlaneMachines(inventory, controlPlane.namespace, controlPlane.clusterName).filter(
    ({labels}) => !rules.roleLabelMustBeEmpty || labels[LABEL.controlPlane] === '',
  );
  return {
    members: machines.filter((machine) => isMemberOf(controlPlane, machine)),
    strangers: machines.filter((machine) => !isMemberOf(controlPlane, machine)),
  };
}
