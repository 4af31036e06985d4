/** The two things taken from client-node: TLS and proxy agents, and its auth providers. */
import type {Agent, RequestOptions} from 'node:https';
import {checkServerIdentity} from 'node:tls';
import {KubeConfig} from '@kubernetes/client-node/dist/config.js';
import type {Cluster, User} from '@kubernetes/client-node/dist/config_types.js';
import {UserError} from '../../util/errors.js';
import {pemOf, type Connection} from './connection.js';
import type {Credential} from './exec-plugin.js';
import {proxyFromEnvironment} from './proxy.js';

async function optionsFor(cluster: Omit<Cluster, 'name'>, user: Omit<User, 'name'>): Promise<RequestOptions> {
  const config = new KubeConfig();
  config.loadFromClusterAndUser({...cluster, name: 'cluster'}, {...user, name: 'user'});
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  return options;
}

export function proxyOf({cluster, server}: Connection, env: NodeJS.ProcessEnv): URL | undefined {
  const proxy = cluster['proxy-url'] ?? proxyFromEnvironment(server, env);
  if (proxy === undefined) return undefined;
  if (URL.canParse(proxy) && /^(https?|socks5h?):/.test(proxy)) return new URL(proxy);
  throw new UserError(
    'The proxy is not an http, https or socks5 URL.',
    'Correct proxy-url in the kubeconfig, or HTTPS_PROXY.',
  );
}

export type Channel = RequestOptions & {readonly agent: Agent; readonly allowPartialTrustChain: boolean};

export async function openChannel(
  connection: Connection,
  {certificate, key}: Credential,
  env: NodeJS.ProcessEnv,
  maxSockets: number,
): Promise<Channel> {
  const {cluster, server} = connection;
  const proxy = proxyOf(connection, env);
  const isInsecure = cluster['insecure-skip-tls-verify'];
  const authority = pemOf(
    'certificate authority',
    cluster['certificate-authority-data'],
    cluster['certificate-authority'],
  );
  const options = await optionsFor(
    {
      server: server.href,
      // client-node allows plain HTTP, as to `kubectl proxy`, only with this set.
      skipTLSVerify: isInsecure || server.protocol === 'http:',
      tlsServerName: cluster['tls-server-name'],
      caData: authority?.toString('base64'),
      // Go leaves name resolution to a SOCKS proxy.
      proxyUrl: proxy?.href.replace(/^socks5:/, 'socks5h:'),
    },
    {certData: certificate?.toString('base64'), keyData: key?.toString('base64')},
  );
  const expectedName = cluster['tls-server-name'] ?? server.hostname.replace(/^\[|\]$/g, '');
  return {
    agent: Object.assign(options.agent as Agent, {keepAlive: true, maxSockets}),
    // Explicit, so that NODE_TLS_REJECT_UNAUTHORIZED=0 cannot switch verification off.
    rejectUnauthorized: !isInsecure,
    // Go trusts any certificate that it is given as an authority, an intermediate one too.
    allowPartialTrustChain: true,
    // Through SOCKS, Node would check an IP address's certificate against "localhost".
    ...(proxy?.protocol.startsWith('socks')
      ? {checkServerIdentity: (_, peer) => checkServerIdentity(expectedName, peer)}
      : {}),
  };
}

export async function authProviderHeader(authProvider: {readonly name: string}): Promise<string> {
  const failure = (problem: string): UserError =>
    new UserError(
      `The auth provider "${authProvider.name}" ${problem}.`,
      'Log in again, and check that kubectl get --raw /api works.',
    );
  const {headers} = await optionsFor({server: 'https://unused', skipTLSVerify: false}, {authProvider}).catch(() => {
    // The library's message can hold the provider's reply, tokens included.
    throw failure('could not refresh its token');
  });
  const authorization = (headers as Record<string, unknown> | undefined)?.Authorization;
  if (typeof authorization !== 'string') throw failure('gave no token');
  return authorization;
}
