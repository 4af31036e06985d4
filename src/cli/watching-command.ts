import {Flags} from '@oclif/core';
import {type LiveSnapshot, Snapshot, type SnapshotFeed} from '../model/snapshot.js';
import type {Target} from '../model/targets.js';
import type {Rendered} from '../output/explain-view.js';
import {safe} from '../output/safe-text.js';
import {whereRead} from '../plan/targets/resolve.js';
import {UsageError, UserError} from '../util/errors.js';
import {BaseCommand} from './base-command.js';
import {whileWaiting} from './endings.js';
import type {CommonFlags, SourceFlags} from './flags.js';

export const watchFlag = Flags.boolean({char: 'w', summary: 'Keep running, and print each change.'});

export function checkWatchFlags(flags: {watch: boolean; filename?: unknown; 'fail-on'?: unknown}): void {
  if (flags.watch && (flags.filename ?? flags['fail-on']))
    throw new UsageError(
      '--watch follows a live cluster without end, so it takes neither -f nor --fail-on.',
      'Leave one of them out.',
    );
}

/** A listing that can keep running. */
export abstract class WatchingCommand extends BaseCommand {
  /** Shows what `view` makes of each new state, until it is interrupted. */
  protected async follow(
    flags: CommonFlags & SourceFlags,
    target: Target | undefined,
    view: (snapshot: Snapshot) => Promise<Rendered | undefined>,
  ): Promise<void> {
    const [reader, {Mirror}] = await Promise.all([this.connect(flags), import('./live.js')]);
    const mirror = await Mirror.open(reader, await this.namespaceToRead(reader, flags, target), flags['capi-cluster']);
    try {
      for (let seen = mirror.current; ;) {
        const rendered = await view(seen.snapshot);
        if (rendered) this.console.show(rendered);
        if (this.isReading) this.console.tell(safe(`Watching for changes ${whereRead(seen.snapshot)}. Ctrl-C stops.`));
        this.isReading = false;
        const latest = await whileWaiting(() => nextState(mirror, seen));
        if (latest.problem !== seen.problem)
          this.console.tell(safe(latest.problem ? `Reconnecting: ${latest.problem}` : 'Connected again.'));
        seen = latest;
      }
    } finally {
      mirror.close();
    }
  }
}

/** The target itself goes in the end. */
export function unlessTargetIsGone<Answer>(find: () => Answer, otherwise: Answer): Answer {
  try {
    return find();
  } catch (error) {
    if (error instanceof UserError) return otherwise;
    throw error;
  }
}

function nextState(feed: SnapshotFeed, seen: LiveSnapshot): Promise<LiveSnapshot> {
  if (feed.current.snapshot !== seen.snapshot || feed.current.problem !== seen.problem)
    return Promise.resolve(feed.current);
  return new Promise((resolve) => {
    const unsubscribe = feed.subscribe(() => {
      unsubscribe();
      resolve(feed.current);
    });
  });
}
