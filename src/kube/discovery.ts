import * as v from 'valibot';
import type {ApiKind, ObjectType} from '../model/kinds.js';
import {remember} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import {list, maybe, section, text} from '../util/schema.js';
import {hasStatus} from './api-errors.js';
import type {Client} from './client.js';

export interface Resource {
  readonly apiGroup: string;
  readonly version: string;
  readonly kind: string;
  readonly plural: string;
  readonly isClusterScoped?: boolean;
}

/** Servers from Kubernetes 1.27 describe everything in one answer. Older ones fall back to the list of groups. */
const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .concat('application/json')
  .join();

const aggregatedVersion = v.object({
  version: v.string(),
  freshness: text,
  resources: list(v.object({resource: v.string(), scope: text, responseKind: section({kind: text})})),
});

const groupsSchema = v.union([
  v.object({items: v.array(v.object({metadata: section({name: text}), versions: list(v.unknown())}))}),
  v.object({groups: v.array(v.object({name: v.string(), versions: list(v.unknown())}))}),
]);

const resourcesSchema = v.object({
  resources: list(v.object({name: v.string(), kind: v.string(), namespaced: maybe(v.boolean())})),
});

export class UnknownVersion extends UserError {}

/** Which API versions serve which kinds. */
export class Discovery {
  private readonly resourcesByGroup = new Map<string, Promise<Resource[]>>();

  private constructor(
    private readonly client: Client,
    private readonly versionsByGroup: ReadonlyMap<string, readonly unknown[]>,
  ) {}

  static async of(client: Client): Promise<Discovery> {
    const answer = understood(client, groupsSchema, await client.send({path: '/apis', accept: AGGREGATED}));
    const groups =
      'items' in answer
        ? answer.items.map(({metadata, versions}) => ({name: metadata.name ?? '', versions}))
        : answer.groups;
    const all = [{name: '', versions: [{version: 'v1'}]}, ...groups];
    return new Discovery(client, new Map(all.map(({name, versions}) => [name, versions])));
  }

  /** Every version that serves the kind, the server's preferred one first. */
  async versionsOf({apiGroup, kind}: ApiKind): Promise<Resource[]> {
    const resources = await remember(this.resourcesByGroup, apiGroup, async () => {
      const versions = this.versionsByGroup.get(apiGroup) ?? [];
      return (await Promise.all(versions.map((version) => this.resourcesOf(apiGroup, version)))).flat();
    });
    return resources.filter((resource) => resource.kind === kind);
  }

  /** For a modelled kind, the newest version known here: that is the one the controller decides on. */
  async resourceOf(type: ApiKind & Partial<ObjectType>): Promise<Resource | undefined> {
    const {kind, versions, formerApiGroup} = type;
    const served = await this.versionsOf(type);
    if (formerApiGroup) served.push(...(await this.versionsOf({apiGroup: formerApiGroup, kind})));
    if (!versions) return served[0];
    const newest = versions.toReversed().flatMap((known) => served.filter(({version}) => version === known))[0];
    if (newest || served.length === 0) return newest;
    throw new UnknownVersion(
      `The server has ${kind}s only as ${served.map(({version}) => version).join(', ')}; this plugin reads ${versions.join(', ')}.`,
      'Upgrade the plugin.',
    );
  }

  private async resourcesOf(apiGroup: string, entry: unknown): Promise<Resource[]> {
    const {version, freshness, resources} = understood(this.client, aggregatedVersion, entry);
    if (resources.length > 0 && freshness !== 'Stale') {
      return resources.map(({resource, scope, responseKind}) => ({
        apiGroup,
        version,
        kind: responseKind.kind ?? '',
        plural: resource,
        isClusterScoped: scope === 'Cluster',
      }));
    }
    try {
      const answer = await this.client.send({path: groupPath({apiGroup, version})});
      return understood(this.client, resourcesSchema, answer)
        .resources.filter(({name}) => !name.includes('/'))
        .map(({name, kind, namespaced}) => ({
          apiGroup,
          version,
          kind,
          plural: name,
          isClusterScoped: namespaced === false,
        }));
    } catch (error) {
      if (hasStatus(error, 404)) return [];
      throw error;
    }
  }
}

export function understood<Output>(client: Client, schema: v.GenericSchema<unknown, Output>, answer: unknown): Output {
  const result = v.safeParse(schema, answer);
  if (result.success) return result.output;
  throw new UserError(
    `${client.connection.server.host} does not answer like a Kubernetes API server.`,
    'Check the server in the kubeconfig, and any proxy in between.',
  );
}

function groupPath({apiGroup, version}: Pick<Resource, 'apiGroup' | 'version'>): string {
  return apiGroup === '' ? `/api/${segment(version)}` : `/apis/${segment(apiGroup)}/${segment(version)}`;
}

/** Without a namespace, the path covers all of them. */
export function pathOf(resource: Resource, namespace?: string, ...nameAndSubresource: readonly string[]): string {
  const segments = [
    ...(namespace === undefined || resource.isClusterScoped ? [] : ['namespaces', namespace]),
    resource.plural,
    ...nameAndSubresource,
  ];
  return `${groupPath(resource)}/${segments.map(segment).join('/')}`;
}

function segment(word: string): string {
  // Encoding leaves dots alone, and these would climb the path.
  if (/^\.{0,2}$/.test(word)) throw new UserError(`"${word}" is not a valid name.`, 'Check the name.');
  return encodeURIComponent(word);
}

export async function servedAmong<Type extends ApiKind>(discovery: Discovery, types: readonly Type[]): Promise<Type[]> {
  const resources = await Promise.all(types.map((type) => discovery.resourceOf(type)));
  return types.filter((_, index) => resources[index]);
}
