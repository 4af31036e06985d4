import {existsSync, readFileSync} from 'node:fs';
import {isIPv6} from 'node:net';
import {join} from 'node:path';
import {emptyCluster, emptyUser, type ClusterEntry, type UserEntry} from './kubeconfig.js';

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
    cluster: {...emptyCluster(), server, 'certificate-authority': join(folder, 'ca.crt')},
    user: {...emptyUser(), tokenFile},
    namespace:
      env.POD_NAMESPACE || (existsSync(namespaceFile) && readFileSync(namespaceFile, 'utf8').trim()) || undefined,
  };
}
