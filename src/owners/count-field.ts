import {controllerOf} from '../controllers/registry.js';
import type {ApiObject, Group} from '../model/objects.js';

/** The field that holds a count, on the group itself or on any other object, in any namespace. */
export interface CountField {
  readonly object: ApiObject;
  readonly path: readonly (string | number)[];
  /** The `name` beside a count in a list, whose index can shift. */
  readonly entryName?: string | undefined;
  readonly replicas: number;
  /** Its field managers; undefined when the object came without `managedFields`. */
  readonly managers: readonly string[] | undefined;
  readonly subresource?: 'scale' | undefined;
}

export interface PatchOperation {
  readonly op: 'test' | 'replace';
  readonly path: string;
  readonly value: string | number;
}

/** Undefined for a group whose count is not modelled. */
export function ownCountField(group: Group): CountField | undefined {
  const {countWrite} = controllerOf(group);
  if (countWrite === 'none') return undefined;
  const subresource = countWrite === 'scale-subresource' ? 'scale' : undefined;
  return {
    object: group,
    path: ['spec', 'replicas'],
    replicas: group.replicas,
    managers: group.replicaManagers,
    subresource,
  };
}

export function pointerTo(path: CountField['path']): string {
  return `/${path.join('/')}`;
}

/** A JSON patch that fails unless the entry and its count are still what was read. */
export function countPatch({path, entryName, replicas}: CountField, desired: number): PatchOperation[] {
  return [
    ...(entryName === undefined
      ? []
      : [{op: 'test', path: pointerTo(path.with(-1, 'name')), value: entryName} as const]),
    {op: 'test', path: pointerTo(path), value: replicas},
    {op: 'replace', path: pointerTo(path), value: desired},
  ];
}
