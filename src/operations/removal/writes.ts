import {MACHINE, type Machine} from '../../model/objects.js';
import {pointerTo} from '../../owners/count-field.js';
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
    path: pointerTo(field?.path ?? []),
    ...count,
    state,
  };
}

export function plannedWrites(removal: Removal): Write[] {
  const marks = removal.edits.filter(isWrite).map(({machine}) => markWrite('mark', machine, 'not-done'));
  return removal.scales ? [...marks, scaleWrite(removal, 'not-done')] : marks;
}

export function describeWrite({operation, kind, name, path, from, to}: Write): string {
  if (operation !== 'scale') return `${operation} machine/${name}`;
  const object = path === '/spec/replicas' ? targetNameOf({kind, name}) : `${path ?? ''} of ${kind} ${name}`;
  return `scale ${object} from ${from ?? ''} to ${to ?? ''}`;
}

/** With `--no-scale`: the change that is someone else's to make. */
export function changeToMake({field, ownership: {owner}, count}: Removal): string | undefined {
  if (!field || count.to === count.from) return undefined;
  const entry = field.entryName === undefined ? '' : ` (the entry "${field.entryName}")`;
  const path = field.path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key))
    .join('');
  const where = owner.writable ? '' : `, through ${owner.kind} ${owner.name}`;
  return `Now change ${path}${entry} of ${field.object.type.kind} ${field.object.name} from ${count.from} to ${count.to}${where}.`;
}

/** Whether anything that the scale write tests is no longer what it was. */
export function hasMovedOn(sent: Removal, fresh: Removal): boolean {
  return fresh.count.from !== sent.count.from || String(fresh.field?.path) !== String(sent.field?.path);
}
