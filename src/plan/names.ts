import {groupTypes} from '../controllers/registry.js';
import {targetName} from '../model/kinds.js';
import {CLUSTER, MACHINE, type Group} from '../model/objects.js';
import type {GroupName} from './types.js';

export function groupName({type, namespace, name}: Group): GroupName {
  return {kind: type.kind, namespace, name};
}

/** `targetName` for an object as the JSON gives it, by the name of its kind. */
export function targetNameOf({kind, name}: {readonly kind: string; readonly name: string}): string {
  return targetName({type: [...groupTypes(), CLUSTER, MACHINE].find((type) => type.kind === kind) ?? {kind}, name});
}
