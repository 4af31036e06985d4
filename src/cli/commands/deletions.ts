import {Flags} from '@oclif/core';
import type {Machine} from '../../model/objects.js';
import type {RemovalRecord} from '../../model/records.js';
import type {LiveSnapshot, Snapshot, SnapshotFeed} from '../../model/snapshot.js';
import type {DrainFeed} from '../../model/workload.js';
import {deletionChangesView, deletionListView, haveChanged} from '../../output/deletion-views.js';
import {type DeletionListDocument, deletionListDocument} from '../../output/documents/listings.js';
import type {Format} from '../../output/explain-view.js';
import {notice} from '../../output/prose.js';
import {safe} from '../../output/safe-text.js';
import {diagnoseDeletions, findDeletions, recordsInScope} from '../../plan/deletion-list.js';
import {failOnAny} from '../../plan/gates.js';
import type {ListingRequest} from '../../plan/mark-list.js';
import {parseTarget} from '../../plan/targets/parse.js';
import {whereRead} from '../../plan/targets/resolve.js';
import {forecastersFor} from '../../read/forecasts.js';
import {UsageError, UserError} from '../../util/errors.js';
import {BaseCommand} from '../base-command.js';
import {whileWaiting} from '../endings.js';
import {
  ageFlag,
  type CommonFlags,
  commonFlags,
  drainFlag,
  listingFlags,
  type SourceFlags,
  sourceFlags,
  targetArgs,
  type WorkloadFlags,
  workloadFlags,
} from '../flags.js';
import {checkWorkloadFlags, failOnAnyFlag, namesWorkload} from '../plan-flags.js';

type DeletionsFlags = CommonFlags &
  SourceFlags &
  WorkloadFlags & {output: Format; 'no-headers': boolean; drain: boolean};

export default class Deletions extends BaseCommand {
  static override summary = 'List the Machines that are being deleted, what holds each, and how to free it.';
  static override description = `The ways to free a Machine come safest first, each with its cost. None of them is carried out, and nothing is written.`;
  static override usage = 'deletions [TARGET] [flags]';
  static override examples = [
    {description: 'Everything that is being deleted, anywhere:', command: '<%= config.bin %> deletions -A'},
    {description: 'Which Pod holds this Node?', command: '<%= config.bin %> deletions node/ip-10-0-3-17 --drain'},
    {description: 'As an alert:', command: '<%= config.bin %> deletions -A --older-than 1h --fail-on any'},
  ];

  static override strict = false;
  static override args = targetArgs;
  static override flags = {
    ...commonFlags,
    ...sourceFlags,
    ...listingFlags,
    ...workloadFlags,
    drain: drainFlag,
    watch: Flags.boolean({char: 'w', summary: 'Keep running, and print each change.'}),
    'older-than': ageFlag({summary: 'Only the deletions that began at least this long ago.'}),
    'fail-on': failOnAnyFlag({summary: 'Exit 3 if any deletion is listed.'}),
  };

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Deletions);
    const request = {
      target: parseTarget(argv as string[]),
      olderThan: flags['older-than'],
    };
    const withDrain = flags.drain || namesWorkload(flags);
    if (withDrain) checkWorkloadFlags(flags);
    if (flags.watch && (flags.filename ?? flags['fail-on']))
      throw new UsageError(
        '--watch follows a live cluster without end, so it takes neither -f nor --fail-on.',
        'Leave one of them out.',
      );
    if (flags.watch) return this.follow(request, flags, withDrain);

    const snapshot = await this.readSnapshot(flags, request.target, withDrain);
    this.noteUnknownKinds(snapshot);
    const {checked, deleting} = findDeletions(snapshot, request);
    const list = await this.listWith(withDrain ? await this.openDrainFeed(flags) : undefined, snapshot, deleting);
    this.console.show(
      deletionListView({...list, recent: await this.recent(snapshot, request)}, this.viewOptions(snapshot, flags)),
    );
    const where = whereRead(snapshot);
    if (deleting.length === 0)
      this.console.tell(
        safe(`No Machine ${request.olderThan ? 'has been deleting for that long' : 'is being deleted'} ${where}.`),
      );
    if (flags['fail-on']) failOnAny(checked, deleting.length, 'deletion', where);
  }

  private async recent(snapshot: Snapshot, request: ListingRequest): Promise<RemovalRecord[]> {
    if (!this.reader) return [];
    const {readRecords} = await import('../live.js');
    const records = await readRecords(this.reader.client, snapshot.origin.namespace);
    if (Array.isArray(records)) return recordsInScope(snapshot, request, records);
    this.console.tell(
      notice('info', `Recent removals are not listed: ${records.cause}. ${records.remedy}`, this.console.stderr),
    );
    return [];
  }

  /** Runs until it is interrupted. */
  private async follow(request: ListingRequest, flags: DeletionsFlags, withDrain: boolean): Promise<void> {
    const [reader, {Mirror}] = await Promise.all([this.connect(flags), import('../live.js')]);
    const mirror = await Mirror.open(
      reader,
      await this.namespaceToRead(reader, flags, request.target),
      flags['capi-cluster'],
    );
    try {
      const feed = withDrain ? await this.openDrainFeed(flags) : undefined;
      let snapshot = mirror.current.snapshot;
      let {deleting} = findDeletions(snapshot, request);
      let list = await this.listWith(feed, snapshot, deleting);
      this.isReading = false;
      this.console.show(deletionListView(list, this.viewOptions(snapshot, flags)));
      this.console.tell(safe(`Watching for changes ${whereRead(snapshot)}. Ctrl-C stops.`));
      for (let seen = {...mirror.current, snapshot: snapshot}; ;) {
        const latest = await whileWaiting(() => nextState(mirror, seen));
        if (latest.problem !== seen.problem)
          this.console.tell(safe(latest.problem ? `Reconnecting: ${latest.problem}` : 'Connected again.'));
        seen = latest;
        snapshot = latest.snapshot;
        deleting = stillDeleting(snapshot, request);
        // A workload is read again only when a deletion has moved on.
        if (!haveChanged(list, await this.listWith(undefined, snapshot, deleting))) continue;
        const before = list;
        list = await this.listWith(feed, snapshot, deleting);
        this.console.show(deletionChangesView(before, list, this.viewOptions(snapshot, flags)));
      }
    } finally {
      mirror.close();
    }
  }

  private async listWith(
    feed: DrainFeed | undefined,
    snapshot: Snapshot,
    machines: readonly Machine[],
  ): Promise<DeletionListDocument> {
    const forecasters = feed && (await forecastersFor(feed, snapshot, machines));
    return deletionListDocument(snapshot, diagnoseDeletions(snapshot, machines, forecasters), this.console.flags);
  }
}

/** The target itself goes in the end. */
function stillDeleting(snapshot: Snapshot, request: ListingRequest): Machine[] {
  try {
    return findDeletions(snapshot, request).deleting;
  } catch (error) {
    if (error instanceof UserError) return [];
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
