import {isOfClusterApi, resourceName} from '../../model/kinds.js';
import {isGroup, MACHINE, type Machine} from '../../model/objects.js';
import {pointerTo} from '../../owners/count-field.js';
import {describeChange} from '../../owners/ownership.js';
import {targetNameOf} from '../../plan/names.js';
import {isWrite} from '../marks/edits.js';
import type {Write} from './removal-result.js';
import type {Removal} from './removal.js';

export function markWrite(
  operation: Exclude<Write['operation'], 'scale'>,
  {name}: Pick<Machine, 'name'>,
  state: Write['state'],
): Write {
  return {operation, kind: MACHINE.kind, name, path: null, from: null, to: null, state};
}

/** A change of a group's count, for the sake of these Machines. */
export type CountWrite = Pick<Removal, 'group' | 'named' | 'field' | 'count'>;

export function scaleWrite({field, count}: CountWrite, state: Write['state']): Write {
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

function plannedWrites(removal: Pick<Removal, 'edits' | 'scales'> & CountWrite): Write[] {
  const marks = removal.edits.filter(isWrite).map(({machine}) => markWrite('mark', machine, 'not-done'));
  return removal.scales ? [...marks, scaleWrite(removal, 'not-done')] : marks;
}

export function describeWrite({operation, kind, name, resource, namespace, path, from, to}: Write): string {
  if (operation === 'note') return `leave a note on machine/${name}`;
  if (operation === 'clear-note') return `clear the note on machine/${name}`;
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
  const isOtherVersion =
    sent.request.replacing && fresh.field?.object.resourceVersion !== sent.field?.object.resourceVersion;
  return (
    isOtherVersion === true ||
    fresh.count.from !== sent.count.from ||
    String(fresh.field?.path) !== String(sent.field?.path)
  );
}

/** Batch by batch, where the Machines go a few at a time. */
export function writesOfRemoval(removal: Removal): Write[] {
  return (removal.batches ?? [removal]).flatMap(({named, count}) =>
    plannedWrites({
      ...removal,
      named,
      count,
      edits: removal.edits.filter(({machine}) => named.includes(machine)),
      scales: removal.scales && count.to < count.from,
    }),
  );
}
