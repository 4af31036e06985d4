import {describeFileError, UserError} from '../../util/errors.js';
import type {Connection} from './connection.js';
import type {Credential} from './credential.js';
import {type PluginTerminal, runExecPlugin} from './exec-plugin.js';
import type {UserEntry} from './kubeconfig.js';
import {type OidcConfig, oidcConfig, withFreshToken} from './oidc.js';
import {saveTokens} from './oidc.js';
import {pemOf, readSecretFile} from './credential.js';

/** Token files are rotated, and auth providers keep track of their own expiry. */
const REREAD_AFTER = 60_000;

/** Hands out one credential at a time, so that requests side by side run a plugin once. */
export class Credentials {
  private current: Promise<Credential> | undefined;
  private oidc: OidcConfig | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly env: NodeJS.ProcessEnv,
    public terminal: PluginTerminal,
    private readonly onWarning?: (text: string) => void,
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
    const {user, server} = this.connection;
    refuseRemovedProvider(user['auth-provider']?.name);
    // kubectl never sends credentials over plain HTTP.
    if (server.protocol === 'http:') return {expiresAt: Infinity};
    const certificate = pemOf('client certificate', user['client-certificate-data'], user['client-certificate']);
    const key = pemOf('client key', user['client-key-data'], user['client-key']);
    const authorization = staticAuthorization(user);
    if (user.exec && !authorization && !(certificate && key))
      return runExecPlugin(user.exec, this.connection, this.env, this.terminal);
    const provider = authorization ? undefined : user['auth-provider'];
    return {
      authorization: provider ? await this.providerHeader(provider) : authorization,
      certificate,
      key,
      expiresAt: user.tokenFile || provider ? Date.now() + REREAD_AFTER : Infinity,
    };
  }

  private async providerHeader(provider: NonNullable<UserEntry['auth-provider']>): Promise<string> {
    const old = this.oidc ?? oidcConfig(provider.config);
    const fresh = (this.oidc = await withFreshToken(old, this.env));
    const {file} = this.connection.user;
    try {
      if (fresh !== old && file) saveTokens(file, old, fresh);
    } catch (error) {
      if (fresh['refresh-token'] !== old['refresh-token'])
        this.onWarning?.(
          `The new OIDC refresh token could not be saved in ${file ?? ''}: ${describeFileError(error)}. You may have to log in again.`,
        );
    }
    return `Bearer ${fresh['id-token'] ?? ''}`;
  }
}

const SUCCESSORS = new Map([
  ['gcp', 'gke-gcloud-auth-plugin'],
  ['azure', 'kubelogin'],
]);

/** kubectl has had no other provider than oidc since 1.26. Those two ran a command from the kubeconfig in a shell. */
function refuseRemovedProvider(name: string | undefined): void {
  if (name === undefined || name === 'oidc') return;
  const successor = SUCCESSORS.get(name);
  throw new UserError(
    `The kubeconfig uses the auth provider "${name}", which kubectl ${successor ? 'removed in 1.26' : 'does not have'}.`,
    `Switch that user to ${successor ? `the credential plugin ${successor}` : 'a credential plugin'}.`,
  );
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
