import type {Decoder} from '../../decode/decoder.js';
import {resourceName} from '../../model/kinds.js';
import type {ApiObject} from '../../model/objects.js';
import type {Read} from '../../model/reads.js';
import type {Coverage, Gap} from '../../model/snapshot.js';
import {hasStatus} from '../api-errors.js';
import type {Client} from '../client.js';
import type {Discovery, Resource} from '../discovery.js';
import {listAll, type Listing} from '../list.js';

/** What reads are carried out with. Fetching knows nothing of how raw objects become the model. */
export interface ApiSource {
  readonly client: Client;
  readonly discovery: Discovery;
  readonly decoder: Pick<Decoder, 'typeOf' | 'decode'>;
  readonly onProgress?: ((plural: string, count: number) => void) | undefined;
}

export interface Fetched {
  readonly coverage: Coverage;
  /** Undefined if the kind is not served, or is forbidden. */
  readonly list?: Listing<ApiObject> & {readonly resource: Resource};
}

export function permissionGap(
  verb: string,
  resource: Pick<Resource, 'plural' | 'apiGroup'>,
  namespace: string | undefined,
): Gap {
  const where = namespace === undefined ? 'across all namespaces' : `in namespace ${namespace}`;
  return {
    cause: `you are forbidden to ${verb} ${resourceName(resource)} ${where}`,
    remedy: `Ask for the "${verb}" permission on that resource${namespace === undefined ? ', or stay in one namespace (-n)' : ''}.`,
  };
}

export async function fetchList(
  {client, discovery, decoder, onProgress}: ApiSource,
  {type, filter}: Read,
): Promise<Fetched> {
  const resource = await discovery.resourceOf(decoder.typeOf(type) ?? type);
  if (!resource) return {coverage: {state: 'complete'}};
  try {
    const listing = await listAll(
      client,
      resource,
      filter,
      (raw) => decoder.decode(raw),
      (count) => onProgress?.(resource.plural, count),
    );
    return {coverage: {state: 'complete'}, list: {...listing, resource}};
  } catch (error) {
    if (!hasStatus(error, 403)) throw error;
    return {coverage: {state: 'forbidden', ...permissionGap('list', resource, filter.namespace)}};
  }
}
