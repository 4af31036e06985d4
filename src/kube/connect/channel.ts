/** The connections to one server: directly or through a proxy, with the kubeconfig's TLS settings. */
import type {Agent, AgentOptions, RequestOptions} from 'node:https';
import {isIP} from 'node:net';
import {checkServerIdentity, type ConnectionOptions} from 'node:tls';
import {HttpsProxyAgent} from 'https-proxy-agent';
import {authorityOf, type Credential, requestOptionsOf} from './credential.js';
import {type ClusterEntry, configOf, NO_CLUSTER, NO_USER} from './entries.js';
import {hostOf} from './proxy.js';

export type Channel = RequestOptions & {readonly agent: Agent};

export interface ChannelRequest {
  readonly server: URL;
  readonly proxy: URL | undefined;
  readonly cluster: ClusterEntry;
  readonly credential: Pick<Credential, 'certificate' | 'key'>;
  readonly maxSockets: number;
  /** Ends a tunnel that is still being set up, which its agent does not know of yet. */
  readonly closing: AbortSignal;
}

export async function openChannel(request: ChannelRequest): Promise<Channel> {
  const {server, proxy, maxSockets, closing} = request;
  const ca = await authorityOf(request.cluster);
  const tls = tlsOptions(request, ca, server, proxy !== undefined);
  const agent = proxy?.protocol.startsWith('http')
    ? // Go meets an HTTPS proxy with the same settings as the server behind it.
      new HttpsProxyAgent(proxy, {...tlsOptions(request, ca, proxy, false), signal: closing})
    : await agentFor(server, proxy, tls);
  return {...tls, agent: Object.assign(agent, {keepAlive: true, maxSockets})};
}

type TlsOptions = Pick<
  ConnectionOptions,
  'ca' | 'cert' | 'key' | 'rejectUnauthorized' | 'servername' | 'checkServerIdentity'
> & {
  readonly allowPartialTrustChain: boolean;
};

function tlsOptions(
  {cluster, credential}: ChannelRequest,
  ca: Buffer | undefined,
  peer: URL,
  isTunnelled: boolean,
): TlsOptions {
  const name = cluster.tlsServerName ?? hostOf(peer);
  // An address is never sent as a name, so the runtime would check the socket's. Bun reuses no connection that has a check of ours.
  const needsOwnCheck = isIP(name) !== 0 && (isTunnelled || name !== hostOf(peer));
  return {
    ca,
    cert: credential.certificate,
    key: credential.key,
    // Explicit, so that NODE_TLS_REJECT_UNAUTHORIZED=0 cannot switch verification off.
    rejectUnauthorized: !cluster.skipTLSVerify,
    // Go trusts any certificate that it is given as an authority, an intermediate one too.
    allowPartialTrustChain: true,
    servername: isIP(name) ? '' : name,
    ...(needsOwnCheck ? {checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate)} : {}),
  };
}

/** client-node's direct or SOCKS agent. */

async function agentFor(server: URL, socksProxy: URL | undefined, tls: AgentOptions): Promise<Agent> {
  const {agent} = await requestOptionsOf(
    configOf(
      {
        ...NO_CLUSTER,
        server: server.href,
        // client-node allows plain HTTP, as to `kubectl proxy`, only with this set.
        skipTLSVerify: server.protocol === 'http:',
        // Go leaves name resolution to a SOCKS proxy.
        proxyUrl: socksProxy?.href.replace(/^socks5:/, 'socks5h:'),
      },
      NO_USER,
    ),
  );
  // The library would look an IPv6 address up with its brackets.
  if (socksProxy) Object.assign((agent as Agent & {proxy: object}).proxy, {host: hostOf(socksProxy)});
  // An agent's options win over a request's, even those that the library left undefined.
  Object.assign((agent as Agent).options, tls);
  return agent as Agent;
}
