/** The cluster and the user of a KubeConfig. */
import {KubeConfig} from '@kubernetes/client-node/dist/config.js';
import type {Cluster, User} from '@kubernetes/client-node/dist/config_types.js';
import type {JsonObject} from '../../util/json.js';

export interface ExecEntry {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly env: readonly {readonly name: string; readonly value: string}[];
  readonly installHint?: string | undefined;
  readonly provideClusterInfo?: boolean;
  readonly interactiveMode?: string | undefined;
}

/** client-node's entries, with the fields that kubectl reads and it does not. */
export interface ClusterEntry extends Cluster {
  readonly disableCompression?: boolean;
  /** What a credential plugin is told about this cluster. */
  readonly execConfig?: unknown;
}

export interface UserEntry extends User {
  readonly exec?: ExecEntry;
  readonly authProvider?: {readonly name: string; readonly config: JsonObject};
  readonly tokenFile?: string;
  readonly impersonateUid?: string;
  readonly impersonateGroups?: readonly string[];
  readonly impersonateExtra?: Readonly<Record<string, readonly string[]>>;
  /** The kubeconfig that defines it. */
  readonly file?: string;
}

export const NO_CLUSTER: ClusterEntry = {name: 'cluster', server: '', skipTLSVerify: false};
export const NO_USER: UserEntry = {name: 'user'};

/** One cluster and one user, as the current context. */
export function configOf(cluster: ClusterEntry, user: UserEntry): KubeConfig {
  const config = new KubeConfig();
  config.loadFromClusterAndUser(cluster, user);
  return config;
}

export function clusterIn(config: KubeConfig): ClusterEntry {
  return config.getCurrentCluster() ?? NO_CLUSTER;
}

export function userIn(config: KubeConfig): UserEntry {
  return config.getCurrentUser() ?? NO_USER;
}
