import type {IncomingMessage} from 'node:http';
import {setTimeout as sleep} from 'node:timers/promises';
import pRetry from 'p-retry';
import {UserError} from '../util/errors.js';
import {textAt, tryJson, valueAt} from '../util/json.js';
import {ApiError, hasStatus, NetworkError} from './api-errors.js';
import type {Connection} from './connect/connection.js';
import {type Credential, impersonationHeaders} from './connect/credential.js';
import {Credentials} from './connect/credentials.js';
import {clusterIn, userIn} from './connect/entries.js';
import type {PluginTerminal} from './connect/exec-plugin.js';
import {readBody, Transport} from './transport.js';

export interface ApiRequest {
  readonly method?: 'GET' | 'PATCH' | 'POST' | 'DELETE';
  /** Its segments must already be encoded. */
  readonly path: string;
  readonly query?: Readonly<Record<string, string | undefined>>;
  readonly accept?: string;
  readonly body?: {readonly type: string; readonly value: unknown};
  readonly signal?: AbortSignal | undefined;
  /** In milliseconds. A shorter --request-timeout wins. */
  readonly deadline?: number;
  /** The body may hold a secret, which a warning could quote. */
  readonly ignoresWarnings?: boolean;
}

export interface ClientOptions {
  readonly env: NodeJS.ProcessEnv;
  readonly userAgent: string;
  readonly terminal: PluginTerminal;
  /** In milliseconds, for each request. 0 means no limit. */
  readonly requestTimeout?: number | undefined;
  readonly onWarning?: (text: string) => void;
  readonly onSend?: () => void;
  readonly onResponse?: (line: string) => void;
}

/** kubectl's limit for connecting, and a little over the server's own limit for a request. */
const PATIENCE = {untilFirstAnswer: 30_000, afterwards: 75_000};
const MAX_RETRIES = 10;
const MAX_RETRY_AFTER_SECONDS = 30;

export class Client {
  /** The server's clock minus ours. Ages are measured on the server's, which stamped the objects. */
  clockOffset: number | undefined;
  readonly credentials: Credentials;
  readonly warnings = new Set<string>();
  private readonly transport: Transport;

  constructor(
    readonly connection: Connection,
    private readonly options: ClientOptions,
  ) {
    this.credentials = new Credentials(connection, options.env, options.terminal, options.onWarning);
    this.transport = new Transport(clusterIn(connection.config), options.env);
  }

  async send(request: ApiRequest): Promise<unknown> {
    return this.parse((await this.fetch(request)).toString());
  }

  /** The body of the answer. It waits and repeats while the server asks for that. */
  async fetch(request: ApiRequest): Promise<Buffer> {
    return pRetry(() => this.exchange(request, readBody), {
      retries: isRepeatable(request) ? MAX_RETRIES : 0,
      minTimeout: 0,
      shouldRetry: async ({error, attemptNumber}) => {
        if (error instanceof NetworkError) return error.isDroppedConnection && attemptNumber < 3;
        const isBusy =
          hasStatus(error, 429) ||
          (error instanceof ApiError && error.status >= 500 && error.retryAfterSeconds !== undefined);
        if (!isBusy) return false;
        const seconds = Math.min(error.retryAfterSeconds ?? 1, MAX_RETRY_AFTER_SECONDS);
        await sleep(seconds * 1000, undefined, {signal: request.signal ?? this.transport.closing}).catch(
          () => undefined,
        );
        return !request.signal?.aborted && !this.transport.closing.aborted;
      },
    });
  }

  close(): void {
    this.transport.close();
  }

  /** One request, and a second with a fresh credential after a 401. `consume` gets the body of a success. */
  async exchange<Result>(
    request: ApiRequest,
    consume: (response: IncomingMessage) => Promise<Result>,
    isStream = false,
  ): Promise<Result> {
    const credential = await this.credentials.get();
    try {
      return await this.attempt(request, credential, consume, isStream);
    } catch (error) {
      if (!hasStatus(error, 401) || !(await this.credentials.reject(credential)) || !isRepeatable(request)) throw error;
      return this.attempt(request, await this.credentials.get(), consume, isStream);
    }
  }

  private async attempt<Result>(
    request: ApiRequest,
    credential: Credential,
    consume: (response: IncomingMessage) => Promise<Result>,
    isStream: boolean,
  ): Promise<Result> {
    const {connection, options} = this;
    const {method = 'GET', body} = request;
    const url = this.urlOf(request);

    const headers = {
      Accept: request.accept ?? 'application/json',
      'User-Agent': options.userAgent,
      ...(isStream || clusterIn(connection.config).disableCompression ? {} : {'Accept-Encoding': 'gzip'}),
      ...(credential.authorization ? {Authorization: credential.authorization} : {}),
      // Node would send the body of a DELETE without a length.
      ...(body ? {'Content-Type': body.type, 'Content-Length': Buffer.byteLength(JSON.stringify(body.value))} : {}),
      ...impersonationHeaders(userIn(connection.config)),
    };
    const patience =
      options.requestTimeout ?? (this.clockOffset === undefined ? PATIENCE.untilFirstAnswer : PATIENCE.afterwards);
    const limit = Math.min(patience || Infinity, request.deadline ?? Infinity);
    const [started, timeout] = [Date.now(), new AbortController()];
    const timer =
      limit === Infinity
        ? undefined
        : setTimeout(() => timeout.abort(new Error(`timed out after ${limit / 1000}s`)), limit).unref();
    const signal = AbortSignal.any([timeout.signal, ...(request.signal ? [request.signal] : [])]);
    try {
      options.onSend?.();
      const response = await this.transport.open({
        method,
        url,
        headers,
        body: body && JSON.stringify(body.value),
        credential,
        isStream,
        signal,
      });
      const {statusCode: status = 0} = response;
      if (isStream && status === 200) clearTimeout(timer);
      options.onResponse?.(`${method} ${url.href} ${status} in ${Date.now() - started} ms`);
      this.noteHeaders(response, request);
      return await (status >= 200 && status < 300 ? consume(response) : this.refusal(response, credential));
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new NetworkError(timeout.signal.reason ?? error, connection, this.transport.proxyTo(url));
    } finally {
      clearTimeout(timer);
    }
  }

  private urlOf({path, query = {}}: ApiRequest): URL {
    const url = new URL(this.connection.server);
    // Rancher and other gateways serve a cluster under a path.
    url.pathname = url.pathname.replace(/\/$/, '') + path;
    for (const [key, value] of Object.entries(query)) if (value) url.searchParams.set(key, value);
    return url;
  }

  private noteHeaders({headers}: IncomingMessage, {ignoresWarnings}: ApiRequest): void {
    // The header has whole seconds, so it only corrects a clock that is clearly off.
    const offset = Date.parse(headers.date ?? '') + 500 - Date.now();
    this.clockOffset ??= Math.abs(offset) > 1500 ? offset : 0;
    if (ignoresWarnings) return;
    // Headers are read as Latin-1, and the server writes UTF-8.
    const warnings = Buffer.from(headers.warning ?? '', 'latin1').toString();
    for (const [, quoted = ''] of warnings.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)) {
      if (!this.warnings.has(quoted)) this.options.onWarning?.(quoted.replaceAll(/\\(.)/g, '$1'));
      this.warnings.add(quoted);
    }
  }

  private async refusal(response: IncomingMessage, {authorization}: Credential): Promise<never> {
    const body = tryJson((await readBody(response)).toString());
    const stated = valueAt(body, 'message');
    const message = typeof stated === 'string' ? stated : (response.statusMessage ?? '');
    // A gateway may echo the request in its error.
    const secret = authorization?.split(' ')[1] ?? '';
    const redacted = secret.length >= 8 ? message.replaceAll(secret, '(credential)') : message;
    const retryAfter = /^\d+$/.exec(response.headers['retry-after'] ?? '')?.[0];
    throw new ApiError(
      response.statusCode ?? 0,
      redacted,
      retryAfter === undefined ? undefined : Number(retryAfter),
      this.connection,
      valueAt(body, 'kind') === 'Status' || 'audit-id' in response.headers || message.startsWith('admission webhook "'),
      [valueAt(body, 'details', 'causes') ?? []].flat().flatMap((cause) => textAt(cause, 'field') ?? []),
    );
  }

  parse(text: string): unknown {
    const value = tryJson(text);
    if (value !== undefined) return value;
    throw new UserError(
      `${this.connection.server.host} did not answer with JSON, so it is not a Kubernetes API server.`,
      'Check the server in the kubeconfig, and any proxy or login page in between.',
    );
  }
}

/** A write is never sent twice from here. Whoever decided on it has to look again first. */
function isRepeatable({method = 'GET', query}: ApiRequest): boolean {
  return method === 'GET' || query?.dryRun !== undefined;
}
