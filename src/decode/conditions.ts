import * as v from 'valibot';
import {CONDITION_TYPES, type Condition, type ConditionType} from '../model/conditions.js';
import {remember} from '../util/collections.js';
import {isJsonObject, type JsonObject} from '../util/json.js';

const KEPT: ReadonlySet<unknown> = new Set(CONDITION_TYPES);

/** A fleet has only a handful of distinct lists, so its Machines share them. */
const shared = new Map<string, Condition[]>();

const MAX_SHARED = 1000;

function isCondition(value: unknown): boolean {
  return (
    isJsonObject(value) &&
    typeof value.type === 'string' &&
    (typeof value.status === 'string' || typeof value.status === 'boolean')
  );
}

function toCondition({type, status, reason, message}: JsonObject): Condition {
  return {
    type: type as ConditionType,
    // YAML reads an unquoted True or False as a boolean.
    status: typeof status === 'string' ? status : status ? 'True' : 'False',
    reason: typeof reason === 'string' ? reason : undefined,
    message: (type === 'UpToDate' && typeof message === 'string' && message) || undefined,
  };
}

function reduce(all: JsonObject[]): Condition[] {
  const kept = all.filter(({type}) => KEPT.has(type)).map(toCondition);
  if (shared.size > MAX_SHARED) shared.clear();
  return remember(shared, JSON.stringify(kept), () => kept);
}

export const conditions: v.GenericSchema<unknown, Condition[]> = v.pipe(
  v.nullish(
    v.custom<JsonObject[]>((value) => Array.isArray(value) && value.every(isCondition), 'list of conditions'),
    [],
  ),
  v.transform(reduce),
);
