import {readFileSync} from 'node:fs';
import {describeFileError, UserError} from '../../util/errors.js';
import type {ClusterEntry} from './kubeconfig.js';
export interface Credential {
  readonly authorization?: string | undefined;
  readonly certificate?: Buffer | undefined;
  readonly key?: Buffer | undefined;
  readonly expiresAt: number;
}

export const LOG_IN_AGAIN = 'Log in again, and check that kubectl get --raw /api works.';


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

export function authorityOf(cluster: ClusterEntry): Buffer | undefined {
  return pemOf('certificate authority', cluster['certificate-authority-data'], cluster['certificate-authority']);
}
