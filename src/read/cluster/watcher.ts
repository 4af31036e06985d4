import type {IncomingMessage} from 'node:http';
import {setTimeout as sleep} from 'node:timers/promises';
import pRetry from 'p-retry';
import type {RawObject} from '../../model/decode/decoder.js';
import type {ApiObject} from '../../model/objects.js';
import type {Filter} from '../../model/reads.js';
import {UserError} from '../../util/errors.js';
import {isJsonObject, valueAt} from '../../util/json.js';
import {ApiError, hasStatus} from '../../kube/api-errors.js';
import type {Client} from '../../kube/client.js';
import {pathOf, type Resource} from '../../kube/discovery.js';
import {listAll, reduceItem, selectorsOf} from '../../kube/list.js';
import type {ApiSource, Fetched} from './source.js';

/** The server ends each watch after this long. One that outlives it by far has lost its connection silently. */
const WATCH_SECONDS = 30;
const GRACE_SECONDS = 10;
const POLL_INTERVAL = 2000;
const BACKOFF = {retries: Infinity, minTimeout: 250, maxTimeout: 4000, randomize: true};

/** Keeps one list current: resumes after a dropped connection, lists again after a 410, and polls if watching is forbidden. */
export class Watcher {
  objects: Map<string, ApiObject>;
  /** Set while `objects` may be out of date. */
  problem: UserError | undefined;
  private resourceVersion: string | undefined;
  private mayWatch = true;

  private readonly client: Client;
  private readonly resource: Resource;

  /** Carries on from a list that was just fetched. */
  constructor(
    private readonly source: ApiSource,
    private readonly filter: Filter,
    {resource, items, resourceVersion}: NonNullable<Fetched['list']>,
    private readonly onChange: () => void,
  ) {
    this.client = source.client;
    this.resource = resource;
    this.objects = byKey(items);
    this.resourceVersion = resourceVersion;
  }

  private readonly decode = (raw: RawObject): ApiObject => this.source.decoder.decode(raw);

  private async list(): Promise<void> {
    const {items, resourceVersion} = await listAll(this.client, this.resource, this.filter, this.decode);
    const isSame =
      items.length === this.objects.size &&
      items.every((one) => this.objects.get(keyOf(one))?.resourceVersion === one.resourceVersion);
    this.resourceVersion = resourceVersion;
    if (isSame) return;
    this.objects = byKey(items);
    this.onChange();
  }

  /** Runs until the signal aborts. Rejects only for a bug. */
  async follow(signal: AbortSignal): Promise<void> {
    const onFailedAttempt = ({error}: {error: Error}): void => {
      if (signal.aborted || !(error instanceof UserError)) throw error;
      if (hasStatus(error, 410)) this.resourceVersion = undefined;
      this.setProblem(error);
    };
    try {
      while (!signal.aborted) await pRetry(() => this.catchUp(signal), {...BACKOFF, signal, onFailedAttempt});
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  private async catchUp(signal: AbortSignal): Promise<void> {
    if (this.resourceVersion === undefined || !this.mayWatch) await this.list();
    if (!this.mayWatch) {
      this.setProblem(undefined);
      return sleep(POLL_INTERVAL, undefined, {signal});
    }
    const query = {
      ...selectorsOf(this.filter),
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion: this.resourceVersion,
      timeoutSeconds: String(WATCH_SECONDS),
    };
    try {
      await this.client.exchange(
        {path: pathOf(this.resource, this.filter.namespace), query, signal},
        (response) => this.consume(response),
        true,
      );
    } catch (error) {
      if (!hasStatus(error, 403)) throw error;
      this.mayWatch = false;
    }
    // A proxy that ends every watch at once must not cause a storm of requests.
    await sleep(BACKOFF.minTimeout, undefined, {signal});
  }

  private async consume(response: IncomingMessage): Promise<void> {
    const deadline = setTimeout(
      () => response.destroy(new Error('the watch went silent')),
      (WATCH_SECONDS + GRACE_SECONDS) * 1000,
    ).unref();
    // A server that cannot resume says so in its first event, so the all-clear waits for that.
    const allClear = setTimeout(() => this.setProblem(undefined), BACKOFF.minTimeout).unref();
    try {
      let partial = '';
      for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
        const lines = (partial + chunk).split('\n');
        partial = lines.pop() ?? '';
        for (const line of lines.filter(Boolean)) this.apply(JSON.parse(line));
      }
    } finally {
      clearTimeout(deadline);
      clearTimeout(allClear);
    }
  }

  private apply(event: unknown): void {
    const [type, raw] = [valueAt(event, 'type'), valueAt(event, 'object')];
    if (!isJsonObject(raw)) return;
    if (type === 'ERROR') {
      this.resourceVersion = undefined;
      throw new ApiError(Number(raw.code), String(raw.message), undefined, this.client.connection);
    }
    const object = type === 'BOOKMARK' ? undefined : reduceItem(this.client, this.resource, raw, this.decode);
    this.resourceVersion = String(valueAt(raw, 'metadata', 'resourceVersion'));
    if (!object) return;
    if (type === 'DELETED') this.objects.delete(keyOf(object));
    else this.objects.set(keyOf(object), object);
    this.onChange();
  }

  private setProblem(problem: UserError | undefined): void {
    const isNews = problem?.message !== this.problem?.message;
    this.problem = problem;
    if (isNews) this.onChange();
  }
}

function keyOf({namespace, name}: ApiObject): string {
  return `${namespace}/${name}`;
}

function byKey(objects: readonly ApiObject[]): Map<string, ApiObject> {
  return new Map(objects.map((object) => [keyOf(object), object]));
}
