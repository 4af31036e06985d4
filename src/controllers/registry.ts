import {isSameKind, NODE, type ApiKind, type ObjectType} from '../model/kinds.js';
import {MACHINE, type Group} from '../model/objects.js';
import type {Provider} from './common/release/provider.js';
import type {Controller} from './controller.js';
import {kubeadmController} from './kubeadm/controller.js';
import {machineDeploymentController} from './machine-deployment/controller.js';
import {machinePoolController} from './machine-pool/controller.js';
import {machineSetController} from './machine-set/controller.js';
import {opaqueController} from './opaque/controller.js';
import {rke2Controller} from './rke2/controller.js';

/** Every modelled kind of group, in the order in which a Cluster's groups are listed. */
export const CONTROLLERS: readonly Controller[] = [
  // Control planes.
  kubeadmController,
  rke2Controller,
  // Workers.
  machineDeploymentController,
  machineSetController,
  machinePoolController,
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

/** The providers whose release can matter to groups of this type, or for any other target to any group. */
export function providersFor(type?: ObjectType): Provider[] {
  const own = type && type !== MACHINE && type !== NODE ? controllerOf({type}) : undefined;
  const controllers = own ? [own, ...(own.hasOpaqueStandIn ? [opaqueController] : [])] : CONTROLLERS;
  return [...new Set(controllers.map(({provider}) => provider))];
}
