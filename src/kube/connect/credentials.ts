import {authProviderHeader} from './client-node.js';
import {pemOf, readSecretFile, type Connection} from './connection.js';
import {runExecPlugin, type Credential, type PluginTerminal} from './exec-plugin.js';
import type {UserEntry} from './kubeconfig.js';

/** Token files are rotated, and auth providers keep track of their own expiry. */
const REREAD_AFTER = 60_000;

/** Hands out one credential at a time, so that requests side by side run a plugin once. */
export class Credentials {
  private current: Promise<Credential> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly env: NodeJS.ProcessEnv,
    public terminal: PluginTerminal,
  ) {}

  async get(): Promise<Credential> {
    const known = this.current;
    if (known) {
      const credential = await known;
      if (credential.expiresAt > Date.now()) return credential;
    }
    if (this.current === known) this.current = undefined;
    this.current ??= this.obtain().catch((error: unknown) => {
      this.current = undefined;
      throw error;
    });
    return this.current;
  }

  /** After a 401. True if asking again could give another credential. */
  async reject(credential: Credential): Promise<boolean> {
    const known = this.current;
    if ((await known) === credential && this.current === known) this.current = undefined;
    const {exec, tokenFile, 'auth-provider': provider} = this.connection.user;
    return Boolean(exec ?? tokenFile ?? provider);
  }

  private async obtain(): Promise<Credential> {
    const {user, cluster, server} = this.connection;
    // kubectl never sends credentials over plain HTTP.
    if (server.protocol === 'http:') return {expiresAt: Infinity};
    const certificate = pemOf('client certificate', user['client-certificate-data'], user['client-certificate']);
    const key = pemOf('client key', user['client-key-data'], user['client-key']);
    const authorization = staticAuthorization(user);
    if (user.exec && !authorization && !(certificate && key))
      return runExecPlugin(user.exec, cluster, this.env, this.terminal);
    const provider = authorization ? undefined : user['auth-provider'];
    return {
      authorization: provider ? await authProviderHeader(provider) : authorization,
      certificate,
      key,
      expiresAt: user.tokenFile || provider ? Date.now() + REREAD_AFTER : Infinity,
    };
  }
}

function staticAuthorization({token, tokenFile, username, password = ''}: UserEntry): string | undefined {
  let bearer = token;
  try {
    if (tokenFile) bearer = readSecretFile('token file', tokenFile).toString().trim() || token;
  } catch (error) {
    if (!token) throw error;
  }
  if (bearer) return `Bearer ${bearer}`;
  return username && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

export function impersonationHeaders(user: UserEntry): Record<string, string[]> {
  const extras = Object.entries(user['as-user-extra']).map(
    ([key, values]) => [`Extra-${encodeURIComponent(key)}`, values] as const,
  );
  const all = [
    ['User', [user.as ?? []].flat()],
    ['Uid', [user['as-uid'] ?? []].flat()],
    ['Group', user['as-groups']],
    ...extras,
  ] as const;
  // Node writes headers as Latin-1, and the server reads UTF-8.
  const asBytes = (value: string): string => Buffer.from(value).toString('latin1');
  return Object.fromEntries(
    all.filter(([, values]) => values.length > 0).map(([name, values]) => [`Impersonate-${name}`, values.map(asBytes)]),
  );
}
