import {codeOf, messageOf, UserError} from '../util/errors.js';
import type {Connection} from './connect/connection.js';

/** The server answered, and not with success. */
export class ApiError extends UserError {
  constructor(
    readonly status: number,
    readonly serverMessage: string,
    readonly retryAfterSeconds: number | undefined,
    {description, server}: Connection,
    /** The answer bears the API server's own signs, which a gateway's error page does not. */
    readonly isFromApiServer = false,
    /** The fields that it objects to. */
    readonly fields: readonly string[] = [],
  ) {
    const answer = `The API server at ${server.host} answered ${status}${serverMessage ? `: ${serverMessage}` : ''}.`;
    if (status === 401) {
      super(
        `The API server rejected the credentials of ${description}: the login has expired or is not valid there.`,
        'Log in again, then repeat the command.',
      );
    } else if (status === 403) {
      super(
        answer,
        serverMessage.includes('system:anonymous')
          ? 'No credentials reached it: log in, or check the user in the kubeconfig.'
          : 'Ask for that permission, or use another context.',
      );
    } else {
      super(
        answer,
        status === 429 || status >= 500
          ? 'Try again shortly, and check the health of the management cluster.'
          : 'Check that the context points at the management cluster.',
      );
    }
  }
}

export function hasStatus(error: unknown, ...statuses: readonly number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** No answer came, so a write may or may not have landed. */
export class NetworkError extends UserError {
  readonly isDroppedConnection: boolean;
  readonly detail: string;

  constructor(cause: unknown, {server, description}: Connection, proxy: URL | undefined) {
    const code = codeOf(cause) ?? '';
    const route = `${server.host} (${description}${proxy ? `, through the proxy ${proxy.host}` : ''})`;
    const detail = NETWORK_WORDS[code] ?? (messageOf(cause).trim() || code);
    if (/CERT|SIGNATURE|ISSUER|ERR_TLS|ERR_O?SSL|EPROTO/.test(code)) {
      super(
        `No trusted TLS connection to ${route}: ${detail}.`,
        'Check the certificate authority, the client certificate and tls-server-name in the kubeconfig.',
      );
    } else {
      super(
        `Cannot reach the API server at ${route}: ${detail}.`,
        'Check the network or VPN, --request-timeout, and that this context is the management cluster.',
      );
    }
    this.detail = detail;
    this.isDroppedConnection = code === 'ECONNRESET' || code === 'EPIPE';
  }
}

const NETWORK_WORDS: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'connection refused',
  ECONNRESET: 'the connection was dropped',
  ENOTFOUND: 'no such host',
  EAI_AGAIN: 'the host name could not be resolved',
};

/** Asking again may well succeed. */
export function isTransient(error: unknown): boolean {
  return (
    error instanceof NetworkError || hasStatus(error, 408, 429) || (error instanceof ApiError && error.status >= 500)
  );
}
