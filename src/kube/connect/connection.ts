import type {KubeConfig} from '@kubernetes/client-node/dist/config.js';
import {namesOf, remember} from '../../util/collections.js';
import {UsageError, UserError} from '../../util/errors.js';
import {type ConnectionFlags, repeatableFlags} from './connection-flags.js';
import {impersonationHeaders} from './credential.js';
import {type ClusterEntry, clusterIn, configOf, NO_CLUSTER, NO_USER, type UserEntry, userIn} from './entries.js';
import {loadKubeconfig} from './kubeconfig.js';
import {loadPluginPolicy, type PluginPolicy} from './kuberc.js';
import {podDefaults, SERVICE_ACCOUNT} from './surroundings.js';

/** Where to connect and as whom, after the kubeconfig and the flags have had their say. */
export interface Connection {
  /** Its current context has the cluster and the user. */
  readonly config: KubeConfig;
  /** It is a program's own, and gets its credentials as it does for that program's other requests. */
  readonly authenticatesItself?: boolean;
  readonly namespace: string;
  readonly server: URL;
  /** Which credential plugins may run. Undefined if there is no plugin, or no kuberc to say. */
  readonly pluginPolicy: PluginPolicy | undefined;
  /** For people: the context, or the server where that would mislead. */
  readonly description: string;
  /** Repeats the user's choice of cluster and identity in suggested commands. */
  readonly repeatableFlags: readonly string[];
}

export function resolveConnection(
  given: ConnectionFlags,
  env: NodeJS.ProcessEnv,
  serviceAccount: string = SERVICE_ACCOUNT,
): Connection {
  // To kubectl an empty flag is an absent one.
  const flags: ConnectionFlags = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== ''));
  const {config, paths} = loadKubeconfig(flags.kubeconfig, env);
  const contextName = flags.context ?? config.getCurrentContext();
  const context = entry(paths, 'context', config.getContexts(), contextName);
  // A name from a flag must exist. One from a context need not, as flags may fill in for it.
  const baseCluster: ClusterEntry | null =
    entry(paths, 'cluster', config.getClusters(), flags.cluster) ?? config.getCluster(context?.cluster ?? '');
  const baseUser: UserEntry | null =
    entry(paths, 'user', config.getUsers(), flags.user) ?? config.getUser(context?.user ?? '');
  // In a Pod, kubectl takes its account only if nothing else names a server, but its namespace whenever none is named.
  const surroundingPod = podDefaults(env, serviceAccount);
  const pod = baseCluster?.server || flags.server ? undefined : surroundingPod;

  const cluster = overrideCluster(pod?.cluster ?? baseCluster ?? NO_CLUSTER, flags);
  const user = overrideUser(pod?.user ?? baseUser ?? NO_USER, flags);
  if (!cluster.server) {
    const problem = contextName ? `Context "${contextName}" names no cluster with a server` : 'No context is selected';
    throw new UserError(
      `${problem} (read ${paths.join(', ')}).`,
      'Choose the management cluster with --context, --kubeconfig or KUBECONFIG, or read a dump with -f.',
    );
  }
  const server = serverUrl(cluster.server, cluster, user);
  const isRedirected = !contextName || flags.server !== undefined || flags.cluster !== undefined || pod !== undefined;
  return {
    config: configOf(cluster, user),
    namespace: validNamespace(flags.namespace ?? context?.namespace ?? surroundingPod?.namespace ?? 'default'),
    server,
    pluginPolicy: user.exec || flags.kuberc ? loadPluginPolicy(flags.kuberc, env) : undefined,
    description: isRedirected ? `server ${server.host}` : `context ${contextName}`,
    // The context is always named: the current one may have changed by the time a command is pasted.
    repeatableFlags: repeatableFlags({
      ...flags,
      context: contextName,
      server: flags.server && server.href.replace(/\/$/, ''),
    }),
  };
}

/** The connection of a program that has loaded its own KubeConfig. */
export function connectionOf(config: KubeConfig, namespace: string | undefined): Connection {
  const [contextName, cluster] = [config.getCurrentContext(), clusterIn(config)];
  if (!cluster.server)
    throw new UserError(
      'The KubeConfig has no current cluster with a server.',
      'Load it, and choose a context with setCurrentContext.',
    );
  return {
    config,
    authenticatesItself: true,
    namespace: validNamespace(namespace ?? (config.getContextObject(contextName)?.namespace || 'default')),
    server: serverUrl(cluster.server, cluster, userIn(config)),
    pluginPolicy: undefined,
    description: `context ${contextName}`,
    repeatableFlags: repeatableFlags({context: contextName}),
  };
}

function entry<Entry extends {readonly name: string}>(
  paths: readonly string[],
  noun: string,
  entries: readonly Entry[],
  name: string | undefined,
): Entry | undefined {
  const found = entries.find((one) => one.name === name);
  if (name === undefined || found) return found;
  const choices =
    entries.length > 0 ? `It has: ${namesOf(entries).sort().join(', ')}.` : 'Check --kubeconfig and KUBECONFIG.';
  const hint = noun === 'cluster' ? ' To narrow to one Cluster API Cluster, use --capi-cluster.' : '';
  throw new UserError(`There is no ${noun} "${name}" in the kubeconfig (${paths.join(', ')}).`, choices + hint);
}

function overrideCluster(base: ClusterEntry, flags: ConnectionFlags): ClusterEntry {
  const {'certificate-authority': authority, 'insecure-skip-tls-verify': isInsecure = false} = flags;
  const cluster = {
    ...base,
    ...(authority || isInsecure ? {caFile: authority, caData: undefined, skipTLSVerify: isInsecure} : {}),
    server: flags.server ?? base.server,
    disableCompression: flags['disable-compression'] || base.disableCompression,
    tlsServerName: flags['tls-server-name'] ?? (flags.server ? undefined : base.tlsServerName),
  };
  if (cluster.skipTLSVerify && (cluster.caFile ?? cluster.caData)) {
    throw new UserError(
      'A certificate authority and insecure-skip-tls-verify are both set.',
      'Keep one of them; kubectl refuses the pair too.',
    );
  }
  return cluster;
}

function overrideUser(base: UserEntry, flags: ConnectionFlags): UserEntry {
  const {token, 'client-certificate': certificate, 'client-key': key, 'as-group': groups} = flags;
  const user = {
    ...base,
    ...(token ? {token, tokenFile: undefined} : {}),
    ...(certificate ? {certFile: certificate, certData: undefined} : {}),
    ...(key ? {keyFile: key, keyData: undefined} : {}),
    username: flags.username ?? base.username,
    password: flags.password ?? base.password,
    impersonateUser: flags.as ?? base.impersonateUser,
    impersonateExtra: flags['as-user-extra']?.length ? userExtras(flags['as-user-extra']) : base.impersonateExtra,
    impersonateUid: flags['as-uid'] ?? base.impersonateUid,
    impersonateGroups: groups?.length ? groups : base.impersonateGroups,
  };
  if (!user.impersonateUser && Object.keys(impersonationHeaders(user)).length > 0) {
    throw new UsageError('Impersonating a group, a uid or extras needs a user.', 'Add --as.');
  }
  if ((flags.username ?? flags.password) && (user.token ?? user.tokenFile)) {
    throw new UsageError(
      'A token and a user name with a password are both set.',
      'Keep one of them; kubectl refuses the pair too.',
    );
  }
  return user;
}

function userExtras(pairs: readonly string[]): UserEntry['impersonateExtra'] {
  const extras = new Map<string, string[]>();
  for (const pair of pairs) {
    const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) throw new UsageError(`--as-user-extra "${pair}" has no key.`, 'Give it as KEY=VALUE.');
    remember(extras, key, () => []).push(value);
  }
  return Object.fromEntries(extras);
}

function serverUrl(server: string, cluster: ClusterEntry, user: UserEntry): URL {
  const hasTlsSettings = [cluster.caFile, cluster.caData, cluster.skipTLSVerify, user.certFile, user.certData].some(
    Boolean,
  );
  const address = server.includes('://') ? server : `${hasTlsSettings ? 'https' : 'http'}://${server}`;
  if (!URL.canParse(address) || !/^https?:/i.test(address)) {
    throw new UserError(
      'The server address is not an http or https URL.',
      'Correct it in the kubeconfig or in --server.',
    );
  }
  // The address is shown in messages, so a password in it must not come along.
  return Object.assign(new URL(address), {username: '', password: '', search: '', hash: ''});
}

function validNamespace(namespace: string): string {
  if (/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/.test(namespace)) return namespace;
  throw new UsageError(
    `"${namespace}" is not a valid namespace.`,
    'Give one name of lower-case letters, digits and dashes to -n.',
  );
}
