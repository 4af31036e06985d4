import {ANNOTATION} from '../keys.js';
import type {FieldManager, FieldWriter, Provenance} from '../objects.js';
import {
  fieldAt,
  isJsonObject,
  MAX_DEPTH,
  nestsDeeperThan,
  textAt,
  tryJson,
  valueAt,
  type FieldPath,
  type JsonObject,
} from '../../util/json.js';
import {parseTime} from '../../util/time.js';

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

export function managersIn(entries: readonly unknown[]): FieldManager[] {
  return entries.flatMap((entry) => {
    const name = valueAt(entry, 'manager');
    return typeof name === 'string' ? [{name, applies: valueAt(entry, 'operation') === 'Apply'}] : [];
  });
}

/** Returns the look-up for any of the object's counts. */
export function provenanceIn(raw: JsonObject): (...path: FieldPath) => Provenance {
  const listed = valueAt(raw, 'metadata', 'managedFields');
  const managedFields: readonly unknown[] = Array.isArray(listed) ? listed : [];
  const lastApplied = lastAppliedTo(raw);
  const objectManagers = managersIn(managedFields);
  return (...path) => ({
    managers: managersIn(entriesOwning(managedFields, path)),
    objectManagers,
    isInLastApplied: lastApplied === undefined ? undefined : typeof fieldAt(lastApplied, path) === 'number',
  });
}

/** The manifest that `kubectl apply` last recorded on this object. */
export function lastAppliedTo(raw: JsonObject): JsonObject | undefined {
  const record = textAt(raw, 'metadata', 'annotations', ANNOTATION.lastApplied);
  const manifest = record === undefined || nestsDeeperThan(record, MAX_DEPTH) ? undefined : tryJson(record);
  return isJsonObject(manifest) ? manifest : undefined;
}
