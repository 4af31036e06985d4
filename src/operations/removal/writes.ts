import type {Inventory} from '../../model/inventory.js';
import {MACHINE, type Machine} from '../../model/objects.js';
import {pointerTo} from '../../owners/count-field.js';
import {targetNameOf} from '../../plan/names.js';
import {isWrite} from '../marks/edits.js';
import type {GroupRemoval} from './removal-plan.js';
import type {Write} from './removal-result.js';
import {countNow} from './second-look.js';

export function markWrite(operation: 'mark' | 'unmark', {name}: Pick<Machine, 'name'>, state: Write['state']): Write {
  return {operation, kind: MACHINE.kind, name, path: null, from: null, to: null, state};
}

export function scaleWrite({field, count}: GroupRemoval, state: Write['state']): Write {
  return {
    operation: 'scale',
    kind: field?.object.type.kind ?? '',
    name: field?.object.name ?? '',
    path: pointerTo(field?.path ?? []),
    ...count,
    state,
  };
}

export function plannedWrites(removal: GroupRemoval): Write[] {
  const marks = removal.edits.filter(isWrite).map(({machine}) => markWrite('mark', machine, 'not-done'));
  return removal.scales ? [...marks, scaleWrite(removal, 'not-done')] : marks;
}

export function describeWrite({operation, kind, name, path, from, to}: Write): string {
  if (operation !== 'scale') return `${operation} machine/${name}`;
  const object = path === '/spec/replicas' ? targetNameOf({kind, name}) : `${path ?? ''} of ${kind} ${name}`;
  return `scale ${object} from ${from ?? ''} to ${to ?? ''}`;
}

/** With `--no-scale`: the change that is someone else's to make. */
export function changeToMake({field, ownership: {owner}, count}: GroupRemoval): string | undefined {
  if (!field || count.to === count.from) return undefined;
  const entry = field.entryName === undefined ? '' : ` (the entry "${field.entryName}")`;
  const path = field.path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key))
    .join('');
  const where = owner.writable ? '' : `, through ${owner.kind} ${owner.name}`;
  return `Now change ${path}${entry} of ${field.object.type.kind} ${field.object.name} from ${count.from} to ${count.to}${where}.`;
}

/** Whether anything that the scale write tests is no longer what it was. */
export function hasMovedOn(inventory: Inventory, removal: GroupRemoval, fresh: GroupRemoval): boolean {
  return (
    fresh.refusals.length > 0 ||
    countNow(inventory, removal) !== removal.count.from ||
    String(fresh.field?.path) !== String(removal.field?.path)
  );
}
