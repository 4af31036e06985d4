/** The names that people have for what is under a Machine. Once it is provisioned, nearly all are in its provider ID. */

import {CORE_GROUP, isSameKind, type ObjectType} from './kinds.js';
import type {ApiObject, Machine, Reference} from './objects.js';
import type {Snapshot} from './snapshot.js';

export interface BareMetalHost extends ApiObject {
  readonly consumer: Reference | undefined;
}

export interface TinkerbellMachine extends ApiObject {
  readonly hardware: string | undefined;
}

export const BARE_METAL_HOST: ObjectType<BareMetalHost> = {
  apiGroup: 'metal3.io',
  kind: 'BareMetalHost',
  plural: 'baremetalhosts',
  short: 'bmh',
};
export const TINKERBELL_MACHINE: ObjectType<TinkerbellMachine> = {
  apiGroup: `infrastructure.${CORE_GROUP}`,
  kind: 'TinkerbellMachine',
  plural: 'tinkerbellmachines',
};
const HARDWARE: ObjectType = {apiGroup: 'tinkerbell.org', kind: 'Hardware', plural: 'hardware', short: 'hw'};
export const HOST_TYPES: readonly ObjectType[] = [BARE_METAL_HOST, HARDWARE];

/** The first pattern that matches decides. Without a type, it is an instance in a cloud. */
const PROVIDER_IDS: readonly {readonly pattern: RegExp; readonly type?: ObjectType}[] = [
  {pattern: /^(?:metal3:\/\/|baremetalhost:\/\/\/)[^/]+\/([^/]+)/, type: BARE_METAL_HOST},
  {pattern: /^tinkerbell:\/\/[^/]+\/([^/]+)$/, type: HARDWARE},
  // An instance of a scale set has a mere number.
  {pattern: /^azure:.*\/virtualMachineScaleSets\/([^/]+\/virtualMachines\/\d+)$/i},
  {pattern: /^(?:aws|azure|gce|vsphere|openstack|metal3):.*\/([^/]+)$/},
];

/** `type` is undefined for a word that does not say what it names. */
export function isOnHost(snapshot: Snapshot, machine: Machine, type: ObjectType | undefined, name: string): boolean {
  const {namespace, providerID = '', infrastructureRef} = machine;
  const form = PROVIDER_IDS.find(({pattern}) => pattern.test(providerID));
  const fits = (ofType: ObjectType | undefined): boolean => type === undefined || type === ofType;
  if (form && fits(form.type) && form.pattern.exec(providerID)?.[1]?.toLowerCase() === name.toLowerCase()) return true;
  const unnamed = unnamedHostOf(machine);
  if (unnamed === BARE_METAL_HOST && fits(BARE_METAL_HOST)) {
    const host = snapshot.get(BARE_METAL_HOST, namespace, name.toLowerCase());
    const isConsumer =
      host?.consumer?.name === infrastructureRef?.name && host?.consumer?.kind === infrastructureRef?.kind;
    return host !== undefined && (providerID === `metal3://${host.uid}` || (host.consumer !== undefined && isConsumer));
  }
  const tinkerbell =
    unnamed === TINKERBELL_MACHINE && snapshot.get(TINKERBELL_MACHINE, namespace, infrastructureRef?.name ?? '');
  return fits(HARDWARE) && tinkerbell !== false && tinkerbell?.hardware === name.toLowerCase();
}

/** The kind that has to be read to know this Machine's host: it is not provisioned yet, or Metal3 gave it a mere uid. */
export function unnamedHostOf({providerID, infrastructureRef}: Machine): ObjectType | undefined {
  if (providerID !== undefined) return /^metal3:\/\/[^/]+$/.test(providerID) ? BARE_METAL_HOST : undefined;
  if (infrastructureRef?.kind === 'Metal3Machine') return BARE_METAL_HOST;
  return isSameKind(infrastructureRef, TINKERBELL_MACHINE) ? TINKERBELL_MACHINE : undefined;
}
