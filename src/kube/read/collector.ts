import {readInfrastructureMachine, readObject, type RawObject} from '../../decode/decoder.js';
import {groupKindOf, KINDS, resourceName, type Kind} from '../../model/kinds.js';
import type {AnyObject, InfrastructureMachine, ObjectOfKind, Reference} from '../../model/objects.js';
import type {Gap} from '../../model/snapshot.js';
import {UserError} from '../../util/errors.js';
import {hasStatus} from '../api-errors.js';
import type {Client} from '../client.js';
import type {Discovery, Resource} from '../discovery.js';
import {listAll, type Filter} from '../list.js';

export type OnProgress = (plural: string, count: number) => void;

export function permissionGap(
  verb: string,
  resource: Pick<Resource, 'plural' | 'group'>,
  namespace: string | undefined,
): Gap {
  const where = namespace === undefined ? 'across all namespaces' : `in namespace ${namespace}`;
  return {
    cause: `you are forbidden to ${verb} ${resourceName(resource)} ${where}`,
    remedy: `Ask for the "${verb}" permission on that resource${namespace === undefined ? ', or stay in one namespace (-n)' : ''}.`,
  };
}

export function cannotRead(kind: Kind, gap: Gap): UserError {
  return new UserError(`Cannot read the ${kind}s: ${gap.cause}.`, gap.remedy);
}

/** Gathers objects from many lists, and notes the kinds that were forbidden. */
export class Collector {
  readonly objects = new Map<string, AnyObject>();
  readonly infrastructureMachines = new Map<string, InfrastructureMachine>();
  readonly gaps = new Map<string, Gap>();

  constructor(
    readonly client: Client,
    readonly discovery: Discovery,
    private readonly onProgress?: OnProgress,
  ) {}

  /** Empty if the kind is not served or is forbidden. */
  async list<K extends Kind>(kind: K, filter: Filter): Promise<ObjectOfKind<K>[]> {
    const objects = await this.tolerantly(kind, filter, readObject);
    this.adopt(objects);
    return objects as ObjectOfKind<K>[];
  }

  adopt(objects: readonly AnyObject[], gaps: ReadonlyMap<string, Gap> = new Map()): void {
    for (const object of objects) this.objects.set(`${object.kind}/${object.namespace}/${object.name}`, object);
    for (const [groupKind, gap] of gaps) this.gaps.set(groupKind, gap);
  }

  /** For kinds without which there is no answer. */
  async require<K extends Kind>(kind: K, filter: Filter): Promise<ObjectOfKind<K>[]> {
    const objects = await this.list(kind, filter);
    const gap = this.gaps.get(groupKindOf(KINDS[kind]));
    if (gap) throw cannotRead(kind, gap);
    return objects;
  }

  async listInfrastructure(kind: Reference, filter: Filter): Promise<InfrastructureMachine[]> {
    const machines = await this.tolerantly(kind, filter, readInfrastructureMachine);
    for (const one of machines) this.infrastructureMachines.set(`${one.groupKind}/${one.namespace}/${one.name}`, one);
    return machines;
  }

  all<K extends Kind>(kind: K): ObjectOfKind<K>[] {
    return [...this.objects.values()].filter((object): object is ObjectOfKind<K> => object.kind === kind);
  }

  private async tolerantly<Item>(
    kind: Kind | Reference,
    filter: Filter,
    reduce: (raw: RawObject) => Item | undefined,
  ): Promise<Item[]> {
    const resource = await this.discovery.resourceOf(kind);
    if (!resource) return [];
    try {
      return (
        await listAll(this.client, resource, filter, reduce, (count) => this.onProgress?.(resource.plural, count))
      ).items;
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      this.gaps.set(
        groupKindOf(typeof kind === 'string' ? KINDS[kind] : kind),
        permissionGap('list', resource, filter.namespace),
      );
      return [];
    }
  }
}
