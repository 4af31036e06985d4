import type {FieldWriter} from '../model/objects.js';
import {isJsonObject, valueAt} from '../util/json.js';
import {parseTime} from '../util/time.js';

/** The entries of `managedFields` that own the field at `path`, itself or as part of an atomic list. */
export function writersOf(managedFields: readonly unknown[], path: readonly string[]): FieldWriter[] {
  const listKey = path.findIndex((key) => key.startsWith('k:'));
  return managedFields.flatMap((entry) => {
    const [manager, time, fields] = ['manager', 'time', 'fieldsV1'].map((key) => valueAt(entry, key));
    const wholeList = listKey < 0 ? undefined : valueAt(fields, ...path.slice(0, listKey));
    const owns =
      valueAt(fields, ...path) !== undefined || (isJsonObject(wholeList) && Object.keys(wholeList).length === 0);
    return owns && typeof manager === 'string'
      ? [{manager, time: typeof time === 'string' ? parseTime(time) : undefined}]
      : [];
  });
}

/** Undefined when the object came without `managedFields`. */
export function managersOf(managedFields: readonly unknown[], path: readonly string[]): string[] | undefined {
  return managedFields.length > 0 ? writersOf(managedFields, path).map(({manager}) => manager) : undefined;
}
