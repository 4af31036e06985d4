import {Flags, type Interfaces} from '@oclif/core';
import {type ChangeList, reachOfChange} from '../../diff/change-plan.js';
import type {ChangeInput} from '../../diff/submissions.js';
import {repeatableFlags} from '../../kube/connect/connection-flags.js';
import {DIFF_FORMATS, diffView} from '../../output/diff-view.js';
import {checkGates, THRESHOLDS} from '../../plan/gates.js';
import {describePaths, fetchObjects} from '../../read/files/read-dump.js';
import {runForecasts} from '../../read/forecasts.js';
import {snapshotOf} from '../../read/objects/snapshot-of.js';
import {UsageError, UserError} from '../../util/errors.js';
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
import {checkWorkloadFlags, gateFlags, gatesIn, namesWorkload} from '../plan-flags.js';
import {termsIn, userFlags} from '../user-flags.js';

const paths = {multiple: true, multipleNonGreedy: true, helpValue: 'FILE|DIR|-'} as const;

export default class Diff extends BaseCommand {
  static override summary = 'Show which Machines a change of manifests would delete or replace.';
  static override description = `Lays the manifests over the objects in the cluster, or over a dump, and plans every group that they change. Nothing is written: the server is only asked for a dry run.

Exit codes: 0 done, 1 error, 2 wrong usage, 3 a check such as --fail-on failed.`;
  static override usage = 'diff -f MANIFESTS [flags]';
  static override examples = [
    {
      description: 'Stop a pipeline if the commits since main would delete a Machine:',
      command: '<%= config.bin %> diff -k clusters/prod --since origin/main --fail-on deletes',
    },
    {
      description: 'Go by the old and new manifests alone, with no cluster and no dump:',
      command: '<%= config.bin %> diff -f clusters -R --since HEAD --local',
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
    kustomize: Flags.string({
      ...paths,
      char: 'k',
      summary: 'Build the manifests from this kustomization.',
      helpValue: 'DIR',
    }),
    recursive: Flags.boolean({char: 'R', summary: 'Read subfolders too.'}),
    since: Flags.string({summary: 'Take the manifests before the change from this Git revision.', helpValue: 'REV'}),
    previous: Flags.string({
      ...paths,
      summary: 'The manifests before the change. What only they have counts as deleted.',
    }),
    prune: Flags.option({options: ['true', 'false'] as const})({
      summary:
        'Without old manifests: whether what their applier holds and they lack may be deleted. The default is true, except for single files.',
    }),
    local: Flags.boolean({summary: 'Go by the old and new manifests alone, and name no Machines.'}),
    base: Flags.string({...paths, summary: 'Lay the manifests over this kubectl dump instead of a cluster.'}),
    'server-side': Flags.boolean({summary: 'Apply server-side, whatever the objects show of their applier.'}),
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
    const {base} = flags;
    checkInputs(flags);
    const gates = gatesIn(flags);
    // To everything else, the files to read are those of the dump.
    const source = {...flags, filename: base, 'all-namespaces': false};
    const withDrain = flags.drain || namesWorkload(flags);
    if (withDrain) checkWorkloadFlags(source);

    const input = await (await import('../change-input.js')).changeIn(flags, this.fileHooks);
    const planned = flags.local
      ? (await import('../../diff/over-manifests.js')).planOverManifests(input, {
          ...termsIn(flags),
          now: flags.now ?? Date.now(),
        })
      : await (base ? this.overDump(base, source, input) : this.overCluster(source, input));
    const list = await runForecasts(withDrain ? await this.openDrainFeed(source) : undefined, planned);

    this.console.show(diffView(list, {...this.viewOptions(list.snapshot, flags), showsNamespace: false}));
    checkGates(list, gates, reachOfChange(list, flags['allow-empty']));
    if (list.isRefused)
      throw new UserError('The server would refuse these manifests.', 'Correct what the finding names.');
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
    return (await import('../../diff/over-dump.js')).planOverDump(
      snapshot,
      found.map(({raw}) => raw),
      input,
    );
  }

  private async overCluster(flags: CommonFlags & SourceFlags, input: ChangeInput): Promise<ChangeList> {
    const reader = await this.connect(flags);
    return (await import('../../diff/over-cluster.js')).planOverCluster(reader, input);
  }
}

type DiffFlags = Interfaces.InferredFlags<typeof Diff.flags>;

function checkInputs(flags: DiffFlags): void {
  const {filename, kustomize, previous, since, base, local} = flags;
  const problems: readonly (readonly [unknown, string, string])[] = [
    [
      !filename === !kustomize,
      'diff needs the manifests of a change, from either -f or -k.',
      'Pass them as in: diff -f manifests/',
    ],
    [
      [filename, previous, base, flags['workload-file']].filter((list) => list?.includes('-')).length > 1,
      'Only one input can be standard input.',
      'Save the others to files.',
    ],
    [since !== undefined && previous, '--since and --previous both give the old manifests.', 'Leave one out.'],
    [
      since !== undefined && filename?.includes('-'),
      'Git has no earlier state of standard input.',
      'Render the old manifests too, and pass them with --previous.',
    ],
    [
      local && since === undefined && !previous,
      '--local has nothing to compare the manifests with.',
      'Give the old ones with --since or --previous.',
    ],
    [
      local && (base ?? flags.expect ?? (flags.drain || namesWorkload(flags))),
      '--local knows no Machines, so it does not go with --base, --expect or a drain forecast.',
      'Leave one of them out.',
    ],
  ];
  const [, cause, nextStep = ''] = problems.find(([isSo]) => isSo) ?? [];
  if (cause) throw new UsageError(cause, nextStep);
}
