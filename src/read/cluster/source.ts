import {machineTypes} from '../../controllers/registry.js';
import {hasStatus} from '../../kube/api-errors.js';
import type {Client} from '../../kube/client.js';
import {type Discovery, type Resource, UnknownVersion} from '../../kube/discovery.js';
import {listAll, type Listing} from '../../kube/list.js';
import type {Decoder} from '../../model/decode/decoder.js';
import type {Gap} from '../../model/gap.js';
import {CORE_GROUP, resourceName} from '../../model/kinds.js';
import type {ApiObject} from '../../model/objects.js';
import type {Coverage} from '../../model/reading.js';
import type {Read} from '../../model/reads.js';

/** What reads are carried out with. Fetching knows nothing of how raw objects become the model. */
export interface ApiSource {
  readonly client: Client;
  readonly discovery: Discovery;
  readonly decoder: Pick<Decoder, 'typeOf' | 'decode'>;
  /** For one look that leads to no write. Between two looks, a kind that went missing would pass for deleted objects. */
  readonly toleratesFailingLists?: boolean | undefined;
  readonly onProgress?: ((plural: string, count: number) => void) | undefined;
}

export interface Fetched {
  readonly coverage: Coverage;
  /** Undefined if the kind is not served, or cannot be read. */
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
  {client, discovery, decoder, toleratesFailingLists, onProgress}: ApiSource,
  {type, filter}: Read,
): Promise<Fetched> {
  let resource: Resource | undefined;
  try {
    const served = (resource = await discovery.resourceOf(decoder.typeOf(type) ?? type));
    if (!served) return {coverage: {state: 'complete'}};
    const listing = await listAll(
      client,
      served,
      filter,
      (raw) => decoder.decode(raw),
      (count) => onProgress?.(served.plural, count),
    );
    return {coverage: {state: 'complete'}, list: {...listing, resource: served}};
  } catch (error) {
    if (resource && hasStatus(error, 403))
      return {
        coverage: {
          state: 'unreadable',
          ...permissionGap(filter.name && filter.namespace ? 'get' : 'list', resource, filter.namespace),
        },
      };
    if (error instanceof UnknownVersion && type.apiGroup !== CORE_GROUP)
      return {
        coverage: {
          state: 'unreadable',
          cause: `the server has ${type.kind}s only in an API version that is not known here`,
          remedy: error.nextStep,
        },
      };
    const isOptional =
      !machineTypes().some(({apiGroup}) => apiGroup === type.apiGroup) && (!resource || toleratesFailingLists);
    if (!isOptional || !hasStatus(error, 500, 502, 503, 504)) throw error;
    const cause = `the API group ${type.apiGroup} is not available (the server answered ${error.status})`;
    return {coverage: {state: 'unreadable', cause, remedy: 'Check the provider that serves it, or try again shortly.'}};
  }
}
