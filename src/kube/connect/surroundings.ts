/** What kubectl takes from where it runs: the user's home, or a Pod's service account. */
import {existsSync, readFileSync} from 'node:fs';
import {isIPv6} from 'node:net';
import {homedir} from 'node:os';
import {join} from 'node:path';
import {type ClusterEntry, NO_CLUSTER, NO_USER, type UserEntry} from './entries.js';

/** kubectl's `~/.kube`. Windows has three ideas of a home, and kubectl prefers the one that holds a kubeconfig. */
export function kubeFolder(env: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): string {
  if (platform !== 'win32') return join(env.HOME ?? homedir(), '.kube');
  const {HOME: home, USERPROFILE: profile, HOMEDRIVE: drive, HOMEPATH: path} = env;
  const onDrive = drive && path && drive + path;
  const chosen =
    [home, onDrive, profile].find((folder) => folder && existsSync(join(folder, '.kube', 'config'))) ??
    [home, profile, onDrive].find((folder) => folder && existsSync(folder));
  return join(chosen ?? homedir(), '.kube');
}

export const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

export interface PodDefaults {
  readonly cluster: ClusterEntry;
  readonly user: UserEntry;
  readonly namespace: string | undefined;
}

/** Undefined outside a Pod that has a service account. */
export function podDefaults(env: NodeJS.ProcessEnv, folder: string): PodDefaults | undefined {
  const {KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port} = env;
  const [tokenFile, namespaceFile] = [join(folder, 'token'), join(folder, 'namespace')];
  if (!host || !port || !existsSync(tokenFile)) return undefined;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    cluster: {...NO_CLUSTER, server, caFile: join(folder, 'ca.crt')},
    user: {...NO_USER, tokenFile},
    namespace:
      env.POD_NAMESPACE || (existsSync(namespaceFile) && readFileSync(namespaceFile, 'utf8').trim()) || undefined,
  };
}
