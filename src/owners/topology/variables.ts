/** A Cluster's variables: their defaults, and what the class's schemas refuse. */

import {Allowance, NotRendered} from '../../go-template/limits.js';
import {isMatch} from '../../go-template/patterns.js';
import {entryOf} from '../../go-template/values.js';
import {printableName} from '../../model/field-names.js';
import {isEqual, isJsonObject, type JsonObject, listAt, textAt, valueAt, without} from '../../util/json.js';
import type {ClusterClass} from './cluster-class.js';

const schemaOf = (definition: unknown): unknown => valueAt(definition, 'schema', 'openAPIV3Schema');

function schemaOfKey(schema: unknown, key: string): unknown {
  return entryOf(without(valueAt(schema, 'properties')), key) ?? valueAt(schema, 'additionalProperties');
}

/** A property gets its default only where its parent exists. */
function withDefaults(given: unknown, schema: unknown): unknown {
  const value = given ?? valueAt(schema, 'default');
  if (schema === undefined) return given;
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, valueAt(schema, 'items')) ?? null);
  if (!isJsonObject(value)) return value ?? given;
  const keys = new Set([...Object.keys(value), ...Object.keys(without(valueAt(schema, 'properties')))]);
  const entries = [...keys].map((key) => [key, withDefaults(entryOf(value, key), schemaOfKey(schema, key))] as const);
  return Object.fromEntries(entries.filter(([, child]) => child !== undefined));
}

export function valuesIn(list: readonly unknown[]): JsonObject {
  return Object.fromEntries(list.map((one) => [textAt(one, 'name') ?? '', valueAt(one, 'value') ?? null]));
}

/** Overrides get the inner defaults only. */
export function defaulted(
  values: JsonObject,
  clusterClass: ClusterClass | undefined,
  areOverrides: boolean,
): JsonObject {
  const names = new Set([...Object.keys(values), ...(areOverrides ? [] : (clusterClass?.variables.keys() ?? []))]);
  const entries = [...names].map(
    (name) => [name, withDefaults(entryOf(values, name), schemaOf(clusterClass?.variables.get(name)))] as const,
  );
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

const TYPE_TESTS: Readonly<Record<string, (value: unknown) => boolean>> = {
  object: isJsonObject,
  array: Array.isArray,
  string: (value) => typeof value === 'string',
  integer: Number.isInteger,
  number: (value) => typeof value === 'number',
  boolean: (value) => typeof value === 'boolean',
};

/** Formats, CEL rules and combinations of schemas are left to the server. */
function fits(value: unknown, schema: unknown): boolean {
  if (!isJsonObject(schema) || value === null) return true;
  const isBetween = (size: number, least: string, most: string): boolean =>
    size >= Number(schema[least] ?? size) && size <= Number(schema[most] ?? size);
  const type = textAt(schema, 'type') ?? '';
  if (Object.hasOwn(TYPE_TESTS, type) && !TYPE_TESTS[type]?.(value)) return false;
  if (Array.isArray(schema.enum) && !schema.enum.some((one) => isEqual(one, value))) return false;
  if (typeof value === 'number')
    return (
      isBetween(value, 'minimum', 'maximum') &&
      !(schema.exclusiveMinimum && value === schema.minimum) &&
      !(schema.exclusiveMaximum && value === schema.maximum)
    );
  if (typeof value === 'string')
    return isBetween([...value].length, 'minLength', 'maxLength') && fitsPattern(value, textAt(schema, 'pattern'));
  if (Array.isArray(value))
    return isBetween(value.length, 'minItems', 'maxItems') && value.every((item) => fits(item, schema.items));
  if (!isJsonObject(value)) return true;
  const isClosed = schema.properties !== undefined && !schema['x-kubernetes-preserve-unknown-fields'];
  return (
    isBetween(Object.keys(value).length, 'minProperties', 'maxProperties') &&
    listAt(schema, 'required').every((key) => Object.hasOwn(value, String(key))) &&
    Object.entries(value).every(([key, child]) =>
      schemaOfKey(schema, key) ? fits(child, schemaOfKey(schema, key)) : !isClosed,
    )
  );
}

function fitsPattern(text: string, pattern: string | undefined): boolean {
  try {
    return pattern === undefined || isMatch(pattern, text, new Allowance());
  } catch (error) {
    if (error instanceof NotRendered) return true;
    throw error;
  }
}

/** Clauses, for values that have their defaults. */
export function problemsWith(values: JsonObject, {variables, external}: ClusterClass, areOverrides: boolean): string[] {
  const required = areOverrides
    ? []
    : [...variables].filter(([name, one]) => valueAt(one, 'required') === true && !Object.hasOwn(values, name));
  return [
    ...required.map(([name]) => `the class requires the variable ${printableName(name)}, which is not set`),
    ...Object.entries(values).flatMap(([name, value]) => {
      if (!variables.has(name))
        return external.length > 0 ? [] : `the class does not define the variable ${printableName(name)}`;
      return fits(value, schemaOf(variables.get(name)))
        ? []
        : `the variable ${printableName(name)} does not fit its schema`;
    }),
  ];
}
