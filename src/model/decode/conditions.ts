import * as v from 'valibot';
import type {Condition} from '../objects.js';
import {remember} from '../../util/collections.js';
import {isJsonObject, type JsonObject} from '../../util/json.js';
import type {Schema} from '../../util/schema.js';
import {parseTime} from '../../util/time.js';

function isCondition(value: unknown): boolean {
  return (
    isJsonObject(value) &&
    typeof value.type === 'string' &&
    (typeof value.status === 'string' || typeof value.status === 'boolean')
  );
}

const OF_DELETION = ['DrainingSucceeded', 'VolumeDetachSucceeded', 'Drained'];

function toCondition({type, status, reason, message, lastTransitionTime: time}: JsonObject): Condition {
  const isNodeInTrouble = type === 'NodeHealthy' && status !== 'True';
  const isOfDeletion =
    type === 'Deleting' ? status !== 'False' : status === 'False' && OF_DELETION.includes(type as string);
  return {
    type: type as string,
    // YAML reads an unquoted True or False as a boolean.
    status: typeof status === 'string' ? status : status ? 'True' : 'False',
    reason: typeof reason === 'string' ? reason : undefined,
    message: ((type === 'UpToDate' || isOfDeletion) && typeof message === 'string' && message) || undefined,
    since: (isNodeInTrouble || isOfDeletion) && typeof time === 'string' ? parseTime(time) : undefined,
  };
}

export const conditions: Schema<Condition[]> = v.pipe(
  v.nullish(
    v.custom<JsonObject[]>((value) => Array.isArray(value) && value.every(isCondition), 'list of conditions'),
    [],
  ),
  v.transform((all) => all.map(toCondition)),
);

const MAX_SHARED = 32;

/** Conditions are the bulk of a fleet's status, but it has only a handful of distinct lists, so its Machines share them. */
export class SharedConditions {
  private readonly byLength = new Map<number, (readonly Condition[])[]>();

  share(list: readonly Condition[]): readonly Condition[] {
    const known = remember(this.byLength, list.length, () => []);
    const twin = known.find((other) => other.every((condition, index) => isSame(condition, list[index])));
    if (!twin && known.unshift(list) > MAX_SHARED) known.pop();
    return twin ?? list;
  }
}

function isSame(a: Condition, b: Condition | undefined): boolean {
  return (
    a.type === b?.type &&
    a.status === b.status &&
    a.reason === b.reason &&
    a.message === b.message &&
    a.since === b.since
  );
}
