import pRetry from 'p-retry';
import * as v from 'valibot';
import type {RawObject} from '../model/decode/decoder.js';
import type {Filter} from '../model/reads.js';
import {getCommand} from '../model/suggestions.js';
import {UserError} from '../util/errors.js';
import {isJsonObject, type JsonObject, valueAt} from '../util/json.js';
import {jsonObject, MalformedObject, section, text} from '../util/schema.js';
import {hasStatus} from './api-errors.js';
import type {Client} from './client.js';
import {pathOf, type Resource, understood} from './discovery.js';
import {takeItems} from './page.js';

export interface Listing<Item> {
  readonly items: Item[];
  readonly resourceVersion: string | undefined;
}

/** As kubectl's at first. In a long list they grow, to save round trips. */
function pageSize(readSoFar: number): number {
  return Math.min(Math.max(Math.floor(readSoFar / 20), 500), 2000);
}

const LABEL_TEXT = /^[\w./-]*$/;

const itemSchema = v.custom<JsonObject>(isJsonObject);

const pageSchema = v.object({
  metadata: section({continue: text, resourceVersion: text}),
  items: v.nullable(v.array(v.unknown()), []),
});

/** Text that could change a selector's meaning is left out. The list is then wider, and planning narrows it again. */
export function selectorsOf({name, labels = {}, selector}: Filter): Record<string, string | undefined> {
  const terms = Object.entries(labels)
    .filter(([key, value]) => LABEL_TEXT.test(key + value) && /^([a-z\d]([\w.-]{0,61}[a-z\d])?)?$/i.test(value))
    .map(([key, value]) => `${key}=${value}`);
  return {
    labelSelector: [...terms, ...(selector ? [selector] : [])].join(),
    fieldSelector: name === undefined ? undefined : `metadata.name=${name.replaceAll(/[\\,=]/g, '\\$&')}`,
  };
}

/**
 * Fetches all pages, and hands each raw object to `reduce` at once, so that only one is ever held whole.
 * If the server expires the list halfway, it starts over rather than mix two moments.
 */
export async function listAll<Item>(
  client: Client,
  resource: Resource,
  filter: Filter,
  reduce: (raw: RawObject) => Item | undefined,
  onPage?: (count: number) => void,
): Promise<Listing<Item>> {
  const readPages = async (): Promise<Listing<Item>> => {
    const items: Item[] = [];
    const take = (raw: unknown): void => {
      const item = reduceItem(client, resource, understood(client, itemSchema, raw), reduce);
      if (item !== undefined) items.push(item);
    };
    for (let token: string | undefined; ;) {
      const query = {...selectorsOf(filter), limit: String(pageSize(items.length)), continue: token};
      const rest = takeItems(await client.fetch({path: pathOf(resource, filter.namespace), query}), take);
      const page = understood(client, pageSchema, client.parse(rest));
      page.items.forEach(take);
      onPage?.(items.length);
      token = page.metadata.continue;
      if (!token) return {items, resourceVersion: page.metadata.resourceVersion};
    }
  };
  try {
    return await pRetry(readPages, {retries: 3, minTimeout: 0, shouldRetry: ({error}) => hasStatus(error, 410)});
  } catch (error) {
    const {namespace, name, selector} = filter;
    if (!hasStatus(error, 403) || namespace === undefined || name === undefined || selector) throw error;
    // Rancher grants its users their own objects by name, and no list.
    return {items: await getOne(client, resource, namespace, name, reduce), resourceVersion: undefined};
  }
}

/** Empty if there is no such object. */
export async function getOne<Item>(
  client: Client,
  resource: Resource,
  namespace: string | undefined,
  name: string,
  reduce: (raw: RawObject) => Item | undefined,
): Promise<Item[]> {
  try {
    const answer = understood(client, jsonObject, await client.send({path: pathOf(resource, namespace, name)}));
    const item = reduceItem(client, resource, answer, reduce);
    return item ? [item] : [];
  } catch (error) {
    if (hasStatus(error, 404) && error.isFromApiServer) return [];
    throw error;
  }
}

export function reduceItem<Item>(
  client: Client,
  resource: Resource,
  item: JsonObject,
  reduce: (raw: RawObject) => Item,
): Item {
  try {
    const {apiGroup, version, kind} = resource;
    // The items of a built-in kind's list do not say what they are.
    return reduce(Object.assign(item, {apiVersion: apiGroup ? `${apiGroup}/${version}` : version, kind}));
  } catch (error) {
    if (!(error instanceof MalformedObject)) throw error;
    const namespace = valueAt(item, 'metadata', 'namespace');
    const name = String(valueAt(item, 'metadata', 'name'));
    throw new UserError(
      `Cannot read ${resource.kind} ${name}: ${error.message}.`,
      `Inspect it with: ${getCommand([resource], {namespace: typeof namespace === 'string' ? namespace : undefined, connection: client.connection.repeatableFlags}, ['-o', 'yaml'])}`,
    );
  }
}
