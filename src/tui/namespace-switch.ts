import {compareText, groupBy} from '../util/collections.js';
import {UserError} from '../util/errors.js';
import type {Backend, ClosableFeed} from './backend.js';
import type {NamespaceRow} from './state.js';

/** Follows one namespace's feed at a time, and knows which others have groups. */
export class NamespaceSwitch {
  feed: ClosableFeed;
  private unsubscribe: () => void;
  /** Only the latest request counts, however the answers arrive. */
  private turn = 0;

  constructor(
    private readonly backend: Backend,
    private readonly onChange: () => void,
  ) {
    this.feed = backend.feed;
    this.unsubscribe = this.feed.subscribe(onChange);
  }

  /** A string says why they could not be listed. */
  async rows(): Promise<NamespaceRow[] | string> {
    try {
      const names = (await this.backend.namespaces?.ofGroups()) ?? [];
      const rows = [...groupBy(names.sort(compareText), String)].map(([name, {length}]) => ({name, groups: length}));
      return [{name: undefined, groups: names.length}, ...rows];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return error.message;
    }
  }

  /** False if a later switch, or the end, came first. If it fails, the feed stays as it was. */
  async open(namespace: string | undefined): Promise<boolean> {
    const turn = ++this.turn;
    const feed = await this.backend.namespaces?.open(namespace);
    if (!feed || turn !== this.turn) {
      feed?.close?.();
      return false;
    }
    this.close();
    [this.feed, this.unsubscribe] = [feed, feed.subscribe(this.onChange)];
    return true;
  }

  close(): void {
    this.turn++;
    this.unsubscribe();
    this.feed.close?.();
  }
}
