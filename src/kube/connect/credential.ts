/** What client-node reads from a kubeconfig's entries as kubectl does: certificates, keys, tokens and passwords. */
import type {RequestOptions} from 'node:https';
import type {KubeConfig} from '@kubernetes/client-node/dist/config.js';
import {codeOf, describeFileError, UserError} from '../../util/errors.js';
import {textAt, valueAt} from '../../util/json.js';
import {type ClusterEntry, clusterIn, configOf, NO_CLUSTER, NO_USER, type UserEntry, userIn} from './entries.js';

export interface Credential {
  readonly authorization?: string | undefined;
  readonly certificate?: Buffer | undefined;
  readonly key?: Buffer | undefined;
  readonly expiresAt: number;
}

export const LOG_IN_AGAIN = 'Log in again, and check that kubectl get --raw /api works.';

export function unreadableFile(what: string, path: string, error: unknown): UserError {
  return new UserError(
    `Cannot read the ${what} ${path}: ${describeFileError(error)}.`,
    'Correct the path in the kubeconfig or the flag.',
  );
}

/** It runs whichever authenticator the config's user has. */
export async function requestOptionsOf(config: KubeConfig): Promise<RequestOptions> {
  const options: RequestOptions = {};
  try {
    await config.applyToHTTPSOptions(options);
    return options;
  } catch (error) {
    const {certFile, keyFile} = userIn(config);
    const files = {
      'certificate authority': clusterIn(config).caFile,
      'client certificate': certFile,
      'client key': keyFile,
    };
    const unread = Object.entries(files).find(
      ([, path]) => path && path === (valueAt(error, 'path') ?? path) && codeOf(error),
    );
    // The library's own message can hold a provider's reply, tokens included.
    throw unread
      ? unreadableFile(unread[0], unread[1] ?? '', error)
      : new UserError('The kubeconfig gave no credential.', LOG_IN_AGAIN);
  }
}

export async function credentialOf(config: KubeConfig): Promise<Omit<Credential, 'expiresAt'>> {
  const {headers, auth, cert, key} = await requestOptionsOf(config);
  const bearer = textAt(headers, 'Authorization');
  return {
    authorization: bearer ?? (auth ? `Basic ${Buffer.from(auth).toString('base64')}` : undefined),
    certificate: cert as Buffer | undefined,
    key: key as Buffer | undefined,
  };
}

/** client-node would take the file where there is inline data too. */
export function inlineFirst(data: string | undefined, file: string | undefined): string | undefined {
  return data ? undefined : file;
}

export async function authorityOf({caData, caFile}: ClusterEntry): Promise<Buffer | undefined> {
  const {ca} = await requestOptionsOf(configOf({...NO_CLUSTER, caData, caFile: inlineFirst(caData, caFile)}, NO_USER));
  return ca as Buffer | undefined;
}

/** client-node would send the user alone. */
export function impersonationHeaders(user: UserEntry): Record<string, string[]> {
  const extras = Object.entries(user.impersonateExtra ?? {}).map(
    ([key, values]) => [`Extra-${encodeURIComponent(key)}`, values] as const,
  );
  const all = [
    ['User', [user.impersonateUser ?? []].flat()],
    ['Uid', [user.impersonateUid ?? []].flat()],
    ['Group', user.impersonateGroups ?? []],
    ...extras,
  ] as const;
  // Node writes headers as Latin-1, and the server reads UTF-8.
  const asBytes = (value: string): string => Buffer.from(value).toString('latin1');
  return Object.fromEntries(
    all.filter(([, values]) => values.length > 0).map(([name, values]) => [`Impersonate-${name}`, values.map(asBytes)]),
  );
}
