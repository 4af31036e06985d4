import * as v from 'valibot';
import {remember} from '../../util/collections.js';
import {isJsonObject, type JsonObject, textAt} from '../../util/json.js';
import type {Schema} from '../../util/schema.js';
import {parseTime} from '../../util/time.js';
import type {Condition} from '../objects.js';

function isCondition(value: unknown): value is JsonObject {
  return (
    isJsonObject(value) &&
    typeof value.type === 'string' &&
    (typeof value.status === 'string' || typeof value.status === 'boolean')
  );
}

const OF_DELETION = ['DrainingSucceeded', 'VolumeDetachSucceeded', 'Drained'];

/** These are False while all is well. */
const OF_ACTIVITY = /^(Paused|Deleting|Updating|RollingOut|Scaling(Up|Down)|Remediating)$/;
const QUOTED = ['UpToDate', 'NodeHealthy', 'TopologyReconciled'];

/** A time and a message are kept only where something is amiss, so that healthy Machines have equal lists. */
function toCondition({type, status, reason, message, lastTransitionTime: time}: JsonObject): Condition {
  // YAML reads an unquoted True or False as a boolean.
  const word = typeof status === 'string' ? status : status ? 'True' : 'False';
  const isAmiss = word !== 'True' ? word !== 'False' || !OF_ACTIVITY.test(type as string) : type === 'Deleting';
  const isQuoted =
    isAmiss && (type === 'Deleting' || QUOTED.includes(type as string) || OF_DELETION.includes(type as string));
  return {
    type: type as string,
    status: word,
    reason: typeof reason === 'string' ? reason : undefined,
    message: (isQuoted && typeof message === 'string' && message) || undefined,
    since: isAmiss && typeof time === 'string' ? parseTime(time) : undefined,
  };
}

/** A raw condition that decodes to the same, and takes half the memory. */
export function withoutUnreadTime(raw: unknown): unknown {
  if (!isCondition(raw)) return raw;
  const {type, status, reason, message, since} = toCondition(raw);
  return message === undefined && since === undefined ? {type, status, reason} : raw;
}

/** The conditions at `status.conditions`, each with its time. */
export function withTimes(decoded: readonly Condition[], raw: JsonObject): Condition[] {
  return decoded.map((one, index) => ({
    ...one,
    since: parseTime(textAt(raw, 'status', 'conditions', index, 'lastTransitionTime') ?? ''),
  }));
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
