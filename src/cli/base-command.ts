import {isatty} from 'node:tty';
import {Command} from '@oclif/core';
import {apiOfObject} from '../controllers/registry.js';
import type {Client} from '../kube/client.js';
import type {Connection} from '../kube/connect/connection.js';
import type {PluginTerminal} from '../kube/connect/exec-plugin.js';
import type {DrainFeed} from '../model/drain-world.js';
import type {Snapshot} from '../model/snapshot.js';
import type {Target} from '../model/targets.js';
import {DRAIN_RULE} from '../model/workload.js';
import type {ViewOptions} from '../output/explain-view.js';
import {findingsText} from '../output/finding-views.js';
import {notice} from '../output/prose.js';
import {safe} from '../output/safe-text.js';
import {forScript, type Style} from '../output/style.js';
import {withCommand} from '../output/suggestions.js';
import {unknownKindFindings} from '../plan/explain.js';
import type {ClusterReader, ReadOptions} from '../read/cluster/cluster-reader.js';
import {describePaths, type DumpRequest, readDump} from '../read/files/read-dump.js';
import type {WorkloadDump} from '../read/files/read-workload-dump.js';
import {needingNodes} from '../read/nodes.js';
import {UserError} from '../util/errors.js';
import {counted} from '../util/words.js';
import {Console} from './console.js';
import {whileWaiting} from './endings.js';
import type {CommonFlags, SourceFlags, WorkloadFlags} from './flags.js';
import {checkWorkloadFlags, namesNodeLabels} from './plan-flags.js';
import {termsIn, userFlags} from './user-flags.js';

const REQUEST_LOG_LEVEL = 6;
/** A dump of this size takes long enough to parse that it deserves a word first. */
const LARGE_DUMP_BYTES = 4_000_000;

/** Wires a command to a cluster or to files, and to the terminal. */
export abstract class BaseCommand extends Command {
  protected readonly console = new Console();
  /** Once a command draws its own status, reading goes on in silence. */
  protected isReading = true;
  protected reader: ClusterReader | undefined;
  /** Whether a credential plugin may use the terminal. */
  protected terminal: PluginTerminal = {canPrompt: isatty(0), canPrint: true};
  private readonly clients: Client[] = [];
  /** Standard input can be read only once. */
  private workloadDump: Promise<WorkloadDump> | undefined;
  private failsOnWarnings = false;
  private readonly noted = new Set<string>();

  private readonly onPage = (plural: string, count: number): void => {
    if (this.isReading) this.console.progress.update(`Reading ${plural}: ${count}...`);
  };

  protected async readSnapshot(
    flags: CommonFlags & SourceFlags,
    target?: Target,
    withDrain = false,
  ): Promise<Snapshot> {
    if (flags.filename) {
      const snapshot = await this.readFiles(flags, flags.filename, target);
      if (!namesNodeLabels(flags)) return snapshot;
      checkWorkloadFlags(flags);
      return needingNodes(await this.openDrainFeed(flags, 'nodes'))(snapshot);
    }
    const reader = await this.connect(flags, {target: withDrain ? undefined : target, toleratesFailingLists: true});
    return whileWaiting(() => reader.readTarget(target, flags['all-namespaces']));
  }

  protected async namespaceToRead(
    reader: ClusterReader,
    flags: SourceFlags,
    target?: Target,
  ): Promise<string | undefined> {
    return flags['all-namespaces'] ? undefined : reader.namespaceOf(target, reader.client.connection.namespace);
  }

  protected async connect(
    flags: CommonFlags & Partial<SourceFlags>,
    options: ReadOptions = {},
  ): Promise<ClusterReader> {
    // Loaded on demand: TLS and the Kubernetes client are of no use for a dump.
    const kube = await import('./live.js');
    this.failsOnWarnings = flags['warnings-as-errors'];
    this.reader = new kube.ClusterReader(this.openClient(kube, kube.resolveConnection(flags, process.env), flags), {
      ...options,
      now: flags.now,
      ...termsIn(flags),
      onProgress: this.onPage,
    });
    this.console.flags = userFlags(flags, this.reader.client.connection.repeatableFlags);
    if (namesNodeLabels(flags)) this.reader.addNodes = needingNodes(await this.openDrainFeed(flags, 'nodes'));
    return this.reader;
  }

  /** Call this after the management cluster or its dump has been opened. */
  protected async openDrainFeed(
    flags: CommonFlags & Partial<WorkloadFlags>,
    part: 'nodes' | 'all' = 'all',
  ): Promise<DrainFeed> {
    const onlyNodes = part === 'nodes';
    const {reader, onPage: onProgress} = this;
    const {'workload-context': context, 'workload-kubeconfig': kubeconfig, 'workload-file': paths} = flags;
    const {readWorkloadDump} = await import('../read/files/read-workload-dump.js');
    const read = paths && (await (this.workloadDump ??= readWorkloadDump({paths, ...this.fileHooks}, onlyNodes)));
    if (read?.assumption && !onlyNodes) this.noteOnce(read.assumption);
    const dump = paths && read && {source: describePaths(paths), workload: read.workload};
    if (!reader) {
      if (!dump) throw new Error('a dump is forecast only with a dump of its workload');
      return (snapshot, member) => {
        if (!onlyNodes && apiOfObject(member).hasClusters && snapshot.gap(DRAIN_RULE))
          this.noteOnce('The dump has no MachineDrainRules. The forecast assumes that there are none.');
        return Promise.resolve({snapshot, ...dump});
      };
    }
    const [kube, {liveFeed}] = await Promise.all([import('./live.js'), import('../read/workload/feed.js')]);
    // The other connection flags are for the management cluster alone.
    const connection =
      (context ?? kubeconfig)
        ? kube.resolveConnection(
            {context, kubeconfig: kubeconfig ?? flags.kubeconfig, kuberc: flags.kuberc},
            process.env,
          )
        : undefined;
    return liveFeed({
      reader,
      dump,
      connection,
      onlyNodes,
      onProgress,
      open: (workload) => this.openClient(kube, workload, flags, false),
    });
  }

  private openClient(
    kube: typeof import('./live.js'),
    connection: Connection,
    flags: CommonFlags,
    showsWarnings = true,
  ): Client {
    const {console} = this;
    const client = new kube.Client(connection, {
      env: process.env,
      userAgent: `${this.config.name}/${this.config.version} (${process.platform}/${process.arch})`,
      terminal: this.terminal,
      requestTimeout: flags['request-timeout'],
      onWarning: (text) => showsWarnings && console.tell(notice('warning', text, console.stderr)),
      // Not before the first request: a credential plugin may be asking the user something.
      onSend: () => this.isReading && console.progress.start(`Waiting for ${connection.description}...`),
      ...((flags.v ?? 0) >= REQUEST_LOG_LEVEL ? {onResponse: (line) => console.tell(safe(line))} : {}),
    });
    this.clients.push(client);
    return client;
  }

  protected noteOnce(text: string): void {
    if (!this.noted.has(text)) this.console.tell(notice('info', text, this.console.stderr));
    this.noted.add(text);
  }

  protected get fileHooks(): Required<Pick<DumpRequest, 'stdin' | 'onNotice' | 'onProgress'>> {
    return {
      stdin: process.stdin,
      onNotice: (text) => this.noteOnce(text),
      onProgress: (name, bytes) =>
        this.isReading && this.console.progress.update(`Reading ${name}...`, bytes > LARGE_DUMP_BYTES),
    };
  }

  /** For a listing, which has no findings of its own. */
  protected noteUnknownKinds(snapshot: Snapshot): void {
    this.console.tell(findingsText(unknownKindFindings(snapshot), {snapshot}, this.console.stderr).join('\n'));
  }

  protected viewOptions<F extends string>(
    snapshot: Snapshot,
    flags: {output: F; 'no-headers': boolean},
  ): Omit<ViewOptions, 'format'> & {readonly format: F} {
    const fitted = (style: Style): Style => (flags['no-headers'] ? forScript(style) : style);
    const [stdout, stderr] = [fitted(this.console.stdout), fitted(this.console.stderr)];
    return {
      format: flags.output,
      hasHeaders: !flags['no-headers'],
      showsNamespace: snapshot.origin.namespace === undefined,
      stdout,
      stderr,
    };
  }

  protected override catch(error: Error): Promise<never> {
    return Promise.reject(withCommand(error, this.console.flags));
  }

  protected override finally(error: Error | undefined): Promise<void> {
    for (const client of this.clients) client.close();
    this.console.progress.clear();
    const warnings = this.failsOnWarnings ? (this.reader?.client.warnings.size ?? 0) : 0;
    if (error || process.exitCode || warnings === 0) return Promise.resolve();
    return Promise.reject(
      new UserError(
        `The server sent ${counted(warnings, 'warning')}, and --warnings-as-errors is set.`,
        'The command itself was carried out.',
      ),
    );
  }

  private async readFiles(
    flags: CommonFlags & SourceFlags,
    paths: readonly string[],
    target?: Target,
  ): Promise<Snapshot> {
    this.console.flags = userFlags(flags);
    return readDump({
      ...termsIn(flags),
      paths,
      target,
      isRecursive: flags.recursive,
      namespace: (!flags['all-namespaces'] && flags.namespace) || undefined,
      now: flags.now ?? Date.now(),
      connection: this.console.flags.connection,
      ...this.fileHooks,
    });
  }
}
