import type {ObjectType} from '../../model/kinds.js';
import type {ApiObject} from '../../model/objects.js';
import {createDecoder} from '../../snapshot/decoder.js';
import {valueAt} from '../../util/json.js';
import type {Client} from '../client.js';
import {Discovery, type Resource} from '../discovery.js';
import {listAll} from '../list.js';
import {fetchList} from './source.js';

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
