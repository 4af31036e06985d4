import {Readable} from 'node:stream';
import type {Client} from '../../kube/client.js';
import type {ObjectType} from '../../model/kinds.js';
import type {ApiObject} from '../../model/objects.js';
import {readDump} from '../../read/files/read-dump.js';
import {namesOf} from '../../util/collections.js';

export type TypedFlags = Readonly<Record<string, unknown>>;

/** Names from wherever the command being typed would read: its files, or its cluster. */
export class Lookups {
  constructor(private readonly flags: TypedFlags) {}

  async kubeconfigEntries(section: 'contexts' | 'clusters' | 'users'): Promise<string[]> {
    const {loadKubeconfig} = await import('../live.js');
    return namesOf(loadKubeconfig(this.flags.kubeconfig as string | undefined, process.env).config[section]);
  }

  async namespaces(): Promise<string[]> {
    if (this.flags.filename) return (await this.dump(undefined)).map(({namespace}) => namespace);
    const {readNamespaces} = await import('../live.js');
    return readNamespaces(await this.client());
  }

  async objects(types: readonly ObjectType[]): Promise<ApiObject[]> {
    const isEverywhere = this.flags['all-namespaces'] !== undefined;
    if (this.flags.filename) {
      const objects = await this.dump(isEverywhere ? undefined : (this.flags.namespace as string | undefined));
      return objects.filter(({type}) => types.includes(type));
    }
    const [{readKinds}, client] = await Promise.all([import('../live.js'), this.client()]);
    return readKinds(client, types, isEverywhere ? undefined : client.connection.namespace);
  }

  private async dump(namespace: string | undefined): Promise<readonly ApiObject[]> {
    const paths = this.flags.filename as string[];
    return (
      await readDump({
        paths,
        namespace,
        isRecursive: this.flags.recursive !== undefined,
        now: 0,
        stdin: Readable.from([]),
      })
    ).objects;
  }

  private async client(): Promise<Client> {
    const {Client, resolveConnection} = await import('../live.js');
    const options = {
      env: process.env,
      userAgent: 'kubectl-capi-scaledown/completion',
      terminal: {canPrompt: false, canPrint: false},
    };
    return new Client(resolveConnection(this.flags, process.env), options);
  }
}
