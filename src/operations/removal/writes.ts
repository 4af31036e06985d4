import {isOfClusterApi, resourceName} from '../../model/kinds.js';
import {isGroup, MACHINE, type Machine} from '../../model/objects.js';
import {pointerTo} from '../../owners/count-field.js';
import {describeChange} from '../../owners/ownership.js';
import {targetNameOf} from '../../plan/names.js';
import {isWrite} from '../marks/edits.js';
import type {Write} from './removal-result.js';
import type {Removal} from './removal.js';

export function markWrite(operation: 'mark' | 'unmark', {name}: Pick<Machine, 'name'>, state: Write['state']): Write {
  return {operation, kind: MACHINE.kind, name, path: null, from: null, to: null, state};
}

export function scaleWrite({field, count}: Removal, state: Write['state']): Write {
  return {
    operation: 'scale',
    kind: field?.object.type.kind ?? '',
    name: field?.object.name ?? '',
    ...(field && !isGroup(field.object) && !isOfClusterApi(field.object.type)
      ? {resource: resourceName(field.object.type), namespace: field.object.namespace}
      : {}),
    path: pointerTo(field?.path ?? []),
    ...count,
    state,
  };
}

export function plannedWrites(removal: Removal): Write[] {
  const marks = removal.edits.filter(isWrite).map(({machine}) => markWrite('mark', machine, 'not-done'));
  return removal.scales ? [...marks, scaleWrite(removal, 'not-done')] : marks;
}

export function describeWrite({operation, kind, name, resource, namespace, path, from, to}: Write): string {
  if (operation !== 'scale') return `${operation} machine/${name}`;
  const object = path === '/spec/replicas' ? targetNameOf({kind, name}) : `${path ?? ''} of ${kind} ${name}`;
  const platform = resource && `${path ?? ''} of ${resource}/${name} in namespace ${namespace ?? ''}`;
  return `scale ${platform ?? object} from ${from ?? ''} to ${to ?? ''}`;
}

/** With `--no-scale`: the change that is someone else's to make. */
export function changeToMake({group, ownership, count, named}: Removal): string | undefined {
  return count.to === count.from ? undefined : `Now ${describeChange(ownership, group, {...count, machines: named})}`;
}

/** Whether anything that the scale write tests is no longer what it was. */
export function hasMovedOn(sent: Removal, fresh: Removal): boolean {
  return fresh.count.from !== sent.count.from || String(fresh.field?.path) !== String(sent.field?.path);
}
