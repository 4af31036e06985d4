/** The Event that a removal leaves on its group. Its annotation is stored data: docs/remove.md has the format. */

import type {CoreV1Event, V1ObjectMeta} from '@kubernetes/client-node';
import * as v from 'valibot';
import type {JsonObject} from '../util/json.js';
import {type Fields, jsonObject, read, readStored, section} from '../util/schema.js';
import {listed} from '../util/words.js';

/** The key of both a label, to list these Events by, and the annotation. */
export const RECORD = 'capi-scaledown/record';

export interface RemovalRecord {
  readonly version: 1;
  readonly operation: 'remove' | 'replace';
  readonly time: string;
  readonly user: string;
  readonly cluster: string;
  readonly group: {readonly kind: string; readonly namespace: string; readonly name: string};
  readonly machines: readonly {readonly name: string; readonly node: string | null}[];
  readonly replicas: {readonly from: number; readonly to: number};
  readonly reason: string | null;
}

const recordSchema = v.object({
  version: v.literal(1),
  operation: v.picklist(['remove', 'replace']),
  time: v.string(),
  user: v.string(),
  cluster: v.string(),
  group: v.object({kind: v.string(), namespace: v.string(), name: v.string()}),
  machines: v.array(v.object({name: v.string(), node: v.nullable(v.string())})),
  replicas: v.object({from: v.number(), to: v.number()}),
  reason: v.nullable(v.string()),
});

const eventSchema = v.object({
  metadata: section({annotations: jsonObject} satisfies Fields<V1ObjectMeta>),
} satisfies Fields<CoreV1Event>);

export function recordIn(event: JsonObject): RemovalRecord | undefined {
  return readStored(recordSchema, read(eventSchema, event).metadata.annotations[RECORD]);
}

export function describeRecord({operation, user, machines, replicas: {from, to}, reason}: RemovalRecord): string {
  const counts =
    operation === 'remove'
      ? `lowered the count from ${from} to ${to} to remove`
      : `kept the count at ${to} and replaced`;
  const names = machines.map(({name, node}) => (node ? `${name} (Node ${node})` : name));
  return `${user} ${counts} ${listed(names)}.${reason ? ` Reason: ${reason}` : ''}`;
}
