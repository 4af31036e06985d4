import {LABEL} from '../../../model/keys.js';
import {type Cluster, controllingReference, type Machine} from '../../../model/objects.js';
import type {Snapshot} from '../../../model/snapshot.js';
import {controlPlaneMachines, isOwnedBy} from '../members.js';
import type {KubeadmControlPlane} from './objects.js';
import type {KubeadmRules} from './rules.js';

/** What every rule of kubeadm's control plane may look at. */
export interface KubeadmWorld {
  readonly snapshot: Snapshot;
  readonly controlPlane: KubeadmControlPlane;
  readonly cluster: Cluster;
  readonly rules: KubeadmRules;
}

/** A Machine without a controller is about to be adopted. Upstream: `adoptMachines`. */
export function isMemberOf(controlPlane: KubeadmControlPlane, machine: Machine): boolean {
  return isOwnedBy(controlPlane, machine) || !controllingReference(machine);
}

/** Upstream: `initControlPlaneScope`. */
export function membership(
  snapshot: Snapshot,
  controlPlane: KubeadmControlPlane,
  rules: KubeadmRules,
): {members: Machine[]; strangers: Machine[]} {
  const machines = controlPlaneMachines(snapshot, controlPlane).filter(
    ({labels}) => !rules.roleLabelMustBeEmpty || labels[LABEL.controlPlane] === '',
  );
  return {
    members: machines.filter((machine) => isMemberOf(controlPlane, machine)),
    strangers: machines.filter((machine) => !isMemberOf(controlPlane, machine)),
  };
}

export function membersOf(snapshot: Snapshot, controlPlane: KubeadmControlPlane): Machine[] {
  return controlPlaneMachines(snapshot, controlPlane).filter((machine) => isMemberOf(controlPlane, machine));
}
