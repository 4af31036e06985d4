export interface Credential {
  readonly authorization?: string | undefined;
  readonly certificate?: Buffer | undefined;
  readonly key?: Buffer | undefined;
  readonly expiresAt: number;
}

export const LOG_IN_AGAIN = 'Log in again, and check that kubectl get --raw /api works.';
