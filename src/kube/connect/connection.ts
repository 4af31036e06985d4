import {existsSync, readFileSync} from 'node:fs';
import {isIPv6} from 'node:net';
import {join} from 'node:path';
import {describeFileError, UsageError, UserError} from '../../util/errors.js';
import {
  emptyCluster,
  emptyUser,
  loadKubeconfig,
  type ClusterEntry,
  type Kubeconfig,
  type UserEntry,
} from './kubeconfig.js';

/** kubectl's own flags, under their own names. */
export interface ConnectionFlags {
  readonly namespace?: string | undefined;
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
  readonly cluster?: string | undefined;
  readonly user?: string | undefined;
  readonly server?: string | undefined;
  readonly token?: string | undefined;
  readonly as?: string | undefined;
  readonly 'as-group'?: readonly string[] | undefined;
  readonly 'as-uid'?: string | undefined;
  readonly 'certificate-authority'?: string | undefined;
  readonly 'client-certificate'?: string | undefined;
  readonly 'client-key'?: string | undefined;
  readonly 'tls-server-name'?: string | undefined;
  readonly 'insecure-skip-tls-verify'?: boolean | undefined;
}

/** Where to connect and as whom, after the kubeconfig and the flags have had their say. */
export interface Connection {
  readonly contextName: string | undefined;
  readonly namespace: string;
  readonly server: URL;
  readonly cluster: ClusterEntry;
  readonly user: UserEntry;
  /** For people: the context, or the server where that would mislead. */
  readonly description: string;
  /** Repeats the user's choice of cluster and identity in suggested commands. */
  readonly repeatableFlags: readonly string[];
}

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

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
  const pod = baseCluster?.server || flags.server ? undefined : podDefaults(env, serviceAccount);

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
    namespace: validNamespace(flags.namespace ?? context?.namespace ?? pod?.namespace ?? 'default'),
    server,
    cluster,
    user,
    description: isRedirected ? `server ${server.host}` : `context ${contextName}`,
    // The context is always named: the current one may have changed by the time a command is pasted.
    repeatableFlags: repeatable({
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

/** Like kubectl, use the Pod's service account only when nothing else names a server. */
function podDefaults(
  env: NodeJS.ProcessEnv,
  folder: string,
): {cluster: ClusterEntry; user: UserEntry; namespace: string | undefined} | undefined {
  const {KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port} = env;
  const [tokenFile, namespaceFile] = [join(folder, 'token'), join(folder, 'namespace')];
  if (!host || !port || !existsSync(tokenFile)) return undefined;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    cluster: {...emptyCluster(), server, 'certificate-authority': join(folder, 'ca.crt')},
    user: {...emptyUser(), tokenFile},
    namespace:
      env.POD_NAMESPACE || (existsSync(namespaceFile) ? readFileSync(namespaceFile, 'utf8').trim() : undefined),
  };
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
    as: flags.as ?? base.as,
    'as-uid': flags['as-uid'] ?? base['as-uid'],
    'as-groups': groups?.length ? [...groups] : base['as-groups'],
  };
  if (!user.as && (user['as-uid'] || user['as-groups'].length > 0)) {
    throw new UsageError('Impersonating a group or a uid needs a user.', 'Add --as.');
  }
  return user;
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

const REPEATABLE: readonly (keyof ConnectionFlags)[] = [
  'kubeconfig',
  'context',
  'cluster',
  'user',
  'server',
  'as',
  'as-group',
  'as-uid',
  'certificate-authority',
  'client-certificate',
  'client-key',
  'tls-server-name',
  'insecure-skip-tls-verify',
];

function repeatable(flags: ConnectionFlags): string[] {
  return REPEATABLE.flatMap((name) =>
    [flags[name] ?? []]
      .flat()
      .flatMap((value) => (typeof value === 'string' ? [`--${name}=${value}`] : value ? [`--${name}`] : [])),
  );
}

/** A certificate or key, given inline as base64 or as a file. */
export function pemOf(what: string, base64: string | undefined, path: string | undefined): Buffer | undefined {
  if (base64) return Buffer.from(base64, 'base64');
  return path === undefined ? undefined : readSecretFile(what, path);
}

export function readSecretFile(what: string, path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new UserError(
      `Cannot read the ${what} ${path}: ${describeFileError(error)}.`,
      'Correct the path in the kubeconfig or the flag.',
    );
  }
}
