import {isSameKind, type ApiKind, type ObjectType} from '../model/kinds.js';
import type {Group, Machine} from '../model/objects.js';
import {isMachineTarget, typesOf, type Target} from '../model/targets.js';
import {CLUSTER_API} from './machine/deletion-path.js';
import type {Provider} from './release/provider.js';
import type {Controller} from './controller.js';
import {k0sController} from './control-plane/providers/k0s.js';
import {k3sController} from './control-plane/providers/k3s.js';
import {kubeadmController} from './control-plane/kubeadm/controller.js';
import type {MachineApi} from './machine/api.js';
import {machineDeploymentController} from './workers/machine-deployment/controller.js';
import {machinePoolController} from './workers/machine-pool.js';
import {machineSetController} from './workers/machine-set/controller.js';
import {opaqueController} from './control-plane/opaque.js';
import {openShiftControlPlaneController, openShiftSetController} from './openshift/controller.js';
import {rke2Controller} from './control-plane/providers/rke2.js';
import {talosController} from './control-plane/providers/talos.js';

/** Every modelled kind of group, in the order in which a Cluster's groups are listed. */
export const CONTROLLERS: readonly Controller[] = [
  // Control planes.
  kubeadmController,
  rke2Controller,
  k3sController,
  talosController,
  k0sController,
  openShiftControlPlaneController,
  // Workers.
  machineDeploymentController,
  machineSetController,
  machinePoolController,
  openShiftSetController,
];

/** A group that was not decoded by a module is opaque, whatever its kind is called. */
export function controllerOf({type}: {readonly type: ObjectType}): Controller {
  return CONTROLLERS.find((controller) => controller.type === type) ?? opaqueController;
}

/** The module for the kind that a reference names. */
export function controllerNamedBy(reference: ApiKind | undefined): Controller | undefined {
  return CONTROLLERS.find(
    ({type}) =>
      isSameKind(reference, type) || (reference?.kind === type.kind && reference.apiGroup === type.formerApiGroup),
  );
}

export function groupTypes(): ObjectType<Group>[] {
  return CONTROLLERS.map(({type}) => type);
}

/** The providers whose release can matter to the group that is named, or for any other target to any group. */
export function providersFor(target?: Target): Provider[] {
  const isOfGroups = target?.type && !isMachineTarget(target);
  const own = isOfGroups ? typesOf(target).map((type) => controllerOf({type})) : CONTROLLERS;
  const controllers = own.flatMap((one) => [one, ...(one.hasOpaqueStandIn ? [opaqueController] : [])]);
  return [...new Set(controllers.map(({provider}) => provider))];
}

export function apiOf({api = CLUSTER_API}: Controller): MachineApi {
  return api;
}

const APIS: readonly MachineApi[] = [...new Set(CONTROLLERS.map(apiOf))];

/** Cluster API comes first. */
export function machineApis(): readonly MachineApi[] {
  return APIS;
}

export function machineTypes(): ObjectType<Machine>[] {
  return machineApis().map(({type}) => type);
}

/** The API that a Machine belongs to, or a group's Machines do. */
export function apiOfObject(object: {readonly type: ObjectType}): MachineApi {
  return machineApis().find(({type}) => type === object.type) ?? apiOf(controllerOf(object));
}
