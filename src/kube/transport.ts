/** HTTP as Go's client speaks it, for the servers that one set of TLS and proxy settings reaches. */

import {setMaxListeners} from 'node:events';
import http, {type IncomingMessage, type OutgoingHttpHeaders} from 'node:http';
import https from 'node:https';
import {gunzipSync} from 'node:zlib';
import {remember} from '../util/collections.js';
import {type Channel, openChannel} from './connect/channel.js';
import type {Credential} from './connect/credential.js';
import type {ClusterEntry} from './connect/entries.js';
import {proxyFor} from './connect/proxy.js';

export interface HttpRequest {
  readonly method: string;
  readonly url: URL;
  readonly headers: OutgoingHttpHeaders;
  readonly body?: string | undefined;
  readonly credential?: Credential;
  /** Watches have connections of their own, or they would use up those that reads and writes need. */
  readonly isStream?: boolean;
  readonly signal: AbortSignal;
}

const MAX_CONNECTIONS = 8;
const MAX_REDIRECTS = 10;

export class Transport {
  private readonly channels = new Map<string, Promise<Channel>>();
  private readonly closer = new AbortController();
  readonly closing: AbortSignal = this.closer.signal;

  constructor(
    private readonly cluster: ClusterEntry,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    setMaxListeners(0, this.closing);
  }

  /** Resolves when the headers of the last answer have arrived. */
  async open(request: HttpRequest): Promise<IncomingMessage> {
    setMaxListeners(0, request.signal);
    for (let hops = 0, {url} = request; ; hops++) {
      const response = await this.openOnce({...request, url});
      const next = redirection(request.method, url, response);
      if (!next || hops === MAX_REDIRECTS) return response;
      response.resume();
      url = next;
    }
  }

  proxyTo(url: URL): URL | undefined {
    return proxyFor(url, this.cluster, this.env);
  }

  /** Ends every request, so that nothing keeps the process alive. */
  close(): void {
    this.closer.abort();
    for (const channel of this.channels.values()) channel.then(({agent}) => agent.destroy()).catch(() => undefined);
  }

  private async openOnce(request: HttpRequest): Promise<IncomingMessage> {
    const {method, url, headers, body, signal} = request;
    const channel = await this.channelFor(request);
    this.closing.throwIfAborted();
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const outgoing = (url.protocol === 'https:' ? https : http).request(url, {...channel, method, headers, signal});
      // A request that still waits for its connection would report this only once it has one.
      signal.addEventListener('abort', () => reject(signal.reason as Error));
      outgoing.on('proxyConnect', ({statusCode}: {statusCode: number}) => {
        if (statusCode !== 200) reject(new Error(`the proxy answered ${statusCode}`));
      });
      outgoing.on('error', reject).on('response', resolve).end(body);
    });
  }

  private channelFor({url: server, credential = {expiresAt: 0}, isStream = false}: HttpRequest): Promise<Channel> {
    return remember(this.channels, `${isStream} ${server.origin} ${credential.certificate?.toString() ?? ''}`, () =>
      openChannel({
        server,
        proxy: this.proxyTo(server),
        cluster: this.cluster,
        credential,
        maxSockets: isStream ? Infinity : MAX_CONNECTIONS,
        closing: this.closing,
      }),
    );
  }
}

/** Go would turn a write into a read on a 302, and leave TLS if told to. Neither is followed here. */
function redirection(
  method: string,
  from: URL,
  {statusCode = 0, headers: {location}}: IncomingMessage,
): URL | undefined {
  const isFollowed = [307, 308, ...(method === 'GET' ? [301, 302, 303] : [])].includes(statusCode);
  if (!isFollowed || !location || !URL.canParse(location, from.href)) return undefined;
  const to = new URL(location, from);
  return to.protocol === 'https:' || to.protocol === from.protocol ? to : undefined;
}

export async function readBody(response: IncomingMessage): Promise<Buffer> {
  const bytes = Buffer.concat((await response.toArray()) as Buffer[]);
  return response.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes;
}
