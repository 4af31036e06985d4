import {Flags, type Interfaces} from '@oclif/core';
import {Snapshot} from '../../model/snapshot.js';
import {upcomingChangesView, upcomingView} from '../../output/upcoming-view.js';
import {parseTarget} from '../../plan/targets/parse.js';
import {
  checkUpcoming,
  findUpcoming,
  UPCOMING_THRESHOLDS,
  type UpcomingList,
  type UpcomingRequest,
} from '../../plan/upcoming-list.js';
import {withNodes} from '../../read/nodes.js';
import {ageFlag, commonFlags, listingFlags, sourceFlags, targetArgs, workloadFlags} from '../flags.js';
import {checkWorkloadFlags, namesWorkload} from '../plan-flags.js';
import {checkWatchFlags, unlessTargetIsGone, watchFlag, WatchingCommand} from '../watching-command.js';

export default class UpcomingCommand extends WatchingCommand {
  static override summary = 'List the Machines that will go if nobody does anything: when, why, and what holds them.';
  static override description = `Covers health checks, rollouts, certificates, upgrades and the autoscaler. Nothing is written.

"due" means that a Machine goes at its time, and "queued" that it goes when its turn comes, as in a rollout. "possible" means that it may go, and "held" that it stays until someone changes something.`;
  static override usage = 'upcoming [TARGET] [flags]';
  static override examples = [
    {description: 'Everything that is coming, anywhere:', command: '<%= config.bin %> upcoming -A'},
    {description: 'Follow an upgrade:', command: '<%= config.bin %> upcoming --capi-cluster prod --watch'},
    {description: 'As an alert:', command: '<%= config.bin %> upcoming -A --within 24h --fail-on queued'},
  ];
  static override strict = false;
  static override args = targetArgs;
  static override flags = {
    ...commonFlags,
    ...sourceFlags,
    ...listingFlags,
    ...workloadFlags,
    nodes: Flags.boolean({
      summary: "Read the Nodes too, for the autoscaler's candidates and for all their conditions.",
    }),
    watch: watchFlag,
    within: ageFlag({summary: 'Leave out the Machines that are due later than this.'}),
    'fail-on': Flags.option({options: UPCOMING_THRESHOLDS})({
      summary: 'Exit 3 if a Machine is listed in this state or a surer one, or if something could not be checked.',
    }),
  };

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(UpcomingCommand);
    const request = {target: parseTarget(argv as string[]), within: flags.within};
    if (flags.nodes || namesWorkload(flags)) checkWorkloadFlags(flags);
    checkWatchFlags(flags);
    if (flags.watch) return this.watchUpcoming(request, flags);
    const snapshot = await this.readSnapshot(flags, request.target, true);
    const list = findUpcoming(await (await this.completer(flags))(snapshot), request);
    this.console.show(upcomingView(list, this.viewOptions(snapshot, flags)));
    if (flags['fail-on']) checkUpcoming(list, flags['fail-on']);
  }

  /** Adds what only this command needs. */
  private async completer(flags: UpcomingFlags): Promise<(snapshot: Snapshot) => Promise<Snapshot>> {
    const {reader} = this;
    const feed = flags.nodes || namesWorkload(flags) ? await this.openDrainFeed(flags, 'nodes') : undefined;
    return async (snapshot) => withNodes(feed, reader ? await reader.withSurroundings(snapshot) : snapshot);
  }

  private async watchUpcoming(request: UpcomingRequest, flags: UpcomingFlags): Promise<void> {
    let shown: UpcomingList | undefined;
    let complete: ((snapshot: Snapshot) => Promise<Snapshot>) | undefined;
    await this.follow(flags, request.target, async (fresh) => {
      const snapshot = await (complete ??= await this.completer(flags))(fresh);
      const options = this.viewOptions(snapshot, flags);
      const before = shown;
      shown = before
        ? unlessTargetIsGone(() => findUpcoming(snapshot, request), {...before, snapshot, items: []})
        : findUpcoming(snapshot, request);
      return before ? upcomingChangesView(before, shown, options) : upcomingView(shown, options);
    });
  }
}

type UpcomingFlags = Omit<Interfaces.InferredFlags<typeof UpcomingCommand.flags>, 'json'>;
