import {ANNOTATION} from '../model/keys.js';
import type {FieldManager, FieldWriter, Provenance} from '../model/objects.js';
import {isJsonObject, MAX_DEPTH, nestsDeeperThan, tryJson, valueAt, type JsonObject} from '../util/json.js';
import {parseTime} from '../util/time.js';

/** The keys to a field. An entry of a list goes by its name. */
export type FieldPath = readonly (string | {readonly name: string})[];

/** The entries of `managedFields` that own the field, itself or as part of an atomic list. */
function entriesOwning(managedFields: readonly unknown[], path: FieldPath): unknown[] {
  const keys = path.map((key) => (typeof key === 'string' ? `f:${key}` : `k:${JSON.stringify(key)}`));
  const listKey = path.findIndex((key) => typeof key !== 'string');
  return managedFields.filter((entry) => {
    const fields = valueAt(entry, 'fieldsV1');
    const wholeList = listKey < 0 ? undefined : valueAt(fields, ...keys.slice(0, listKey));
    return valueAt(fields, ...keys) !== undefined || (isJsonObject(wholeList) && Object.keys(wholeList).length === 0);
  });
}

export function writersOf(managedFields: readonly unknown[], path: FieldPath): FieldWriter[] {
  return entriesOwning(managedFields, path).flatMap((entry) => {
    const [manager, time] = [valueAt(entry, 'manager'), valueAt(entry, 'time')];
    return typeof manager === 'string' ? [{manager, time: typeof time === 'string' ? parseTime(time) : undefined}] : [];
  });
}

function managersIn(entries: readonly unknown[]): FieldManager[] {
  return entries.flatMap((entry) => {
    const name = valueAt(entry, 'manager');
    return typeof name === 'string' ? [{name, applies: valueAt(entry, 'operation') === 'Apply'}] : [];
  });
}

/** Returns the look-up for any of the object's counts. */
export function provenanceIn(raw: JsonObject): (...path: FieldPath) => Provenance {
  const listed = valueAt(raw, 'metadata', 'managedFields');
  const managedFields: readonly unknown[] = Array.isArray(listed) ? listed : [];
  const record = valueAt(raw, 'metadata', 'annotations', ANNOTATION.lastApplied);
  const lastApplied = typeof record === 'string' && !nestsDeeperThan(record, MAX_DEPTH) ? tryJson(record) : undefined;
  const objectManagers = managersIn(managedFields);
  const child = (value: unknown, key: FieldPath[number]): unknown => {
    if (typeof key === 'string') return valueAt(value, key);
    return Array.isArray(value) ? value.find((entry) => valueAt(entry, 'name') === key.name) : undefined;
  };
  return (...path) => ({
    managers: managersIn(entriesOwning(managedFields, path)),
    objectManagers,
    isInLastApplied: lastApplied === undefined ? undefined : typeof path.reduce(child, lastApplied) === 'number',
  });
}
