import {BlockList, isIP} from 'node:net';
import {UserError} from '../../util/errors.js';
import type {ClusterEntry} from './entries.js';

/** Without the brackets of an IPv6 address. */
export function hostOf({hostname}: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}

export function proxyFor(server: URL, cluster: ClusterEntry, env: NodeJS.ProcessEnv): URL | undefined {
  const proxy = cluster.proxyUrl ?? proxyFromEnvironment(server, env);
  if (proxy === undefined) return undefined;
  if (URL.canParse(proxy) && /^(https?|socks5h?):/.test(proxy)) return new URL(proxy);
  throw new UserError(
    'The proxy is not an http, https or socks5 URL.',
    'Correct proxy-url in the kubeconfig, or HTTPS_PROXY.',
  );
}

/** The proxy that Go, and so kubectl, takes from the environment. npm's libraries for this lack CIDR ranges. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const isTls = server.protocol === 'https:';
  const proxy = variable(isTls ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const host = hostOf(server);
  const port = server.port || (isTls ? '443' : '80');
  const exclusions = ['127.0.0.0/8', '::1', ...variable('NO_PROXY').toLowerCase().split(',')];
  if (!proxy || host === 'localhost' || exclusions.some((rule) => excludes(rule.trim(), host, port))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function excludes(rule: string, host: string, port: string): boolean {
  if (rule === '*') return true;
  const [, bracketed, plain, rulePort = port] = /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(rule) ?? [];
  const pattern = bracketed ?? plain ?? rule;
  if (pattern === '' || rulePort !== port) return false;
  if (isIP(host)) return isInRange(host, pattern);
  // `example.com` covers itself and its subdomains, `.example.com` the subdomains only.
  const domain = pattern.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function isInRange(address: string, range: string): boolean {
  const [network = '', prefix] = range.split('/');
  const [family, width] = isIP(address) === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const length = prefix === undefined ? width : Number(/^\d+$/.exec(prefix)?.[0]);
  if (isIP(network) !== isIP(address) || !(length <= width)) return false;
  const subnet = new BlockList();
  subnet.addSubnet(network, length, family);
  return subnet.check(address, family);
}
