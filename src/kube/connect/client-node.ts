/** client-node's direct and SOCKS agents. */

import type {Agent, AgentOptions, RequestOptions} from 'node:https';
import {KubeConfig} from '@kubernetes/client-node/dist/config.js';
import type {Cluster, User} from '@kubernetes/client-node/dist/config_types.js';
import {hostOf} from './proxy.js';

async function optionsFor(cluster: Omit<Cluster, 'name'>, user: Omit<User, 'name'>): Promise<RequestOptions> {
  const config = new KubeConfig();
  config.loadFromClusterAndUser({...cluster, name: 'cluster'}, {...user, name: 'user'});
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  return options;
}

export async function agentFor(server: URL, socksProxy: URL | undefined, tls: AgentOptions): Promise<Agent> {
  const {agent} = await optionsFor(
    {
      server: server.href,
      // client-node allows plain HTTP, as to `kubectl proxy`, only with this set.
      skipTLSVerify: server.protocol === 'http:',
      // Go leaves name resolution to a SOCKS proxy.
      proxyUrl: socksProxy?.href.replace(/^socks5:/, 'socks5h:'),
    },
    {},
  );
  // The library would look an IPv6 address up with its brackets.
  if (socksProxy) Object.assign((agent as Agent & {proxy: object}).proxy, {host: hostOf(socksProxy)});
  // An agent's options win over a request's, even those that the library left undefined.
  Object.assign((agent as Agent).options, tls);
  return agent as Agent;
}
