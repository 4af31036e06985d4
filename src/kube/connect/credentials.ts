import {readFileSync} from 'node:fs';
import {describeFileError, UserError} from '../../util/errors.js';
import type {Connection} from './connection.js';
import {type Credential, credentialOf, inlineFirst, unreadableFile} from './credential.js';
import {configOf, NO_CLUSTER, type UserEntry, userIn} from './entries.js';
import {type PluginTerminal, runExecPlugin} from './exec-plugin.js';
import {type OidcConfig, oidcConfig, saveTokens, withFreshToken} from './oidc.js';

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
    const {exec, tokenFile, authProvider} = userIn(this.connection.config);
    return Boolean(exec ?? tokenFile ?? authProvider ?? this.connection.authenticatesItself);
  }

  private async obtain(): Promise<Credential> {
    const {config, server, authenticatesItself} = this.connection;
    const user = userIn(config);
    refuseProvider(user.authProvider?.name, authenticatesItself);
    // kubectl never sends credentials over plain HTTP.
    if (server.protocol === 'http:') return {expiresAt: Infinity};
    if (authenticatesItself) return {...(await credentialOf(config)), expiresAt: Date.now() + REREAD_AFTER};

    const {authorization, certificate, key} = await credentialOf(configOf(NO_CLUSTER, staticPartOf(user)));
    if (user.exec && !authorization && !(certificate && key))
      return runExecPlugin(user.exec, this.connection, this.env, this.terminal);
    const provider = authorization ? undefined : user.authProvider;
    return {
      authorization: provider ? await this.providerHeader(provider) : authorization,
      certificate,
      key,
      expiresAt: user.tokenFile || provider ? Date.now() + REREAD_AFTER : Infinity,
    };
  }

  private async providerHeader(provider: NonNullable<UserEntry['authProvider']>): Promise<string> {
    const old = this.oidc ?? oidcConfig(provider.config);
    const fresh = (this.oidc = await withFreshToken(old, this.env));
    const {file} = userIn(this.connection.config);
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
function refuseProvider(name: string | undefined, mayBeCustom = false): void {
  const successor = SUCCESSORS.get(name ?? '');
  if (name === undefined || name === 'oidc' || (mayBeCustom && !successor)) return;
  throw new UserError(
    `The kubeconfig uses the auth provider "${name}", which kubectl ${successor ? 'removed in 1.26' : 'does not have'}.`,
    `Switch that user to ${successor ? `the credential plugin ${successor}` : 'a credential plugin'}.`,
  );
}

/** What takes no program and no provider. client-node ignores `tokenFile`, so its token is read here. */
function staticPartOf({
  name,
  token,
  tokenFile,
  username,
  password = '',
  certData,
  certFile,
  keyData,
  keyFile,
}: UserEntry): UserEntry {
  let bearer = token;
  try {
    if (tokenFile) bearer = readFileSync(tokenFile, 'utf8').trim() || token;
  } catch (error) {
    if (!token) throw unreadableFile('token file', tokenFile ?? '', error);
  }
  return {
    name,
    token: bearer,
    username,
    password,
    certData,
    certFile: inlineFirst(certData, certFile),
    keyData,
    keyFile: inlineFirst(keyData, keyFile),
  };
}
