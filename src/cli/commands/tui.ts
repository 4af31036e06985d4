import {isatty} from 'node:tty';
import {Flags} from '@oclif/core';
import {topLevelGroups} from '../../controllers/groups.js';
import type {Group} from '../../model/objects.js';
import type {Snapshot} from '../../model/snapshot.js';
import type {Target} from '../../model/targets.js';
import {safe} from '../../output/safe-text.js';
import {parseTarget} from '../../plan/targets/parse.js';
import type {ClusterReader} from '../../read/cluster/cluster-reader.js';
import type {ClosableFeed, Namespaces} from '../../tui/backend.js';
import {EXIT, UsageError} from '../../util/errors.js';
import {BaseCommand} from '../base-command.js';
import {deferNextInterrupt} from '../endings.js';
import {
  allowFlag,
  commonFlags,
  type CommonFlags,
  drainCheckFlag,
  dryRunFlag,
  reasonFlag,
  sourceFlags,
  type SourceFlags,
  targetArgs,
  whatIfFlags,
  workloadFlags,
} from '../flags.js';
import {checkWorkloadFlags, namesWorkload} from '../plan-flags.js';

export function hasTerminal(): boolean {
  return isatty(0) && isatty(1) && process.env.TERM !== 'dumb';
}

interface Source {
  readonly feed: ClosableFeed;
  readonly namespaces: Namespaces;
  readonly reader?: ClusterReader;
}

export default class Tui extends BaseCommand {
  static override summary = 'Browse a live ranking, and mark, remove or replace Machines from it.';

  static override description = `This is what runs when no command is given in a terminal. Press ? for the keys. Every write is shown first, and needs a y.`;

  static override usage = 'tui [TARGET] [flags]';

  static override examples = [
    {description: 'The whole fleet:', command: '<%= config.bin %> tui -A'},
    {description: 'One group, with no risk of writing:', command: '<%= config.bin %> tui md/prod-web --readonly'},
  ];

  static override strict = false;
  static override args = targetArgs;

  static override flags = {
    ...commonFlags,
    ...sourceFlags,
    ...whatIfFlags,
    readonly: Flags.boolean({summary: 'Let the writing keys only show their plan and command.'}),
    'dry-run': dryRunFlag,
    reason: reasonFlag,
    allow: allowFlag('remove', 'replace'),
    'drain-check': drainCheckFlag,
    ...workloadFlags,
  };

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Tui);
    const target = parseTarget(argv as string[]);
    if (!hasTerminal() || flags.filename?.includes('-')) {
      throw new UsageError(
        'The TUI needs a terminal on standard input and output.',
        'In a pipe or a script, use: kubectl capi-scaledown explain',
      );
    }
    const {replicas, policy, 'dry-run': dryRun} = flags;
    if (!target && (replicas !== undefined || policy))
      throw new UsageError('--replicas and --policy apply to one group.', 'Name it, as in: tui md/NAME');

    const drainCheck = flags['drain-check'];
    const forecasts = drainCheck !== 'off' && (!flags.filename || namesWorkload(flags));
    if (forecasts) checkWorkloadFlags(flags);

    // The first read comes first, so that a credential plugin can still use the terminal.
    const [{feed, namespaces, reader}, {runTui}] = await Promise.all([
      this.openSource(flags, target),
      import('../../tui/run.js'),
    ]);
    try {
      const drainFeed = forecasts ? await this.openDrainFeed(flags) : undefined;
      this.isReading = false;
      this.console.hold();
      this.terminal = {canPrompt: false, canPrint: false};
      if (reader) reader.client.credentials.terminal = this.terminal;
      const stop = new AbortController();
      deferNextInterrupt(() => {
        process.exitCode = EXIT.interrupted;
        stop.abort();
      });
      // Guards and marks must go by the real time.
      const session = reader && !flags.readonly && flags.now === undefined ? {reader, dryRun} : undefined;
      const {farewell, wasCutShort} = await runTui(
        {
          feed,
          namespaces,
          session,
          drainFeed,
          drainCheck,
          target,
          replicas,
          policy,
          flags: this.console.flags,
        },
        this.console.stdout,
        stop.signal,
      );
      if (wasCutShort) process.exitCode = EXIT.interrupted;
      this.console.tell(farewell.map(safe).join('\n'));
    } finally {
      feed.close?.();
      this.console.release();
    }
  }

  private async openSource(flags: CommonFlags & SourceFlags, target: Target | undefined): Promise<Source> {
    const capiCluster = flags['capi-cluster'];
    const namespacesOf = (groups: readonly Group[]): string[] =>
      groups.filter(({clusterName}) => clusterName === (capiCluster ?? clusterName)).map(({namespace}) => namespace);
    if (flags.filename) {
      const read = (namespace: string | undefined): Promise<Snapshot> =>
        this.readSnapshot({...flags, namespace, 'all-namespaces': false});
      const still = (snapshot: Snapshot): ClosableFeed => ({
        current: {snapshot, problem: undefined},
        subscribe: () => () => undefined,
      });
      return {
        feed: still(await this.readSnapshot(flags, target)),
        namespaces: {
          ofGroups: async () => namespacesOf(topLevelGroups(await read(undefined))),
          open: async (namespace) => still(await read(namespace)),
        },
      };
    }
    const [reader, {Mirror}] = await Promise.all([this.connect(flags), import('../live.js')]);
    const open = (namespace: string | undefined): Promise<ClosableFeed> => Mirror.open(reader, namespace, capiCluster);
    const ofGroups = async (): Promise<string[]> => namespacesOf(await reader.readAllGroups());
    return {reader, namespaces: {ofGroups, open}, feed: await open(await this.namespaceToRead(reader, flags, target))};
  }
}
