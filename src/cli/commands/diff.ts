import {Flags} from '@oclif/core';
import {runForecasts} from '../../read/forecasts.js';
import {type ChangeList, reachOfChange} from '../../diff/change-plan.js';
import {applyMode} from '../../diff/merge.js';
import {type ChangeInput, planOverDump} from '../../diff/over-dump.js';
import {BaseCommand} from '../base-command.js';
import {
  commonFlags,
  type CommonFlags,
  drainFlag,
  listingFlags,
  sourceFlags,
  type SourceFlags,
  workloadFlags,
} from '../flags.js';
import {gateFlags, gatesIn} from '../plan-flags.js';
import {termsIn, userFlags} from '../user-flags.js';
import {checkWorkloadFlags, namesWorkload} from '../plan-flags.js';
import {kustomized} from '../../read/files/read-manifests.js';
import {describePaths, fetchObjects} from '../../read/files/read-dump.js';
import {isKustomization, readManifests} from '../../read/files/read-manifests.js';
import {repeatableFlags} from '../../kube/connect/connection-flags.js';
import {DIFF_FORMATS, diffView} from '../../output/diff-view.js';
import {checkGates, THRESHOLDS} from '../../plan/gates.js';
import {type Found, snapshotOf} from '../../read/objects/snapshot-of.js';
import {UsageError, UserError} from '../../util/errors.js';

const paths = {multiple: true, multipleNonGreedy: true, helpValue: 'FILE|DIR|-'} as const;

export default class Diff extends BaseCommand {
  static override summary = 'Show which Machines a change of manifests would delete or replace.';
  static override description = `Lays the manifests over the objects in the cluster, or over a dump, and plans every group that they change. Nothing is written: the server is only asked for a dry run.

Exit codes: 0 done, 1 error, 2 wrong usage, 3 a check such as --fail-on failed.`;
  static override usage = 'diff -f MANIFESTS [flags]';
  static override examples = [
    {
      description: 'Stop a pipeline if a commit would delete a Machine:',
      command: 'kustomize build clusters/prod | <%= config.bin %> diff -f - --fail-on deletes',
    },
    {
      description: 'Apply as Flux does, and notice objects that were removed:',
      command:
        '<%= config.bin %> diff -k new/prod --previous old/prod --server-side --field-manager kustomize-controller',
    },
    {
      description: 'Write a comment for a pull request, with no access to the cluster:',
      command: '<%= config.bin %> diff -f manifests/ --base dump.yaml -o markdown',
    },
  ];
  static override flags = {
    ...commonFlags,
    ...workloadFlags,
    filename: Flags.string({...paths, char: 'f', summary: 'The manifests that would be applied.'}),
    kustomize: Flags.string({char: 'k', summary: 'Build the manifests from this kustomization.', helpValue: 'DIR'}),
    recursive: Flags.boolean({char: 'R', summary: 'Read subfolders too.'}),
    previous: Flags.string({
      ...paths,
      summary: 'The manifests before the change. What only they have counts as deleted.',
    }),
    base: Flags.string({...paths, summary: 'Lay the manifests over this kubectl dump instead of a cluster.'}),
    'server-side': Flags.boolean({summary: 'Apply server-side, as Flux does.'}),
    'field-manager': Flags.string({summary: 'The field manager that would apply the manifests.', helpValue: 'NAME'}),
    'force-conflicts': Flags.boolean({hidden: true}),
    now: sourceFlags.now,
    drain: drainFlag,
    output: Flags.option({options: DIFF_FORMATS})({char: 'o', summary: 'Output format.', default: 'table'}),
    'no-headers': listingFlags['no-headers'],
    ...gateFlags,
    'fail-on': Flags.option({options: THRESHOLDS})({
      summary: 'Exit 3 if a Machine would or might be deleted, or also replaced, or on a finding this severe.',
    }),
    'allow-empty': Flags.boolean({
      summary: 'Let --fail-on and the other checks pass even if no manifest concerns Machines.',
    }),
  };

  async run(): Promise<void> {
    const {flags} = await this.parse(Diff);
    const {filename = [], kustomize, previous = [], base} = flags;
    if ((filename.length === 0) === (kustomize === undefined))
      throw new UsageError(
        'diff needs the manifests of a change, from either -f or -k.',
        'Pass them as in: diff -f manifests/',
      );
    if ([filename, previous, base, flags['workload-file']].filter((list) => list?.includes('-')).length > 1)
      throw new UsageError('Only one input can be standard input.', 'Save the others to files.');
    const gates = gatesIn(flags);
    // To everything else, the files to read are those of the dump.
    const source = {...flags, filename: base, 'all-namespaces': false};
    const withDrain = flags.drain || namesWorkload(flags);
    if (withDrain) checkWorkloadFlags(source);

    const input: ChangeInput = {
      manifests:
        kustomize === undefined
          ? await this.manifestsAt(filename, flags.recursive)
          : await kustomized(kustomize, this.fileHooks.onNotice),
      previous: await this.previousManifests(previous, flags.recursive),
      mode: applyMode(flags['server-side'], flags['field-manager']),
      namespace: flags.namespace || undefined,
    };
    const planned = base ? await this.overDump(base, source, input) : await this.overCluster(source, input);
    const list = await runForecasts(withDrain ? await this.openDrainFeed(source) : undefined, planned);

    const {stdout, stderr} = this.console;
    this.console.show(
      diffView(list, {format: flags.output, hasHeaders: !flags['no-headers'], showsNamespace: false, stdout, stderr}),
    );
    checkGates(list, gates, reachOfChange(list, flags['allow-empty']));
    if (list.isRefused)
      throw new UserError('The server would refuse these manifests.', 'Correct what the finding names.');
  }

  private manifestsAt(paths: readonly string[], isRecursive: boolean): Promise<Found[]> {
    return readManifests({paths, isRecursive, ...this.fileHooks});
  }

  private async previousManifests(paths: readonly string[], isRecursive: boolean): Promise<Found[]> {
    const read = async (path: string): Promise<Found[]> =>
      (await isKustomization(path)) ? kustomized(path, this.fileHooks.onNotice) : this.manifestsAt([path], isRecursive);
    return (await Promise.all(paths.map(read))).flat();
  }

  private async overDump(
    paths: readonly string[],
    flags: CommonFlags & SourceFlags,
    input: ChangeInput,
  ): Promise<ChangeList> {
    const found = await fetchObjects({paths, isRecursive: flags.recursive, ...this.fileHooks});
    this.console.flags = userFlags(flags);
    const origin = {
      isLive: false,
      description: describePaths(paths),
      namespace: undefined,
      connection: repeatableFlags(flags),
    };
    const snapshot = snapshotOf(found, {...termsIn(flags), origin, now: flags.now ?? Date.now()});
    return planOverDump(
      snapshot,
      found.map(({raw}) => raw),
      input,
    );
  }

  private async overCluster(flags: CommonFlags & SourceFlags, input: ChangeInput): Promise<ChangeList> {
    const reader = await this.connect(flags);
    return (await import('../live.js')).planOverCluster(reader, input);
  }
}
