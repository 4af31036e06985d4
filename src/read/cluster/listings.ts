/** Lists that need no Snapshot: names for completion, and the Events of earlier removals. */
import {hasStatus} from '../../kube/api-errors.js';
import type {Client} from '../../kube/client.js';
import {Discovery, type Resource} from '../../kube/discovery.js';
import {listAll} from '../../kube/list.js';
import {machineEventIn} from '../../model/events.js';
import type {Gap} from '../../model/gap.js';
import type {ObjectType} from '../../model/kinds.js';
import type {ApiObject} from '../../model/objects.js';
import type {Filter} from '../../model/reads.js';
import type {Reading} from '../../model/reading.js';
import {RECORD, recordIn, type RemovalRecord} from '../../model/records.js';
import {UserError} from '../../util/errors.js';
import {type JsonObject, valueAt} from '../../util/json.js';
import {createDecoder} from '../objects/snapshot-of.js';
import {fetchList, permissionGap} from './source.js';

const NAMESPACES: Resource = {apiGroup: '', version: 'v1', kind: 'Namespace', plural: 'namespaces'};

export async function readNamespaces(client: Client): Promise<string[]> {
  return (await listAll(client, NAMESPACES, {namespace: undefined}, (raw) => String(valueAt(raw, 'metadata', 'name'))))
    .items;
}

/** Just these kinds, with none of the further reading that a plan needs. */
export async function readKinds(
  client: Client,
  types: readonly ObjectType[],
  namespace: string | undefined,
): Promise<ApiObject[]> {
  const source = {client, discovery: await Discovery.of(client), decoder: createDecoder()};
  const answers = await Promise.all(types.map((type) => fetchList(source, {type, filter: {namespace}})));
  return answers.flatMap(({list}) => list?.items ?? []);
}

export const EVENTS: Resource = {apiGroup: '', version: 'v1', kind: 'Event', plural: 'events'};

export function readRecords(client: Client, namespace: string | undefined): Promise<RemovalRecord[] | Gap> {
  return readEvents(client, {namespace, selector: RECORD}, recordIn);
}

export async function readHistory(
  client: Client,
  namespace: string | undefined,
): Promise<Pick<Reading, 'events' | 'records'> | Gap> {
  const found = await readEvents(client, {namespace}, (raw) => recordIn(raw) ?? machineEventIn(raw));
  if (!Array.isArray(found)) return found;
  return {events: found.filter((one) => 'machine' in one), records: found.filter((one) => 'operation' in one)};
}

/** Events are never what a command is for, so a failure is only a Gap. */
async function readEvents<Item>(
  client: Client,
  filter: Filter,
  decode: (raw: JsonObject) => Item | undefined,
): Promise<Item[] | Gap> {
  try {
    return (await listAll(client, EVENTS, filter, decode)).items;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return hasStatus(error, 403)
      ? permissionGap('list', EVENTS, filter.namespace)
      : {cause: 'the Events could not be read', remedy: error.message};
  }
}
