import {once} from 'node:events';
import {createServer, request} from 'node:https';
import {buffer} from 'node:stream/consumers';

/**
 * Stands in front of the real API server, records every request, and lets a test provoke a fault.
 * `intercept` may answer itself, or return nothing to let the request through.
 */
export class Gateway {
  requests = [];
  intercept;
  /** Runs after each write that the server took, before its answer is passed on. */
  afterWrite;
  inFlight = 0;
  mostInFlight = 0;
  url;
  listener;

  static async before(server, intercept?) {
    const gateway = new Gateway();
    gateway.intercept = intercept;
    gateway.listener = createServer(server.serving, (incoming, response) => {
      gateway.handle(server, incoming, response).catch(() => response.destroy());
    }).listen(0, '127.0.0.1');
    await once(gateway.listener, 'listening');
    gateway.url = `https://127.0.0.1:${gateway.listener.address().port}`;
    return gateway;
  }

  async handle(server, incoming, response) {
    this.mostInFlight = Math.max(this.mostInFlight, ++this.inFlight);
    response.on('close', () => this.inFlight--);
    const url = new URL(incoming.url, server.url);
    const {method, headers} = incoming;
    const seen = {method, headers, url, index: this.requests.length, body: (await buffer(incoming)).toString()};
    this.requests.push(seen);

    const send = async () => {
      const outgoing = request(url, {method, headers, agent: server.agent, servername: 'api.test'});
      if (url.searchParams.has('watch')) response.on('close', () => outgoing.destroy());
      const [answer] = await once(outgoing.on('error', () => undefined).end(seen.body), 'response');
      if (method === 'GET' || url.searchParams.has('dryRun')) return answer;
      if (answer.statusCode < 300) await this.afterWrite?.(seen);
      server.announceWrite(url.pathname);
      return answer;
    };
    // An empty write sends the headers at once, and unlike flushHeaders leaves their bytes as they are.
    const relay = (answer, extraHeaders = {}) => {
      response.writeHead(answer.statusCode, {...answer.headers, ...extraHeaders}).write(Buffer.alloc(0));
      answer.on('error', () => response.destroy()).pipe(response);
      return true;
    };
    const reply = (status, body, extraHeaders = {}) => {
      response.writeHead(status, extraHeaders).end(typeof body === 'string' ? body : JSON.stringify(body));
      return true;
    };
    const drop = () => Boolean(response.destroy());
    if (!(await this.intercept?.(seen, {send, relay, reply, drop, response}))) relay(await send());
  }

  /** Apart from the Event that records a removal, and the question of who the user is.  */
  get writes() {
    return this.requests.filter(
      ({method, url}) =>
        method !== 'GET' && !url.searchParams.has('dryRun') && !/\/(events|selfsubjectreviews)$/.test(url.pathname),
    );
  }

  dropConnections() {
    this.listener.closeAllConnections();
  }

  close() {
    this.dropConnections();
    this.listener.close();
  }
}

/** Runs `use` with a gateway, and closes it afterwards. */
export async function withGateway(server, intercept, use) {
  const gateway = await Gateway.before(server, intercept);
  try {
    return await use(gateway);
  } finally {
    gateway.close();
  }
}
