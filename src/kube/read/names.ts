import type {Kind} from '../../model/kinds.js';
import type {AnyObject} from '../../model/objects.js';
import {valueAt} from '../../util/json.js';
import type {Client} from '../client.js';
import {Discovery, type Resource} from '../discovery.js';
import {listAll} from '../list.js';
import {Collector} from './collector.js';

const NAMESPACES: Resource = {group: '', version: 'v1', kind: 'Namespace', plural: 'namespaces'};

export async function readNamespaces(client: Client): Promise<string[]> {
  return (await listAll(client, NAMESPACES, {namespace: undefined}, (raw) => String(valueAt(raw, 'metadata', 'name'))))
    .items;
}

/** Just these kinds, with none of the further reading that a plan needs. */
export async function readKinds(
  client: Client,
  kinds: readonly Kind[],
  namespace: string | undefined,
): Promise<AnyObject[]> {
  const collector = new Collector(client, await Discovery.of(client));
  return (await Promise.all(kinds.map((kind) => collector.list(kind, {namespace})))).flat();
}
