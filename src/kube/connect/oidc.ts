/** kubectl's `oidc` auth provider. client-node's cannot refresh a token. */
import {readFileSync, rmSync, writeFileSync} from 'node:fs';
import * as v from 'valibot';
import {messageOf, UserError} from '../../util/errors.js';
import {type JsonObject, tryJson, valueAt} from '../../util/json.js';
import {section, text} from '../../util/schema.js';
import {readBody, Transport} from '../transport.js';
import {LOG_IN_AGAIN} from './credential.js';
import {NO_CLUSTER} from './entries.js';

const configSchema = section({
  'id-token': text,
  'refresh-token': text,
  'client-id': text,
  'client-secret': text,
  'idp-issuer-url': text,
  'idp-certificate-authority': text,
  'idp-certificate-authority-data': text,
});

export type OidcConfig = v.InferOutput<typeof configSchema>;

const EXPIRY_MARGIN = 10_000;
const PATIENCE = 30_000;

const failure = (problem: string): UserError =>
  new UserError(`The OIDC login has expired and could not be refreshed: ${problem}.`, LOG_IN_AGAIN);

export function oidcConfig(config: JsonObject): OidcConfig {
  const result = v.safeParse(configSchema, config);
  if (result.success) return result.output;
  throw new UserError('The settings of the auth provider "oidc" are not all text.', 'Correct them in the kubeconfig.');
}

/** The same settings, with an ID token that has not expired. */
export async function withFreshToken(config: OidcConfig, env: NodeJS.ProcessEnv): Promise<OidcConfig> {
  if (expiryOf(config['id-token']) - EXPIRY_MARGIN > Date.now()) return config;
  const provider = new Transport(
    {
      ...NO_CLUSTER,
      caFile: config['idp-certificate-authority'],
      caData: config['idp-certificate-authority-data'],
    },
    env,
  );
  try {
    return await refresh(config, provider);
  } catch (error) {
    throw error instanceof UserError ? error : failure(`its provider cannot be reached (${messageOf(error)})`);
  } finally {
    provider.close();
  }
}

function expiryOf(token = ''): number {
  const [, claims = ''] = token.split('.');
  const seconds = valueAt(tryJson(Buffer.from(claims, 'base64url').toString()), 'exp');
  return typeof seconds === 'number' ? seconds * 1000 : 0;
}

async function refresh(config: OidcConfig, provider: Transport): Promise<OidcConfig> {
  const {
    'idp-issuer-url': issuer,
    'client-id': id,
    'client-secret': secret = '',
    'refresh-token': refreshToken,
  } = config;
  if (!issuer || !id || !refreshToken) throw failure('the kubeconfig lacks idp-issuer-url, client-id or refresh-token');
  const metadata = await ask(provider, `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
  const endpoint = metadata.field('token_endpoint');
  if (!endpoint) throw failure(`its provider answered ${metadata.status} and named no token endpoint`);

  // Providers differ in where they want the client's secret. Go tries the header, then the form.
  const grant = {grant_type: 'refresh_token', refresh_token: refreshToken};
  const basic = Buffer.from(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`).toString('base64');
  let answer = await ask(provider, endpoint, grant, {Authorization: `Basic ${basic}`});
  if (answer.status !== 200)
    answer = await ask(provider, endpoint, {...grant, client_id: id, ...(secret ? {client_secret: secret} : {})});

  const idToken = answer.field('id_token');
  if (idToken) return {...config, 'id-token': idToken, 'refresh-token': answer.field('refresh_token') ?? refreshToken};
  // Anything but one of the standard's codes could be an echo of a secret.
  const [code = 'no ID token'] = /^(invalid|unauthorized|unsupported)_[a-z_]+$/.exec(answer.field('error') ?? '') ?? [];
  throw failure(`its provider answered ${answer.status} with ${code}`);
}

interface Answer {
  readonly status: number;
  readonly field: (name: string) => string | undefined;
}

async function ask(
  provider: Transport,
  address: string,
  form?: Record<string, string>,
  headers: Record<string, string> = {},
): Promise<Answer> {
  const response = await provider.open({
    method: form ? 'POST' : 'GET',
    url: new URL(address),
    headers: {
      Accept: 'application/json',
      ...(form ? {'Content-Type': 'application/x-www-form-urlencoded'} : {}),
      ...headers,
    },
    body: form && new URLSearchParams(form).toString(),
    signal: AbortSignal.timeout(PATIENCE),
  });
  const body = tryJson((await readBody(response)).toString());
  return {
    status: response.statusCode ?? 0,
    field: (name) => {
      const value = valueAt(body, name);
      return (typeof value === 'string' && value) || undefined;
    },
  };
}

const KEYS = ['id-token', 'refresh-token'] as const;

/** Such a token needs no quoting, in YAML or in JSON. */
const PLAIN_TOKEN = /^[\w+/-][\w.~+/=|-]+$/;

/**
 * Puts refreshed tokens in the place of the old ones, and leaves every other byte of the kubeconfig alone.
 * A provider may honour a refresh token only once, so without this kubectl would be logged out.
 */
export function saveTokens(file: string, old: OidcConfig, fresh: OidcConfig): void {
  // kubectl's own lock.
  const lock = `${file}.lock`;
  writeFileSync(lock, '', {flag: 'wx'});
  try {
    let content = readFileSync(file, 'latin1');
    for (const key of KEYS) {
      const [before, after = ''] = [old[key], fresh[key]];
      if (before === undefined || before === after) continue;
      const entry = new RegExp(String.raw`(?<=\b${key}["']?\s*:\s*(?:[>|]-\s+)?["']?)[\w.~+/=|-]+`, 'g');
      const edited = content.replace(entry, (token) => (token === before ? after : token));
      if (edited === content || !PLAIN_TOKEN.test(after)) throw new Error(`its ${key} cannot be replaced`);
      content = edited;
    }
    // In place, as kubectl does it: the file may be a link or a mount, and has to keep its owner.
    writeFileSync(file, content, 'latin1');
  } finally {
    rmSync(lock);
  }
}
