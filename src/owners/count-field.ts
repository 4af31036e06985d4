import {controllerOf} from '../controllers/registry.js';
import {isOfClusterApi, qualifiedName} from '../model/kinds.js';
import type {ApiObject, Group, Provenance} from '../model/objects.js';

/** The field that holds a count, on the group itself or on any other object, in any namespace. */
export interface CountField {
  readonly object: ApiObject;
  readonly path: readonly (string | number)[];
  /** The `name` beside a count in a list, whose index can shift. */
  readonly entryName?: string | undefined;
  readonly replicas: number;
  readonly provenance: Provenance;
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
    provenance: group.provenance,
    subresource,
  };
}

export function pointerTo(path: CountField['path']): string {
  return `/${path.join('/')}`;
}

/** The field as a person finds it in a manifest. */
export function describeField({object, path, entryName}: CountField): string {
  const keys = path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key));
  const entry = entryName === undefined ? '' : ` (the entry "${entryName}")`;
  const holder = isOfClusterApi(object.type) ? `${object.type.kind} ${object.name}` : qualifiedName(object);
  return `${keys.join('')}${entry} of ${holder}`;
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
