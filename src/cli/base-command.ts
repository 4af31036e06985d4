import {isatty} from 'node:tty';
import {Command} from '@oclif/core';
import {readDump} from '../files/read-dump.js';
import type {Client} from '../kube/client.js';
import type {ClusterReader, ReadOptions} from '../kube/read/cluster-reader.js';
import {Inventory} from '../model/inventory.js';
import type {Target} from '../model/target.js';
import type {Format, ViewOptions} from '../output/explain-view.js';
import {notice} from '../output/prose.js';
import {safe} from '../output/safe-text.js';
import {UserError} from '../util/errors.js';
import {counted} from '../util/words.js';
import {Console} from './console.js';
import type {CommonFlags, SourceFlags} from './flags.js';
import {userFlags} from './user-flags.js';

const REQUEST_LOG_LEVEL = 6;
/** A dump of this size takes long enough to parse that it deserves a word first. */
const LARGE_DUMP_BYTES = 4_000_000;

/** Wires a command to a cluster or to files, and to the terminal. */
export abstract class BaseCommand extends Command {
  protected readonly console = new Console();
  /** Once a command draws its own status, reading goes on in silence. */
  protected isReading = true;
  private client: Client | undefined;
  private failsOnWarnings = false;

  private readonly onPage = (plural: string, count: number): void => {
    if (this.isReading) this.console.progress.update(`Reading ${plural}: ${count}...`);
  };

  protected async readInventory(flags: CommonFlags & SourceFlags, target?: Target): Promise<Inventory> {
    if (flags.filename) return this.readFiles(flags, flags.filename, target);
    const reader = await this.connect(flags, {target, toleratesFailingLists: true});
    const namespace = await this.namespaceToRead(reader, flags, target);
    return new Inventory(await reader.read({namespace, capiCluster: flags['capi-cluster'], target}));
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
    const {Client, ClusterReader, resolveConnection} = await import('../kube/index.js');
    const {console} = this;
    this.failsOnWarnings = flags['warnings-as-errors'];
    const connection = resolveConnection(flags, process.env);
    this.client = new Client(connection, {
      env: process.env,
      userAgent: `${this.config.name}/${this.config.version} (${process.platform}/${process.arch})`,
      terminal: {canPrompt: isatty(0), canPrint: true},
      requestTimeout: flags['request-timeout'],
      onWarning: (text) => console.tell(notice('warning', text, console.stderr)),
      // Not before the first request: a credential plugin may be asking the user something.
      onSend: () => this.isReading && console.progress.start(`Waiting for ${connection.description}...`),
      ...((flags.v ?? 0) >= REQUEST_LOG_LEVEL ? {onResponse: (line) => console.tell(safe(line))} : {}),
    });
    return new ClusterReader(this.client, {
      ...options,
      now: flags.now,
      capiVersion: flags['capi-version'],
      flags: userFlags(flags),
      onProgress: this.onPage,
    });
  }

  protected viewOptions({snapshot}: Inventory, flags: {output: Format; 'no-headers': boolean}): ViewOptions {
    const {stdout, stderr} = this.console;
    return {
      format: flags.output,
      hasHeaders: !flags['no-headers'],
      showsNamespace: snapshot.origin.namespace === undefined,
      stdout,
      stderr,
    };
  }

  protected override finally(error: Error | undefined): Promise<void> {
    this.client?.close();
    this.console.progress.clear();
    const warnings = this.failsOnWarnings ? (this.client?.warnings.size ?? 0) : 0;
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
  ): Promise<Inventory> {
    const snapshot = await readDump({
      paths,
      target,
      isRecursive: flags.recursive,
      namespace: (!flags['all-namespaces'] && flags.namespace) || undefined,
      now: flags.now ?? Date.now(),
      flags: userFlags(flags),
      stdin: process.stdin,
      onNotice: (text) => this.console.tell(notice('info', text, this.console.stderr)),
      onProgress: (name, bytes) => this.console.progress.update(`Reading ${name}...`, bytes > LARGE_DUMP_BYTES),
    });
    return new Inventory(snapshot);
  }
}
