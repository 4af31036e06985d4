import {remember} from '../../util/collections.js';
import {UsageError, UserError} from '../../util/errors.js';
import {type ConnectionFlags, repeatableFlags} from './connection-flags.js';
import {
  type ClusterEntry,
  emptyCluster,
  emptyUser,
  type Kubeconfig,
  loadKubeconfig,
  type UserEntry,
} from './kubeconfig.js';
import {loadPluginPolicy, type PluginPolicy} from './kuberc.js';
import {podDefaults, SERVICE_ACCOUNT} from './surroundings.js';

/** Where to connect and as whom, after the kubeconfig and the flags have had their say. */
export interface Connection {
  readonly contextName: string | undefined;
  readonly namespace: string;
  readonly server: URL;
  readonly cluster: ClusterEntry;
  readonly user: UserEntry;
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
  const config = loadKubeconfig(flags.kubeconfig, env);
  const contextName = flags.context ?? config.currentContext;
  const context = entry(config, 'context', config.contexts, contextName);
  // A name from a flag must exist. One from a context need not, as flags may fill in for it.
  const baseCluster =
    entry(config, 'cluster', config.clusters, flags.cluster) ?? config.clusters.get(context?.cluster ?? '');
  const baseUser = entry(config, 'user', config.users, flags.user) ?? config.users.get(context?.user ?? '');
  // In a Pod, kubectl takes its account only if nothing else names a server, but its namespace whenever none is named.
  const surroundingPod = podDefaults(env, serviceAccount);
  const pod = baseCluster?.server || flags.server ? undefined : surroundingPod;

  const cluster = overrideCluster(pod?.cluster ?? baseCluster ?? emptyCluster(), flags);
  const user = overrideUser(pod?.user ?? baseUser ?? emptyUser(), flags);
  if (!cluster.server) {
    const problem = contextName ? `Context "${contextName}" names no cluster with a server` : 'No context is selected';
    throw new UserError(
      `${problem} (read ${config.paths.join(', ')}).`,
      'Choose the management cluster with --context, --kubeconfig or KUBECONFIG, or read a dump with -f.',
    );
  }
  const server = serverUrl(cluster.server, cluster, user);
  const isRedirected = !contextName || flags.server !== undefined || flags.cluster !== undefined || pod !== undefined;
  return {
    contextName,
    namespace: validNamespace(flags.namespace ?? context?.namespace ?? surroundingPod?.namespace ?? 'default'),
    server,
    cluster,
    user,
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

function entry<Entry>(
  config: Kubeconfig,
  noun: string,
  entries: ReadonlyMap<string, Entry>,
  name: string | undefined,
): Entry | undefined {
  if (name === undefined || entries.has(name)) return name === undefined ? undefined : entries.get(name);
  const choices =
    entries.size > 0 ? `It has: ${[...entries.keys()].sort().join(', ')}.` : 'Check --kubeconfig and KUBECONFIG.';
  const hint = noun === 'cluster' ? ' To narrow to one Cluster API Cluster, use --capi-cluster.' : '';
  throw new UserError(`There is no ${noun} "${name}" in the kubeconfig (${config.paths.join(', ')}).`, choices + hint);
}

function overrideCluster(base: ClusterEntry, flags: ConnectionFlags): ClusterEntry {
  const {'certificate-authority': authority, 'insecure-skip-tls-verify': isInsecure = false} = flags;
  const trust = {
    'certificate-authority': authority,
    'certificate-authority-data': undefined,
    'insecure-skip-tls-verify': isInsecure,
  };
  const cluster = {
    ...base,
    ...(authority || isInsecure ? trust : {}),
    server: flags.server ?? base.server,
    'disable-compression': flags['disable-compression'] || base['disable-compression'],
    'tls-server-name': flags['tls-server-name'] ?? (flags.server ? undefined : base['tls-server-name']),
  };
  if (
    cluster['insecure-skip-tls-verify'] &&
    (cluster['certificate-authority'] ?? cluster['certificate-authority-data'])
  ) {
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
    ...(certificate ? {'client-certificate': certificate, 'client-certificate-data': undefined} : {}),
    ...(key ? {'client-key': key, 'client-key-data': undefined} : {}),
    username: flags.username ?? base.username,
    password: flags.password ?? base.password,
    as: flags.as ?? base.as,
    'as-user-extra': flags['as-user-extra']?.length ? userExtras(flags['as-user-extra']) : base['as-user-extra'],
    'as-uid': flags['as-uid'] ?? base['as-uid'],
    'as-groups': groups?.length ? [...groups] : base['as-groups'],
  };
  if (!user.as && (user['as-uid'] || user['as-groups'].length > 0 || Object.keys(user['as-user-extra']).length > 0)) {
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

function userExtras(pairs: readonly string[]): UserEntry['as-user-extra'] {
  const extras = new Map<string, string[]>();
  for (const pair of pairs) {
    const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (key === undefined) throw new UsageError(`--as-user-extra "${pair}" has no key.`, 'Give it as KEY=VALUE.');
    remember(extras, key, () => []).push(value);
  }
  return Object.fromEntries(extras);
}

function serverUrl(server: string, cluster: ClusterEntry, user: UserEntry): URL {
  const hasTlsSettings = [
    cluster['certificate-authority'],
    cluster['certificate-authority-data'],
    cluster['insecure-skip-tls-verify'],
    user['client-certificate'],
    user['client-certificate-data'],
  ].some(Boolean);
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
