import {Flags} from '@oclif/core';
import {isMachineTarget} from '../../model/targets.js';
import {parseSelection, parseTarget, typesSpelled} from '../../plan/targets/parse.js';
import {UsageError} from '../../util/errors.js';
import {type ChoiceRequest, hasPreferences} from '../../write/choose/choose.js';
import type {RemoveRequest} from '../../write/remove/run.js';
import {DeletingCommand, deletingFlags, EXIT_CODES} from '../deleting-command.js';
import {allowFlag, machineArgs, replicasFlag} from '../flags.js';
import {choiceFlags, preferencesIn} from '../plan-flags.js';

export default class Remove extends DeletingCommand {
  static override summary = 'Remove exactly these Machines and shrink their group, or refuse.';
  static override description = `Lowers the count where it is owned, and watches the Machines go. If another Machine would go, it refuses; no flag overrides that. Given a group instead, it takes the marked Machines, or chooses.

${EXIT_CODES}`;

  static override usage = [
    'remove MACHINE... [flags]',
    'remove TARGET --replicas N [flags]',
    'remove TARGET --marked [flags]',
  ];
  static override examples = [
    {description: 'Retire one Node:', command: '<%= config.bin %> remove node/ip-10-0-3-17'},
    {
      description: 'Cut to 6, evenly over the racks:',
      command: '<%= config.bin %> remove md/prod-web --replicas 6 --balance-by rack',
    },
    {description: 'Where Git owns the count:', command: '<%= config.bin %> remove prod-web-7kq4p-pvk3s --no-scale'},
  ];

  static override strict = false;
  static override args = machineArgs;
  static override flags = {
    ...deletingFlags,
    ...choiceFlags,
    replicas: replicasFlag({summary: 'State the final count. Default: the number of Machines that are left.'}),
    marked: Flags.boolean({summary: 'Remove the marked Machines of the group that is named.'}),
    allow: allowFlag('remove'),
    'no-scale': Flags.boolean({summary: 'Only mark and watch. You change the count where it is owned.'}),
  };

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(Remove);
    const {replicas, allow = [], 'no-scale': noScale = false, 'label-columns': labels} = flags;
    const selection = selectionOf(argv as string[], flags.selector, replicas, flags.marked, preferencesIn(flags));
    if (noScale && flags.batch)
      throw new UsageError('--batch lowers the count in steps, and --no-scale never does.', 'Leave one of them out.');
    const [{session, terms, hooks}, {removeMachines}] = await Promise.all([
      this.prepare(flags),
      import('../../write/index.js'),
    ]);

    this.conclude(await removeMachines(session, {...terms, selection, replicas, allow, noScale, labels}, hooks), flags);
  }
}

function selectionOf(
  words: readonly string[],
  selector: string | undefined,
  replicas: number | undefined,
  isMarked: boolean,
  preferences: Omit<ChoiceRequest, 'replicas'>,
): RemoveRequest['selection'] {
  const [type] = typesSpelled(words[0]?.split('/')[0] ?? '');
  const namesGroup =
    type !== undefined && !isMachineTarget({type, name: ''}) && (words.length > 1 || words.join().includes('/'));
  const chooses = hasPreferences(preferences);
  if (!isMarked && !chooses && !(namesGroup && replicas !== undefined)) return parseSelection(words, selector);
  const target = parseTarget(words);
  const example = 'Name it, as in: remove md/NAME --replicas 6 --balance-by zone';
  if (!target || isMachineTarget(target) || selector !== undefined)
    throw new UsageError('--marked, --balance-by and --keep apply to one group, and take no selector.', example);
  if (isMarked && chooses)
    throw new UsageError('--marked leaves nothing to choose.', 'Leave out --marked, or --balance-by and --keep.');
  if (isMarked) return {target, choice: 'marked'};
  if (replicas === undefined) throw new UsageError('Choosing needs the final count.', example);
  return {target, choice: {...preferences, replicas}};
}
