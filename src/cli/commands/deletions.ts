import type {DrainFeed} from '../../model/drain-world.js';
import type {Machine} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import {deletionChangesView, deletionListView, haveChanged} from '../../output/deletion-views.js';
import {type DeletionListDocument, deletionListDocument} from '../../output/documents/listings.js';
import type {Format} from '../../output/explain-view.js';
import {safe} from '../../output/safe-text.js';
import {diagnoseDeletions, findDeletions} from '../../plan/deletion-list.js';
import {failOnAny} from '../../plan/gates.js';
import type {ListingRequest} from '../../plan/mark-list.js';
import {parseTarget} from '../../plan/targets/parse.js';
import {whereRead} from '../../plan/targets/resolve.js';
import {forecastersFor} from '../../read/forecasts.js';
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
import {checkWatchFlags, unlessTargetIsGone, watchFlag, WatchingCommand} from '../watching-command.js';

type DeletionsFlags = CommonFlags &
  SourceFlags &
  WorkloadFlags & {output: Format; 'no-headers': boolean; drain: boolean};

export default class Deletions extends WatchingCommand {
  static override summary =
    'List the Machines that are being deleted or have just gone: why, what holds each, and how to free it.';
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
    watch: watchFlag,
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
    checkWatchFlags(flags);
    if (flags.watch) return this.watchDeletions(request, flags, withDrain);

    const snapshot = await this.withEvidence(await this.readSnapshot(flags, request.target, withDrain), request);
    this.noteUnknownKinds(snapshot);
    const {checked, deleting} = findDeletions(snapshot, request);
    const list = await this.listWith(
      withDrain ? await this.openDrainFeed(flags) : undefined,
      snapshot,
      request,
      deleting,
    );
    const where = whereRead(snapshot);
    const {length: stuck} = list.stuck;
    if (deleting.length + stuck === 0)
      this.console.tell(
        safe(`No Machine ${request.olderThan ? 'has been deleting for that long' : 'is being deleted'} ${where}.`),
      );
    this.console.show(deletionListView(list, this.viewOptions(snapshot, flags)));
    if (flags['fail-on']) failOnAny(checked + stuck, deleting.length + stuck, 'deletion', where);
  }

  private async withEvidence(snapshot: Snapshot, request: ListingRequest): Promise<Snapshot> {
    if (!this.reader) return snapshot;
    const evidence = await (await import('../live.js')).readDeletionEvidence(this.reader, snapshot, request);
    const {gap} = evidence;
    if (gap) this.noteOnce(`Recent removals are not listed, and causes are less sure: ${gap.cause}. ${gap.remedy}`);
    return evidence.snapshot;
  }

  private async watchDeletions(request: ListingRequest, flags: DeletionsFlags, withDrain: boolean): Promise<void> {
    let shown: DeletionListDocument | undefined;
    let feed: DrainFeed | undefined;
    await this.follow(flags, request.target, async (fresh) => {
      const before = shown;
      const isThere = !before || unlessTargetIsGone(() => findDeletions(fresh, request).checked >= 0, false);
      const deleting = isThere ? findDeletions(fresh, request).deleting : [];
      const bare = isThere
        ? await this.listWith(undefined, fresh, request, deleting)
        : {...before, items: [], stuck: []};
      // A workload and the Events are read again only when a deletion has moved on.
      if (before && !haveChanged(before, bare)) return undefined;
      feed ??= withDrain ? await this.openDrainFeed(flags) : undefined;
      shown = isThere
        ? {
            ...(await this.listWith(feed, await this.withEvidence(fresh, request), request, deleting)),
            gone: [],
            recent: [],
          }
        : bare;
      const options = this.viewOptions(fresh, flags);
      return before ? deletionChangesView(before, shown, options) : deletionListView(shown, options);
    });
  }

  private async listWith(
    feed: DrainFeed | undefined,
    snapshot: Snapshot,
    request: ListingRequest,
    machines: readonly Machine[],
  ): Promise<DeletionListDocument> {
    const forecasters = feed && (await forecastersFor(feed, snapshot, machines));
    return deletionListDocument(
      snapshot,
      request,
      diagnoseDeletions(snapshot, machines, forecasters),
      this.console.flags,
    );
  }
}
